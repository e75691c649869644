#include "runtime/inspect/tour.h"

#include <cmath>

namespace mainimage {
namespace {

// Their sines and cosines have both signs.
constexpr std::array<double, kTourMoments> kMomentSeconds = {1.7, 4.3, 12.9};

std::shared_ptr<const Picture> testPattern(ChannelKind kind) {
  Picture picture = isAudio(kind) ? Picture{.size = {512, 2}, .channels = 1} : Picture{.size = {64, 36}};
  picture.texels.resize(picture.size.area() * picture.channels);
  for (std::size_t i = 0; i < picture.texels.size(); ++i) {
    const bool isAlpha = picture.channels == 4 && i % 4 == 3;
    picture.texels[i] = isAlpha ? 255 : 40 + (i * 37 + i / 256 * 11) % 200;
  }
  return std::make_shared<const Picture>(std::move(picture));
}

}  // namespace

std::vector<FrameInput> tourOf(const CompiledShader& compiled, Size size, int leadIn) {
  FrameInput input{.date = parseDate("2020-01-01T12:00:00").value()};
  for (const LiveSource& source : compiled.liveSources()) {
    const bool hasFile = source.kind == ChannelKind::Music || source.kind == ChannelKind::Video;
    if (!hasFile || compiled.media.has(compiled.shader, {.kind = source.kind, .media = source.media}))
      input.live[source].picture = testPattern(source.kind);
  }
  std::vector<FrameInput> frames(leadIn + kTourMoments, input);
  for (int i = 0; i < std::ssize(frames); ++i) {
    FrameInput& frame = frames[i];
    frame.frame = i;
    frame.seconds = i < leadIn ? i / frame.frameRate : kMomentSeconds.at(i - leadIn);
    frame.date += LocalDate::duration(frame.seconds);
    for (auto& entry : frame.live) entry.second.seconds = frame.seconds;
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
