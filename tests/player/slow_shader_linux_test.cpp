#include <csignal>

#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

// One frame of this would take far longer than a test waits, so a response proves that it came in mid-frame.
// The loop stays below the 65,535 iterations at which old versions of llvmpipe would cut it short.
constexpr const char* kVerySlow = R"(
  for (int i = min(iFrame, 0); i < 60000; ++i) o = sin(tan(cos(sin(o.yzwx * 3.) * 3.) + p.xyyx));)";
constexpr Size kLarge = {800, 600};

class WindowSlowShader : public WindowTest {
 protected:
  static bool eventuallyShowsProgress(const PlayerWindow& window, Rgba background) {
    return eventually([&] { return pixelOf(window.screenshot(), 20, 12) != background; });
  }
};

TEST_F(WindowSlowShader, KeepsTheLastImageAndReloadsInMidFrame) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kLarge);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  folder.write("source/shader.glsl", mainImageOf(kVerySlow));
  ASSERT_TRUE(eventuallyShowsProgress(window, kRed));
  window.type("h");
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 400, 300) != kRed; })) << "the help";
  window.type("h");
  EXPECT_TRUE(window.eventuallyShows(kRed));
  folder.write("source/shader.glsl", plainShader(kGreen));
  EXPECT_TRUE(window.eventuallyShows(kGreen, 20, 12));
}

TEST_F(WindowSlowShader, ReportsAnEndlessLoopAndPlaysOnOnceItIsFixed) {
  const auto counting = [](const std::string& step) {
    return mainImageOf("o = vec4(0); for (int i = min(iFrame, 0); i < 4; i" + step +
                       ") o.g += .3 + sin(o.g) * .01;");
  };
  PlayerWindow& window = playText(counting("++"), {}, kLarge);
  ASSERT_TRUE(window.eventuallyShows(kGreen));
  folder.write("source/shader.glsl", counting("--"));
  EXPECT_TRUE(window.eventuallyPrints("loop"));
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 20, 12)[2] > 10; })) << "the message";
  folder.write("source/shader.glsl", counting("++"));
  EXPECT_TRUE(window.eventuallyShows(kGreen, 20, 12));
}

TEST_F(WindowSlowShader, AShaderThatTurnsSlowRecoversWithItsInput) {
  PlayerWindow& window = playText(
      mainImageOf(std::string("o = vec4(0, 1, iMouse.x > 0., iTime); if (iMouse.z > 0.)") + kVerySlow), {},
      kLarge);
  ASSERT_TRUE(window.eventuallyShows(kGreen));
  window.moveTo(400, 300);
  display.xdotool({"mousedown", "1"});
  ASSERT_TRUE(eventuallyShowsProgress(window, kGreen));
  display.xdotool({"mouseup", "1"});
  EXPECT_TRUE(window.eventuallyShows({0, 255, 255, 255}));
}

TEST_F(WindowSlowShader, EndsInItsFirstFrameOnCtrlQOrASignal) {
  for (const int signal : {0, SIGTERM, SIGHUP}) {
    PlayerWindow& window = playText(mainImageOf(kVerySlow), {}, kLarge);
    ASSERT_TRUE(eventually([&] { return window.title() == "shader.glsl - mainimage"; }));
    signal == 0 ? window.type("ctrl+q") : window.process().signal(signal);
    EXPECT_EQ(window.process().wait().status, 0);
  }
}

TEST_F(WindowSlowShader, StartShowsWhatTheBuffersHoldAtThatTime) {
  PlayerWindow& window =
      playText(feedbackShader("o = vec4(o.r + 1., iFrame, iTime, 0);"), {"--start", "2", "--paused"});
  EXPECT_TRUE(window.eventuallyShows({121, 120, 2, 255}));
  window.type("BackSpace");
  EXPECT_TRUE(window.eventuallyShows({1, 0, 0, 255}));
}

}  // namespace
}  // namespace mainimage::test
