#include "runtime/export/spherical_video.h"

#include <bit>
#include <cstdint>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"
#include "runtime/export/earlier_output.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

// The spaces make room for the rest of the box's UUID.
std::string mp4TrackTitle() {
  return R"(        <?xml version="1.0"?><rdf:SphericalVideo xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" )"
         R"(xmlns:GSpherical="http://ns.google.com/videos/1.0/spherical/">)"
         "<GSpherical:Spherical>true</GSpherical:Spherical><GSpherical:Stitched>true</GSpherical:Stitched>"
         "<GSpherical:StitchingSoftware>mainimage</GSpherical:StitchingSoftware>"
         "<GSpherical:ProjectionType>equirectangular</GSpherical:ProjectionType></rdf:SphericalVideo>";
}

/// Turns the track's box "udta", which holds only the box "name", into a box "uuid".
bool replaceMp4Title(std::string& head) {
  const std::string title = mp4TrackTitle();
  const std::string uuid = "uuid\xFF\xCC\x82\x63\xF8\x55\x4A\x93\x88\x14\x58\x7A\x02\x52\x1F\xDD";
  const std::size_t at =
      head.find(bigEndian(title.size() + 16) + "udta" + bigEndian(title.size() + 8) + "name" + title);
  if (at == std::string::npos) return false;
  head.replace(at + 4, uuid.size(), uuid);
  return true;
}

std::string webmTrackTitle() {
  return "360v";
}

/// Removes the track's Name element, and adds a Projection element of the same length to its Video element.
bool replaceWebmTitle(std::string& head) {
  constexpr std::uint8_t kVideoId = 0xE0;
  const std::string name = "\x53\x6E\x84" + webmTrackTitle();
  const std::string equirectProjection = "\x76\x70\x84\x76\x71\x81\x01";
  const std::size_t nameAt = head.find(name);
  // An element is an id, a size and its contents. The leading zeros of the first two give their lengths.
  const auto byteAt = [&](std::size_t at) { return static_cast<std::uint8_t>(head.at(at)); };
  for (std::size_t at = nameAt; at < head.size();) {
    const std::size_t sizeAt = at + 1 + std::countl_zero(byteAt(at));
    const int sizeBytes = 1 + std::countl_zero(byteAt(sizeAt));
    std::size_t size = byteAt(sizeAt) & (0xFF >> sizeBytes);
    for (int i = 1; i < sizeBytes; ++i) size = size << 8 | byteAt(sizeAt + i);
    if (byteAt(at) == kVideoId) {
      head[sizeAt + sizeBytes - 1] += static_cast<char>(name.size());  // It is too small to carry over.
      head.insert(sizeAt + sizeBytes + size, equirectProjection).erase(nameAt, name.size());
      return true;
    }
    at = sizeAt + sizeBytes + size;
  }
  return false;
}

}  // namespace

const SphericalTagging kSphericalMp4 = {mp4TrackTitle, replaceMp4Title};
const SphericalTagging kSphericalWebm = {webmTrackTitle, replaceWebmTitle};

void tagAsSpherical(const std::filesystem::path& file, const SphericalTagging& tagging) {
  std::string head = peekFileEdge(file, kMaxVideoHeaderBytes);
  if (!tagging.replaceTitle(head)) {
    throw SystemError("encoder",
                      "Cannot add the 360-degree metadata. It needs a regular file, and a track title "
                      "that this ffmpeg has not written.");
  }
  checkWritten(writeAll(openForWriting(file).number(), std::as_bytes(std::span(head))), file.string());
}

}  // namespace mainimage
