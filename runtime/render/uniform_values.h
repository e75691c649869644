#pragma once

#include <array>

#include "compat/model/shader.h"
#include "runtime/gl/size.h"
#include "runtime/input/frame_input.h"

namespace mainimage {

/// What a shader can learn about a channel without sampling it.
struct ChannelInfo {
  std::array<double, 3> size{};
  double seconds = 0;
  bool isLoaded = false;
};

/// The values for a pass's uniforms that do not come from the FrameInput.
struct PassInfo {
  Size size;
  Size window = size;
  int channelCount = kChannelCount;  // The other elements of `channels` are unused.
  std::array<ChannelInfo, kMaxChannels> channels;
};

[[nodiscard]] UniformValue valueOf(const UniformBinding& binding, const FrameInput& input,
                                   const PassInfo& pass);

}  // namespace mainimage
