#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace mainimage {

/// Texts by the absolute path of their file, which need not exist.
using UnsavedFiles = std::map<std::filesystem::path, std::string>;

/// While this lives, reading one of the files on this thread gives its unsaved text. That way the readers of
/// all formats see an editor's text, and no file changes.
class ScopedUnsavedFiles {
 public:
  explicit ScopedUnsavedFiles(const UnsavedFiles& files);
  ~ScopedUnsavedFiles();
  ScopedUnsavedFiles(const ScopedUnsavedFiles&) = delete;
  ScopedUnsavedFiles& operator=(const ScopedUnsavedFiles&) = delete;

 private:
  UnsavedFiles files_;
};

/// Returns null unless this thread has an unsaved text for the file.
[[nodiscard]] const std::string* unsavedTextOf(const std::filesystem::path& file);

}  // namespace mainimage
