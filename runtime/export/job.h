#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/gl/size.h"
#include "runtime/input/scripted_input.h"

namespace mainimage {

/// The frames from `first` up to, but not including, `end`.
struct FrameRange {
  std::int64_t first = 0;
  std::int64_t end = 0;

  bool operator==(const FrameRange&) const = default;
  [[nodiscard]] std::int64_t count() const { return end - first; }
};

/// One of `count` parts of a job. They are numbered from 1.
struct Shard {
  int number = 1;
  int count = 1;
};

/// What to render. Together with the shader, it determines every pixel of every frame.
struct Job {
  Size size = {1280, 720};
  std::int64_t frameCount = 1;
  ScriptedInput input;
  int supersampling = 1;  // The number of samples along each side of a pixel.
  int blurSamples = 1;    // The number of motion blur samples that are averaged into a frame.
  double shutter = 0.5;   // The fraction of a frame's duration that those samples cover.
  bool keepsAlpha = false;
  Size recordedSize;  // In a replay, this window size is scaled to `size`.
  /// If an audio file sets the job's length, this is its number of samples. The audio does not loop there.
  std::optional<std::int64_t> audioEnd;

  [[nodiscard]] Size drawnSize() const { return {size.width * supersampling, size.height * supersampling}; }
  /// Returns the input and the size that a frame is drawn with, scaled for supersampling.
  [[nodiscard]] RecordedFrame drawnFrame(std::int64_t frame, int blurSample = 0) const;
  /// Returns the index of the audio sample at which the frame begins.
  [[nodiscard]] std::int64_t sampleOf(std::int64_t frame) const;
  /// Shards are consecutive, and differ in length by one frame at most.
  [[nodiscard]] FrameRange framesOf(Shard shard) const;
};

}  // namespace mainimage
