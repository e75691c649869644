#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compat/media/stock_media.h"
#include "compat/model/shader.h"

namespace mainimage {

struct MediaFile {
  std::string name;  // Without a folder.
  std::string bytes;
};

/// Finds the files that channels name. A shader's own paths reach only what is embedded in it, the media
/// folders, by base name, and what lies within the shader's folder.
class MediaLibrary {
 public:
  MediaLibrary() = default;
  explicit MediaLibrary(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  /// `folders`, then the user's XDG media folder.
  [[nodiscard]] static MediaLibrary forUser(std::vector<std::filesystem::path> folders);

  /// The same library, but one that lets generated pictures stand in for missing stock files.
  [[nodiscard]] MediaLibrary withStandIns() const;

  /// The files of a channel: six for a cubemap, as +X, -X, +Y, -Y, +Z, -Z, and else one. Empty if any is
  /// missing. The path of an embedded file has no meaningful name, and lasts only as long as the shader.
  [[nodiscard]] std::vector<std::filesystem::path> find(const Shader& shader, const Channel& channel) const;

  /// The same files, with their names and contents. Throws InputError.
  [[nodiscard]] std::vector<MediaFile> read(const Shader& shader, const Channel& channel) const;

  [[nodiscard]] bool has(const Shader& shader, const Channel& channel) const;

  /// What to generate if the channel's files are missing; null if nothing may or can stand in.
  [[nodiscard]] const StockAsset* standInFor(const Channel& channel) const;

  /// A warning for each file of the shader that cannot be found: "stand-in" or "missing-media".
  [[nodiscard]] Diagnostics listMissing(const Shader& shader) const;

  /// Throws InputError if a file is missing and nothing stands in, for output that nobody is watching.
  void requireAll(const Shader& shader) const;

 private:
  struct Place {
    std::filesystem::path path;  // On the disk, or within the shader.
    const EmbeddedFile* embedded = nullptr;
  };

  [[nodiscard]] std::vector<Place> locate(const Shader& shader, const Channel& channel) const;
  [[nodiscard]] std::optional<Place> locateFile(const Shader& shader, const MediaName& name) const;

  std::vector<std::filesystem::path> folders_;
  bool allowsStandIns_ = false;
};

/// Whether a channel of this kind is read from a file.
[[nodiscard]] bool needsFile(ChannelKind kind);

/// Six for a cubemap, and else one.
[[nodiscard]] int fileCountOf(ChannelKind kind);

/// The name of face 0 to 5, given that of the first: sky.png or sky_0.png, then sky_1.png and so on.
[[nodiscard]] std::filesystem::path cubemapFace(const std::filesystem::path& first, int face);

/// `relative` resolved within `folder`; nothing if it, or a link on the way, leads out.
[[nodiscard]] std::optional<std::filesystem::path> confinedPath(const std::filesystem::path& folder,
                                                                const std::filesystem::path& relative);

}  // namespace mainimage
