// The way out: a shader as the files that another program wants.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "compat/media/media_library.h"

namespace mainimage {

/// Bytes by relative path.
using PortFiles = std::map<std::filesystem::path, std::string>;

struct Port {
  PortFiles files;
  std::filesystem::path entry;  // The file to open first.
  Diagnostics notes;
};

struct PortTarget {
  const char* name;
  const char* summary;
  /// Touches no file but to read media. Throws Error for what the target cannot hold.
  Port (*make)(const Shader& shader, const MediaLibrary& media);
};

[[nodiscard]] std::span<const PortTarget> portTargets();

/// Writes all files or none. Unless `mayReplace`, throws InputError if one exists with other contents.
void writePort(const PortFiles& files, const std::filesystem::path& folder, bool mayReplace);

}  // namespace mainimage
