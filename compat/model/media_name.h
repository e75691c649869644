#pragma once

#include <compare>
#include <map>
#include <memory>
#include <string>

namespace mainimage {

/// Names a picture, volume, song or film. MediaLibrary finds the file.
struct MediaName {
  std::string path;
  bool chosenByUser = false;  // Only the user may name any file; a shader's own paths are confined.

  auto operator<=>(const MediaName&) const = default;
};

class EmbeddedFile;

/// The files that came inside a shader's own file, by the path that its channels use.
using EmbeddedMedia = std::map<std::string, std::shared_ptr<const EmbeddedFile>>;

}  // namespace mainimage
