#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "runtime/input/frame_input.h"
#include "runtime/input/recording.h"

namespace mainimage {

/// The source of FrameInputs for everything that does not run in real time: exports, replays, comparisons and
/// checks. Frames can be asked for in any order. InteractiveInput is its real-time counterpart.
struct ScriptedInput {
  double startSeconds = 0;
  /// At most this much of the time between 0 and the start is played first, so that feedback builds up.
  double prerollSeconds = std::numeric_limits<double>::infinity();
  double framesPerSecond = 60;
  LocalDate startDate = kFixedDate;
  MouseInput mouse;
  UniformValues uniforms;
  /// A recording replaces the times, the date and the mouse above. `uniforms` override the recorded ones.
  std::shared_ptr<const Recording> replay;

  /// Frame 0 is at the start, and the frames of the pre-roll have negative numbers. iFrame counts them too.
  [[nodiscard]] std::int64_t prerollFrames() const;
  /// Returns the earliest frame that can affect frame 0. Without feedback, only smoothed audio spectra do.
  [[nodiscard]] std::int64_t earliestFrame(bool hasFeedback) const;

  /// Returns the input of a frame, or of a time that is `fraction` of a frame later. It has no live media.
  [[nodiscard]] FrameInput at(std::int64_t frame, double fraction = 0) const;
  /// Returns the frame's iTime.
  [[nodiscard]] double secondsAt(std::int64_t frame, double fraction = 0) const;
};

}  // namespace mainimage
