#pragma once

#include <cstdint>

#include "runtime/frame_input.h"
#include "runtime/size.h"

namespace mainimage {

/// Frames from `first` up to, and without, `end`.
struct FrameRange {
  std::int64_t first = 0;
  std::int64_t end = 0;

  bool operator==(const FrameRange&) const = default;
  [[nodiscard]] std::int64_t count() const { return end - first; }
};

struct Shard {
  int number = 1;  // From 1.
  int count = 1;
};

/// What to render. It fixes every pixel of every frame.
struct Job {
  Size size = {1280, 720};
  double startSeconds = 0;
  std::int64_t frameCount = 1;
  double framesPerSecond = 60;
  LocalDate startDate;
  MouseInput mouse;
  UniformValues uniforms;
  int supersampling = 1;  // Samples along each side of a pixel.
  int blurSamples = 1;    // Moments averaged into a frame.
  double shutter = 0.5;   // The share of a frame's time that those cover.
  bool keepsAlpha = false;

  [[nodiscard]] Size drawnSize() const { return {size.width * supersampling, size.height * supersampling}; }
  [[nodiscard]] FrameInput inputOf(std::int64_t frame, int blurSample = 0) const;
  /// Shards are consecutive, and differ in length by one frame at most.
  [[nodiscard]] FrameRange framesOf(Shard shard) const;
};

}  // namespace mainimage
