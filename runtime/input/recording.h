// What a window fed a shader, frame by frame, for playing it again. docs/reference/recordings.md has the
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

/// Over four hours at 60 frames a second.
constexpr std::size_t kMaxRecordedFrames = 1'000'000;

struct RecordedFrame {
  Size size;
  bool rewinds = false;  // The buffers are cleared first.
  FrameInput input;

  /// The same moment in a picture that is so many times as wide and as high.
  [[nodiscard]] RecordedFrame scaled(double across, double up) const;
};

/// At least one frame. The first is drawn by a new Renderer.
struct Recording {
  std::vector<RecordedFrame> frames;

  /// The whole number of frames a second at which they mostly came.
  [[nodiscard]] double typicalFrameRate() const;
};

/// Both throw InputError.
[[nodiscard]] Recording parseRecording(std::string_view bytes, const std::string& name);
[[nodiscard]] Recording readRecording(const std::filesystem::path& path);

/// Turns frames into the text of a recording, piece by piece, so that it can be written as it is made.
class RecordingEncoder {
 public:
  /// The text to append for the next frame.
  [[nodiscard]] std::string encode(const RecordedFrame& frame);

 private:
  std::optional<RecordedFrame> last_;
};

}  // namespace mainimage
