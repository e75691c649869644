#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/gl/size.h"
#include "runtime/input/scripted_input.h"

namespace mainimage {

/// The frames or rows from `first` up to, but not including, `end`.
struct Range {
  std::int64_t first = 0;
  std::int64_t end = 0;

  bool operator==(const Range&) const = default;
  [[nodiscard]] std::int64_t count() const { return end - first; }
};

/// One of `count` parts of a job. They are numbered from 1.
struct Shard {
  int number = 1;
  int count = 1;

  /// Shards are consecutive, and differ in length by one at most.
  [[nodiscard]] Range partOf(std::int64_t total) const {
    return {total * (number - 1) / count, total * number / count};
  }
};

/// A time that lies `fraction` of a frame after a frame of a ScriptedInput.
struct Subframe {
  std::int64_t frame = 0;
  double fraction = 0;

  bool operator==(const Subframe&) const = default;
};

/// Makes a job's end lead into its start. The frames that would follow the end fade out over the first ones.
struct CrossFade {
  std::int64_t frames = 0;
  bool isAudioOnly = false;  // The images already repeat.

  /// Returns the weight of what fades out, at a position that is counted in frames.
  [[nodiscard]] double weightAt(double frame) const;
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
  std::optional<int> depth;  // It is 8 or 16 bits for each sample. By default the output format decides.
  bool isEquirect = false;
  CrossFade crossFade;
  /// The output's frame rate, where a loop has changed the input's to fit the shader's period.
  std::optional<double> outputRate;
  Size recordedSize;  // In a replay, this window size is scaled to `size`.
  /// If a replay is resampled, this is its Recording::timeline(). Otherwise frames correspond one to one.
  std::vector<double> replayTimeline;
  /// If an audio file sets the job's length, this is its number of samples. The audio does not loop there.
  std::optional<std::int64_t> audioEnd;

  [[nodiscard]] Size drawnSize() const { return {size.width * supersampling, size.height * supersampling}; }
  [[nodiscard]] double frameRate() const { return outputRate.value_or(input.framesPerSecond); }
  /// Whether the window changed its size while the replay was being recorded.
  [[nodiscard]] bool isResizedInReplay() const;
  /// Returns the part of the input that a frame of the output shows.
  [[nodiscard]] Subframe subframeOf(std::int64_t frame, int blurSample = 0) const;
  /// Returns the input and the size to draw with, scaled for supersampling.
  [[nodiscard]] RecordedFrame drawnFrame(Subframe at) const;
  /// Returns the index of the audio sample at which the frame begins.
  [[nodiscard]] std::int64_t sampleOf(std::int64_t frame) const;
};

}  // namespace mainimage
