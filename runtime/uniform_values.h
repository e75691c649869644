#pragma once

#include <array>

#include "compat/shader.h"
#include "runtime/frame_input.h"
#include "runtime/size.h"

namespace mainimage {

/// What a shader can learn about a channel without sampling it.
struct ChannelFacts {
  std::array<double, 3> size{};
  double seconds = 0;
  bool isLoaded = false;
};

/// What the uniforms of one pass take their values from.
struct PassFacts {
  Size size;
  std::array<ChannelFacts, kChannelCount> channels;
};

[[nodiscard]] UniformValue valueOf(const UniformBinding& binding, const FrameInput& input,
                                   const PassFacts& pass);

}  // namespace mainimage
