// Unsaved edits are written to a draft as they are made, so that neither quitting nor a crash can lose them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "player/editor/document/document.h"

namespace mainimage {

struct DraftInfo {
  std::filesystem::path file;
  std::string title;
  std::string source;  // This is the shader's file, or empty if it has none.
  std::filesystem::file_time_type writtenAt;
  bool wasClosed = false;  // Otherwise its player has crashed, or is still running.
};

struct RestoredDraft {
  std::unique_ptr<Document> document;
  bool wasClosed = false;  // Otherwise the player crashed or was killed, perhaps because of this code.
};

/// The draft of one open document. Each has a file of its own, so two players never overwrite each other's.
class Draft {
 public:
  /// Writes the document if it has edits, and else removes the draft. Throws SystemError.
  void update(const Document& document, bool isClosed = false);
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

 private:
  std::filesystem::path file_;
};

[[nodiscard]] bool hasDrafts();

/// The newest comes first. With `source`, it lists only the drafts of that shader.
[[nodiscard]] std::vector<DraftInfo> listDrafts(const DocumentSource* source = nullptr);

/// Leaves the file in place. Throws InputError.
[[nodiscard]] RestoredDraft restoreDraft(const std::filesystem::path& file);

}  // namespace mainimage
