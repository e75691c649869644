#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compat/shader.h"

namespace mainimage {

/// Finds the files that channels name. A shader's own paths reach only the media folders, by base
/// name, and what lies within the shader's folder.
class MediaLibrary {
 public:
  MediaLibrary() = default;
  explicit MediaLibrary(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  /// `folders`, then the user's XDG media folder.
  [[nodiscard]] static MediaLibrary forUser(std::vector<std::filesystem::path> folders);

  /// The files of a channel: six for a cubemap, as +X, -X, +Y, -Y, +Z, -Z, and else one.
  /// Empty if any is missing.
  [[nodiscard]] std::vector<std::filesystem::path> find(const Shader& shader, const Channel& channel) const;

  /// A warning for each file of the shader that cannot be found.
  [[nodiscard]] Diagnostics listMissing(const Shader& shader) const;

 private:
  [[nodiscard]] std::optional<std::filesystem::path> findFile(const Shader& shader,
                                                              const MediaName& name) const;

  std::vector<std::filesystem::path> folders_;
};

/// Whether a channel of this kind is read from a file.
[[nodiscard]] bool needsFile(ChannelKind kind);

/// The name of face 0 to 5, given that of the first: sky.png or sky_0.png, then sky_1.png and so on.
[[nodiscard]] std::filesystem::path cubemapFace(const std::filesystem::path& first, int face);

/// `relative` resolved within `folder`; nothing if it, or a link on the way, leads out.
[[nodiscard]] std::optional<std::filesystem::path> confinedPath(const std::filesystem::path& folder,
                                                                const std::filesystem::path& relative);

}  // namespace mainimage
