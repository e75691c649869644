// Use these in place of std::filesystem's absolute(), canonical() and, for absolute paths,
// lexically_normal(). MinGW's versions turn \\server\share into a local path, and follow no link.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace mainimage {

/// Follows no link. Returns an empty path for an empty one, or after a failure.
[[nodiscard]] std::filesystem::path absolutePath(const std::filesystem::path& path);

/// Returns the absolute path with all links resolved, as far as it exists. It is empty after a failure.
[[nodiscard]] std::filesystem::path realPath(const std::filesystem::path& path);

/// Removes "." and ".." by the text alone.
[[nodiscard]] std::filesystem::path normalPath(const std::filesystem::path& path);

/// Returns `path` as seen from `folder`, which an absolute path ignores.
[[nodiscard]] inline std::filesystem::path pathFrom(const std::filesystem::path& folder,
                                                    const std::filesystem::path& path) {
  return path.has_root_directory() ? path : folder / path;
}

/// Returns whether a file or folder is marked as hidden, as Windows marks its recycle bin.
[[nodiscard]] bool hasHiddenAttribute(const std::filesystem::path& path);

/// Returns whether this untrusted part of a path can only mean a file or folder of that name. On Windows it
/// could also be a drive, a device, an alternate stream, or another spelling of a different name.
[[nodiscard]] bool isOrdinaryName(std::string_view name);

/// Returns the real path of an untrusted `path`, as seen from the real path `folder`, or nothing if it is
/// refused. The result may lie anywhere on this disk. Windows refuses another drive or host before any file
/// is touched, and then each link, junction and hidden file on the way.
[[nodiscard]] std::optional<std::filesystem::path> resolveUntrustedPath(const std::filesystem::path& folder,
                                                                        const std::filesystem::path& path);

}  // namespace mainimage
