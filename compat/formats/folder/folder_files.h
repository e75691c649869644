#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/formats/folder/directives.h"

namespace mainimage::folder {

using PartsByFile = std::map<std::string, std::vector<Part>>;

/// Reads the files of one shader, by their paths from the shader's folder. Each must lie in that or the root.
class FolderFiles {
 public:
  /// `known` has the files that were read already, including the one that `origin` names.
  FolderFiles(PartsByFile known, const Origin& origin);

  /// Resolves `path` from the directive's own file, from the shader's folder or from the root. The file need
  /// not exist. Throws InputError if the path is hidden or leaves the folder.
  [[nodiscard]] std::string resolve(const Directive& directive, std::string path) const;
  [[nodiscard]] bool exists(const std::string& name) const;
  /// Returns the kind of channel that the file can feed, or nothing if it is missing or is not media.
  [[nodiscard]] std::optional<ChannelKind> mediaKindOf(const std::string& name) const;

  /// Throws InputError, at the line of `directive`, if the file is missing or is not shader code.
  const std::vector<Part>& partsOf(const std::string& name, const Directive& directive);
  [[nodiscard]] const std::vector<Part>& partsOfImage() const { return parts_.at(image_); }
  std::string bytesOf(const std::string& name);

  [[nodiscard]] const std::string& image() const { return image_; }
  /// Every file that was read or looked for, except that of the Image pass.
  [[nodiscard]] const std::vector<std::filesystem::path>& read() const { return read_; }

 private:
  std::filesystem::path folder_;
  std::filesystem::path root_;
  std::string image_;
  PartsByFile parts_;
  std::vector<std::filesystem::path> read_;
};

/// Whether a channel's source is an http or https URL.
[[nodiscard]] bool isUrl(const std::string& source);

/// Replaces the "{}" in `pattern`, if there is one.
[[nodiscard]] std::string faceFile(const std::string& pattern, std::string_view face);

/// Resolves the channel's source, set by the directive `cause`, to a path that MediaLibrary can find. The
/// faces of a cubemap with "{}" in its name go into Shader::embedded. Throws InputError.
void findMedia(Channel& channel, const Directive& cause, FolderFiles& files, Shader& shader);

}  // namespace mainimage::folder
