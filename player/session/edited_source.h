#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "compat/formats/common/collection.h"
#include "compat/os/unsaved_files.h"

namespace mainimage {

using OpenFile = std::function<Collection(const std::string& path)>;

/// A source as it would be if the editor saved it now.
struct EditedSource {
  std::filesystem::path file;         // This is the file to open. It need not exist.
  std::optional<std::size_t> number;  // It counts from 1. Empty selects the default shader.
  UnsavedFiles texts;
  /// Saving will copy these media files to the shader's folder. The key is the name that they will have
  /// there.
  std::map<std::string, std::string> media;

  bool isAllCode = false;  // No line of `file` may be taken for prose and left out.

  /// Throws Error.
  [[nodiscard]] Shader import(const OpenFile& open) const;
};

/// These carry a source to another process.
[[nodiscard]] std::string serialize(const EditedSource& source);
[[nodiscard]] EditedSource editedSourceFrom(std::string_view bytes);

}  // namespace mainimage
