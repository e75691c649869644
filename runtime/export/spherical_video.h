// Players recognise a 360-degree video by Google's spherical metadata, which ffmpeg's options cannot write.
// So ffmpeg gives the video track a title of the right length, and we replace that in the finished file.
#pragma once

#include <filesystem>
#include <string>

namespace mainimage {

struct SphericalTagging {
  std::string (*trackTitle)();
  /// Changes the start of a file, and keeps its length. Returns whether it found the title.
  bool (*replaceTitle)(std::string& head);
};

extern const SphericalTagging kSphericalMp4;  // QuickTime files have the same boxes.
extern const SphericalTagging kSphericalWebm;

/// Throws SystemError.
void tagAsSpherical(const std::filesystem::path& file, const SphericalTagging& tagging);

}  // namespace mainimage
