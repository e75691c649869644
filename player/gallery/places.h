// Where the gallery finds shaders.
#pragma once

#include <filesystem>
#include <stop_token>
#include <vector>

#include "compat/shader_summary.h"

namespace mainimage {

struct Place {
  enum class Kind { Opened, Recent, Samples, Fetched, Folder };

  Kind kind = Kind::Samples;
  ShaderAddress source;  // This is the page or collection of Opened, or the path of Folder.
  bool includesSubfolders = false;

  bool operator==(const Place&) const = default;
};

struct PlaceContents {
  std::vector<ShaderAddress> sources;  // One without a number stands for all the shaders in it.
  std::vector<std::filesystem::path> folders;
};

/// This can take long, and returns early once `stop` is requested.
[[nodiscard]] PlaceContents listPlace(const Place& place, const std::stop_token& stop);

/// Returns whether a file is a sample or a fetched shader, which the user must not change.
[[nodiscard]] bool belongsToProgram(const std::filesystem::path& file);

/// Returns the files that were played last, with the latest first.
[[nodiscard]] std::vector<ShaderAddress> recentShaders();
/// A full or read-only disk is not an error.
void addRecentShader(const ShaderAddress& shader);

}  // namespace mainimage
