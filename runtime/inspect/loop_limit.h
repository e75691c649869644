// Reports a warning or an error when llvmpipe cuts loops short. See runtime/render/loop_monitor.h.
#pragma once

#include <set>
#include <span>

#include "runtime/render/renderer.h"

namespace mainimage {

/// Plays `frames` from the start, and returns a warning for the first pass that llvmpipe cuts short, at its
/// busiest loop. It draws nothing on other drivers, or if all loops are provably short. Needs a current
/// context of `device`. Throws as compileShader does; `options.translator` is ignored.
[[nodiscard]] std::optional<LoopOverrun> findLoopCut(const gl::Device& device, const Shader& shader,
                                                     CompileOptions options, Size size,
                                                     std::span<const FrameInput> frames);

/// The pixels of a vector share llvmpipe's limit, so a tuned shader can reach it where the plain one does
/// not, or in other pixels. Whoever tuned it catches this, and draws the rest with the plain shader.
struct TunedLoopCut : std::exception {
  std::int64_t firstUnwrittenFrame = 0;  // exportFrames sets this.
};

/// Prevents saving frames that are wrong because the driver cut a loop short.
class LoopLimitCheck {
 public:
  /// Call this after drawing each frame. Throws SystemError if more than kMaxCutPixelFraction of the image is
  /// wrong, or if wrong values are fed back into later frames. For fewer pixels, it adds one warning for each
  /// pass. For a tuned shader, any cut throws TunedLoopCut.
  void afterFrame(Renderer& renderer, const FrameInput& input);

  Diagnostics warnings;

 private:
  std::set<std::size_t> warnedPasses_;
};

}  // namespace mainimage
