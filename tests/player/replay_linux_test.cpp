#include <algorithm>

#include "runtime/input/recording.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

using WindowReplay = WindowTestOnEveryApi;

// Every input of every frame is hashed into the buffer, so one wrong bit changes every pixel.
constexpr const char* kHashOfAllInputs = R"(
  uint h = uint(o.r) + uint(p.x) * 7u + uint(p.y) * 131u;
  float values[14] = float[](iTime, iTimeDelta, iFrameRate, float(iFrame), iDate.w, iMouse.x, iMouse.y, iMouse.z,
      iMouse.w, iResolution.x, gain, texelFetch(iChannel1, ivec2(65, 0), 0).r, texelFetch(iChannel1, ivec2(65, 1), 0).r,
      texelFetch(iChannel1, ivec2(65, 2), 0).r);
  for (int i = 0; i < 14; ++i) { h = (h ^ floatBitsToUint(values[i])) * 2654435761u; h ^= h >> 15; }
  o = vec4(h >> 8, h & 255u, (h >> 8) & 255u, gain);)";

TEST_P(WindowReplay, RenderDrawsWhatTheWindowDid) {
  const std::string shader =
      folder.write("stir.json", feedbackShader(kHashOfAllInputs,
                                               "o = p.x < 9. ? vec4(o.a != 0., 1, 0, 1) : o.gbgb / 255.;",
                                               "uniform float gain;"));
  const std::string recording = folder / "feedback.jsonl";
  const auto eventuallyRecords = [&](const std::function<bool(const RecordedFrame&)>& fits) {
    return eventually([&] {
      try {
        const std::vector<RecordedFrame> frames = readRecording(recording).frames;
        return std::any_of(frames.begin() + 1, frames.end(), fits);
      } catch (const InputError&) {
        return false;
      }
    });
  };
  PlayerWindow& window = play(shader, {"--controls", "--set", "gain=0"}, {400, 300});
  ASSERT_TRUE(window.eventuallyShows(kGreen, 0));
  window.type("alt+t");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(recording); }));
  window.click(40, 120);
  ASSERT_TRUE(
      eventuallyRecords([](const RecordedFrame& frame) { return frame.input.mouse.iMouse[0] == 40; }));
  window.type("alt+Down");
  ASSERT_TRUE(eventuallyRecords([](const RecordedFrame& frame) { return frame.rewinds; }));

  window.click(60, 130);
  display.xdotool({"keydown", "a"});
  window.type("alt+bracketright");
  window.type("alt+Right");
  EXPECT_TRUE(eventually([&] {
    window.moveTo(300, 28);  // The slider, which may take a frame to appear.
    display.xdotool(
        {"mousedown", "1", "sleep", "0.1", "mousemove_relative", "30", "0", "sleep", "0.1", "mouseup", "1"});
    return pixelOf(window.screenshot(), 0, 150)[0] == 255;
  }));
  display.xdotool({"keyup", "a"});
  for (const Size size : {Size{120, 90}, Size{240, 100}}) {
    window.resize(size);
    ASSERT_TRUE(eventuallyRecords([&](const RecordedFrame& frame) { return frame.size == size; }));
  }
  window.type("alt+Up");
  window.type("alt+period");
  window.type("alt+o");

  Image replayed;
  EXPECT_TRUE(eventually([&] {
    const ProcessResult result = runMainimage(
        {"render", shader, "--replay", recording, "-o", folder / "replayed.png", "--gl", GetParam()});
    if (result.status != 0) throw std::runtime_error(result.err);
    replayed = readImageFile(folder / "replayed.png");
    // The word "Recording" covers the top.
    const Image shown = window.screenshot();
    const auto half = std::ssize(shown.texels) / 2;
    return shown.size == replayed.size &&
           std::equal(shown.texels.begin() + half, shown.texels.end(), replayed.texels.begin() + half);
  }));
  EXPECT_EQ(replayed.size, (Size{240, 100}));
  window.type("alt+t");
  EXPECT_TRUE(window.eventuallyPrints("--replay " + recording));
}

FOR_CORE_AND_ES(WindowReplay);

TEST(Replay, ScalesToAnotherSizeAndKeepsOneSizeForAllFrames) {
  const TempFolder folder;
  const std::string recording = folder.write(
      "r.jsonl",
      "{\"mainimage-recording\":1}\n{\"size\":[4,2],\"mouse\":[3,1,0,0]}\n{\"size\":[8,2],\"frame\":1}\n");
  const ProcessResult result =
      runMainimage({"render", "-", "--replay", recording, "--size", "8x4", "-o", folder / "%d.png"},
                   {mainImageOf("o = vec4(iResolution.x, iMouse.xy, 0) / 255.;")});
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(pixelOf(readImageFile(folder / "0.png")), (Rgba{8, 6, 2, 255}));
  EXPECT_EQ(pixelOf(readImageFile(folder / "1.png"), 7, 3), (Rgba{16, 6, 2, 255}));
  EXPECT_EQ(readImageFile(folder / "1.png").size, (Size{8, 4}));
}

}  // namespace
}  // namespace mainimage::test
