// The way out: a shader as the files that another program wants.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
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

enum class GlslVersion { Es300, Core330 };

struct PortSettings {
  /// For plain GLSL. Without one it is ES 3.00, unless the code needs desktop GLSL.
  std::optional<GlslVersion> glslVersion;
};

/// The pictures that a target's host can load.
enum class ImageEncoding {
  Any,
  Common,  // PNG and JPEG, without colour management.
  Baked    // PNG, which the host can neither flip nor reduce to red. A texture's bottom row is at v = 0.
};

struct PortTarget {
  const char* name;
  const char* summary;
  /// Touches no file but to read media. Throws Error for what the target cannot hold.
  Port (*make)(const Shader& shader, const MediaLibrary& media, const PortSettings& choices);
  ImageEncoding imageEncoding = ImageEncoding::Any;
};

[[nodiscard]] std::span<const PortTarget> portTargets();

/// Writes all files or none. Unless `mayReplace`, throws InputError if one exists with other contents.
void savePort(const PortFiles& files, const std::filesystem::path& folder, bool mayReplace);

}  // namespace mainimage
