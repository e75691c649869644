#include "runtime/inspect/test_frames.h"

#include <cmath>

#include "runtime/input/scripted_input.h"

namespace mainimage {
namespace {

// These frames are at 1.7, 4.3 and 12.9 seconds, whose sines and cosines have both signs.
constexpr std::array<int, kSampleFrameCount> kSampleFrames = {102, 258, 774};

}  // namespace

LiveFrame testPattern(ChannelKind kind, double seconds) {
  Image image = isAudio(kind) ? Image{.size = {512, 2}, .channels = 1} : Image{.size = {64, 36}};
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      for (int channel = 0; channel < image.channels; ++channel) {
        const double phase = .11 * x * (1 + channel) + .007 * y * y + .13 * y + channel + 2 * seconds;
        image.texels.push_back(channel == 3 ? 255 : static_cast<std::uint8_t>(140 + 100 * std::sin(phase)));
      }
    }
  }
  return {std::make_shared<const Image>(std::move(image)), seconds};
}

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
