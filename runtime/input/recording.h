// A recording holds the player's input for each frame, for replaying it. docs/reference/recordings.md has the
// format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/gl/size.h"
#include "runtime/input/frame_input.h"

namespace mainimage {

/// This is over four hours at 60 frames a second.
constexpr std::size_t kMaxRecordedFrames = 1'000'000;

struct RecordedFrame {
  Size size;
  bool rewinds = false;  // The buffers are cleared first.
  FrameInput input;

  /// Returns this frame for an image that is `across` times as wide and `up` times as high.
  [[nodiscard]] RecordedFrame scaled(double across, double up) const;
};

/// A recording has at least one frame, and starts with empty buffers.
struct Recording {
  std::vector<RecordedFrame> frames;

  /// Returns the median frame rate, rounded.
  [[nodiscard]] double typicalFrameRate() const;
  /// Returns the seconds of real time at which each frame was shown, and then the end of the last one.
  [[nodiscard]] std::vector<double> timeline() const;
};

/// Both throw InputError.
[[nodiscard]] Recording parseRecording(std::string_view bytes, const std::string& name);
[[nodiscard]] Recording readRecording(const std::filesystem::path& path);

/// Encodes frames one by one, so that a recording can be written while it is made.
class RecordingEncoder {
 public:
  /// Returns the text to append for the next frame.
  [[nodiscard]] std::string encode(const RecordedFrame& frame);

 private:
  std::optional<RecordedFrame> last_;
};

}  // namespace mainimage
