#include "runtime/inspect/test_frames.h"

#include <cmath>

#include "runtime/input/scripted_input.h"
#include "runtime/render/test_signals.h"

namespace mainimage {
namespace {

// These frames are at 1.7, 4.3 and 12.9 seconds, whose sines and cosines have both signs.
constexpr std::array<int, kSampleFrameCount> kSampleFrames = {102, 258, 774};

}  // namespace

LiveInputs testPatterns(const CompiledShader& compiled, double seconds) {
  LiveInputs inputs;
  for (const LiveSource& source : compiled.liveSources()) {
    const bool hasFile = source.kind == ChannelKind::Music || source.kind == ChannelKind::Video;
    if (!hasFile || compiled.media.has(compiled.shader, {.kind = source.kind, .media = source.media}))
      inputs[source] = testPattern(source.kind, seconds);
  }
  return inputs;
}

std::vector<FrameInput> testFrames(const CompiledShader& compiled, Size size, int warmUpFrames) {
  std::vector<FrameInput> frames;
  for (int i = 0; i < warmUpFrames + static_cast<int>(kSampleFrameCount); ++i) {
    FrameInput& frame =
        frames.emplace_back(ScriptedInput().at(i < warmUpFrames ? i : kSampleFrames.at(i - warmUpFrames)));
    frame.frame = i;
    frame.live = testPatterns(compiled, frame.seconds);
  }
  const auto at = [&](double x, double y) {
    return Point{std::floor(x * size.width), std::floor(y * size.height)};
  };
  Mouse mouse;
  mouse.press(at(.4, .35));
  mouse.move(at(.6, .55));
  frames.back().mouse = mouse.nextFrame();
  return frames;
}

}  // namespace mainimage
