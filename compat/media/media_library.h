#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compat/media/stock_media.h"
#include "compat/model/shader.h"

namespace mainimage {

struct MediaFile {
  std::string name;  // The name has no folder part.
  std::string bytes;
};

/// Finds the files that channels name. A path inside a shader can only reach the shader's embedded files,
/// files in the media folders (by base name), and files below the shader's own folder or its root. It reaches
/// no hidden file.
class MediaLibrary {
 public:
  MediaLibrary() = default;
  explicit MediaLibrary(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  /// Also searches the user's XDG media folder, last.
  [[nodiscard]] static MediaLibrary forUser(std::vector<std::filesystem::path> folders);

  /// Returns a copy that allows generated stand-ins for missing stock files.
  [[nodiscard]] MediaLibrary withStandIns() const;

  /// Returns a channel's files: six for a cubemap (+X, -X, +Y, -Y, +Z, -Z), otherwise one. Returns none if
  /// any is missing. The path of an embedded file has no meaningful name, and is only valid while the shader
  /// lives.
  [[nodiscard]] std::vector<std::filesystem::path> find(const Shader& shader, const Channel& channel) const;

  /// Returns the names and contents of the same files. Throws InputError, also if a file that the shader
  /// chose is not media of the channel's kind, so that a port can never embed a private document.
  [[nodiscard]] std::vector<MediaFile> read(const Shader& shader, const Channel& channel) const;

  [[nodiscard]] bool has(const Shader& shader, const Channel& channel) const;

  /// Returns the asset to generate if the channel's files are missing, or null if no stand-in is allowed.
  [[nodiscard]] const StockAsset* standInFor(const Channel& channel) const;

  /// Returns a "stand-in" or "missing-media" warning for each file that cannot be found.
  [[nodiscard]] Diagnostics listMissing(const Shader& shader) const;

  /// Throws InputError if a file is missing and has no stand-in. Use this for unattended output.
  void requireAll(const Shader& shader) const;

  /// Prevents output files from overwriting the media files of `shader`, even those not yet read.
  void protectFilesOf(const Shader& shader) const;

 private:
  struct FileLocation {
    std::filesystem::path path;  // This is a path on disk, or the name of an embedded file.
    const EmbeddedFile* embedded = nullptr;
  };

  [[nodiscard]] std::vector<FileLocation> locate(const Shader& shader, const Channel& channel) const;
  [[nodiscard]] std::optional<FileLocation> locateFile(const Shader& shader, const MediaName& name) const;

  std::vector<std::filesystem::path> folders_;
  std::filesystem::path userFolder_;
  bool allowsStandIns_ = false;
};

/// Returns whether a channel of this kind is read from a file.
[[nodiscard]] bool needsFile(ChannelKind kind);

/// Returns 6 for a cubemap, and 1 otherwise.
[[nodiscard]] int fileCountOf(ChannelKind kind);

/// Returns the name of face 0 to 5. The first is sky.png or sky_0.png, and is followed by sky_1.png and so
/// on.
[[nodiscard]] std::filesystem::path cubemapFace(const std::filesystem::path& first, int face);

/// Resolves `relative` from `folder`. Returns nothing if the path, or a link in it, leads outside both
/// `folder` and `root`, or to a hidden file or folder: one whose name starts with a dot.
[[nodiscard]] std::optional<std::filesystem::path> confinedPath(const std::filesystem::path& folder,
                                                                const std::filesystem::path& relative,
                                                                const std::filesystem::path& root = {});

/// This follows a message about a path that confinedPath() refused.
constexpr const char* kRootAdvice =
    " To allow a folder that shaders share, name it or a folder above it with --root.";

}  // namespace mainimage
