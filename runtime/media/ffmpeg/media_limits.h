// Limits on music and video. docs/guides/sound-and-video.md lists them for users.
#pragma once

namespace mainimage::limits {

constexpr int kMusicHours = 3;
constexpr int kVideoSide = 8192;

}  // namespace mainimage::limits
