#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/gl/size.h"
#include "runtime/input/frame_input.h"
#include "runtime/input/recording.h"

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
  std::shared_ptr<const Recording> replay;  // If set, it decides every frame's input and size.
  Size recordedSize;                        // The size in the replay that becomes `size`.
  /// For a job that is as long as a song, that song's samples. It does not begin again in the last frame.
  std::optional<std::int64_t> audioEnd;

  [[nodiscard]] Size drawnSize() const { return {size.width * supersampling, size.height * supersampling}; }
  [[nodiscard]] FrameInput inputOf(std::int64_t frame, int blurSample = 0) const;
  /// The frame's iTime.
  [[nodiscard]] double secondsOf(std::int64_t frame) const;
  /// Where in the job's sound the frame begins.
  [[nodiscard]] std::int64_t sampleOf(std::int64_t frame) const;
  /// Needs a replay.
  [[nodiscard]] RecordedFrame replayed(std::int64_t frame) const;
  /// Shards are consecutive, and differ in length by one frame at most.
  [[nodiscard]] FrameRange framesOf(Shard shard) const;
};

}  // namespace mainimage
