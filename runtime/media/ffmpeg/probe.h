#pragma once

#include <stop_token>

#include "runtime/gl/size.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"

namespace mainimage {

struct VideoInfo {
  Size size;  // As it is shown: upright, and with square pixels.
  double seconds = 0;
  bool statesColorMatrix = false;
};

/// Throws InputError if the file holds no video that can be played.
[[nodiscard]] VideoInfo probeVideo(const FfmpegInput& input, const std::stop_token& stop);

/// How long the file claims to be; 0 if it does not say. Throws InputError.
[[nodiscard]] double probeSeconds(const FfmpegInput& input);

}  // namespace mainimage
