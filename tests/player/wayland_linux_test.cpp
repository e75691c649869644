#include <fmt/ranges.h>

#include "compat/os/files.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

/// Under Weston the tests see the whole screen, where the compositor places a window wherever it likes.
class WaylandTest : public WindowTestOnEveryApi {
 protected:
  static constexpr int kScreenPixels = VirtualDisplay::kScreen.width * VirtualDisplay::kScreen.height;

  /// Waits until `expected` pixels have that colour, less those under the pointer, and notes the first one.
  testing::AssertionResult eventuallyCovers(PlayerWindow& window, Rgba color,
                                            int expected = kSmall.width * kSmall.height) {
    constexpr int kPointerPixels = 2000;
    Image screen;
    int count = 0;
    const auto covers = [&] {
      screen = window.screenshot();
      count = 0;
      for (int i = 0; i < kScreenPixels; ++i) {
        const std::uint8_t* texel = &screen.texels[4 * i];
        if (texel[0] != color[0] || texel[1] != color[1] || texel[2] != color[2] || count++ > 0) continue;
        left = i % screen.size.width;
        top = i / screen.size.width;
      }
      return count <= expected && count > expected - kPointerPixels;
    };
    if (eventually(covers)) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << fmt::format("{} pixels match. The window's corner was last at {}, {} and is ({}).\n{}", count,
                          left, top, fmt::join(pixelOf(screen, left, top), ", "), window.process().err());
  }

  int left = 0;
  int top = 0;
};

using WaylandPlayer = WaylandTest;

TEST_P(WaylandPlayer, DrawsReloadsPastesAndQuits) {
  display.startWeston();
  PlayerWindow& window = playText(feedbackShader("o = vec4(255, 0, 0, 0);"));
  ASSERT_TRUE(eventuallyCovers(window, kRed));
  folder.write("source/shader.glsl", plainShader(kGreen));
  ASSERT_TRUE(eventuallyCovers(window, kGreen));

  // This is more than a pipe holds, so it arrives in pieces.
  display.setClipboard("//" + std::string(200'000, '-') + "\n" + plainShader(kOpaqueBlue));
  ASSERT_TRUE(eventuallyCovers(window, kGreen));
  window.click(left + 50, top + 50);  // wl-copy has taken the keyboard focus for a moment.
  window.type("ctrl+v");
  ASSERT_TRUE(eventuallyCovers(window, kOpaqueBlue));

  display.setClipboard(mainImageOf("o = nonsense;"));
  window.click(left + 50, top + 50);
  window.type("ctrl+v");
  EXPECT_TRUE(window.eventuallyPrints("'nonsense'"));
  window.type("ctrl+q");
  EXPECT_EQ(window.process().wait().status, 0);
}

TEST_P(WaylandPlayer, TheClipboardIsASourceWithAndWithoutAWindow) {
  display.startWeston();
  display.setClipboard(plainShader(kGreen));
  const ProcessResult rendered =
      runMainimage({"render", "clipboard:", "-o", folder / "x.png", "--size", "2x2", "--gl", api()},
                   display.processOptions());
  ASSERT_EQ(rendered.status, 0) << rendered.err;
  EXPECT_EQ(pixelOf(readImageFile(folder / "x.png")), kGreen);
  ASSERT_TRUE(eventuallyCovers(play("clipboard:"), kGreen));
}

// Red and green are iMouse.xy, and blue is iResolution.y while the key A is not held.
constexpr const char* kInputMeter =
    "o = vec4(iMouse.xy, iResolution.y / 4. * (1. - texelFetch(iChannel1, ivec2(65, 0), 0).r), 0);";

TEST_P(WaylandPlayer, GetsTheMouseAndKeysAndTogglesFullscreenAtEveryScale) {
  for (const int scale : {1, 2}) {
    SCOPED_TRACE(scale);
    display.startWeston({.scale = scale});
    PlayerWindow& window = playText(feedbackShader(kInputMeter));
    const int pixelCount = kSmall.width * kSmall.height * scale * scale;
    ASSERT_TRUE(eventuallyCovers(window, {0, 0, 25 * scale, 255}, pixelCount));
    window.click(left + 30 * scale, top + 20 * scale);
    ASSERT_TRUE(eventuallyCovers(window, {30 * scale, 80 * scale, 25 * scale, 255}, pixelCount));
    display.xdotool({"keydown", "a"});
    ASSERT_TRUE(eventuallyCovers(window, {30 * scale, 80 * scale, 0, 255}, pixelCount));
    display.xdotool({"keyup", "a"});

    window.type("alt+Return");
    ASSERT_TRUE(eventuallyCovers(window, {30 * scale, 80 * scale, 150, 255}, kScreenPixels));
    window.type("alt+Return");
    ASSERT_TRUE(eventuallyCovers(window, {30 * scale, 80 * scale, 25 * scale, 255}, pixelCount));
    window.type("ctrl+q");
    EXPECT_EQ(window.process().wait().status, 0);
  }
}

TEST_P(WaylandPlayer, TheOverlayGrowsOnAHiDpiDisplayAndTakesClicks) {
  display.startWeston({.scale = 2});
  PlayerWindow& window = playText(mainImageOf("o = vec4(0, iTime * 60., 255, 0) / 255.;"),
                                  {"--paused", "--controls", "--fullscreen"});
  ASSERT_TRUE(window.eventuallyShows(kOpaqueBlue, 790, 590));
  constexpr int kStepButtonX = 2 * 97;
  constexpr int kStepButtonY = 600 - 2 * 27;
  window.moveTo(kStepButtonX, kStepButtonY);
  ASSERT_TRUE(
      eventually([&] { return pixelOf(window.screenshot(), kStepButtonX, kStepButtonY) != kOpaqueBlue; }));
  window.click(kStepButtonX, kStepButtonY);
  EXPECT_TRUE(window.eventuallyShows({0, 1, 255, 255}));
}

TEST_P(WaylandPlayer, TheEditorTakesTextAndTheGalleryOpens) {
  display.startWeston();
  const std::string path =
      folder.write("source/shader.glsl", "#define C 1, 0, 0\n" + mainImageOf("o = vec4(C, 1);"));
  PlayerWindow& window = play(path, {"--fullscreen"});
  ASSERT_TRUE(eventuallyCovers(window, kRed, kScreenPixels));
  window.type("ctrl+e");
  ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 200, 400) != kRed; }));
  display.xdotool({"key", "ctrl+Home", "shift+End"});
  display.xdotool({"type", "#define C 0, 1, 0"});
  ASSERT_TRUE(window.eventuallyShows(kGreen, 700, 400));
  window.type("ctrl+s");
  ASSERT_TRUE(eventually([&] { return peekFile(path).starts_with("#define C 0, 1, 0\n"); }));

  window.type("ctrl+o");
  ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 797, 400) != kGreen; }));
  window.type("Escape");
  EXPECT_TRUE(window.eventuallyShows(kGreen, 797, 400));
}

TEST_P(WaylandPlayer, PlaysWhereThereIsXwaylandToo) {
  display.startWeston({.hasXwayland = true});
  PlayerWindow& window = playText(plainShader(kRed), {"--fullscreen"});
  ASSERT_TRUE(eventuallyCovers(window, kRed, kScreenPixels));
  window.type("ctrl+q");
  EXPECT_EQ(window.process().wait().status, 0);
}

FOR_CORE_AND_ES(WaylandPlayer);

class WaylandKiosk : public WaylandTest {
 protected:
  WaylandKiosk() {
    folder.write("shaders/1.glsl", plainShader(kRed));
    folder.write("shaders/2.json",
                 feedbackShader("o = vec4(0, 255, iMouse.z > 0. ? iResolution.y / 4. : 0., 0);"));
    environment = {"XDG_STATE_HOME=" + folder / "state"};
  }

  [[nodiscard]] Words kioskArguments() {
    const std::string playlist = "fade = 0.2\ncaption = 0\nduration = '1h'\n[[play]]\nsource = 'shaders'";
    return {"kiosk", folder.write("playlist.toml", playlist), "--backend", "fragment", "--gl", api(), "--fps",
            "5"};
  }
};

TEST_P(WaylandKiosk, FillsAHiDpiScreenSwitchesShadersAndGetsInput) {
  display.startWeston({.scale = 2});
  PlayerWindow window(display, kioskArguments(), environment);
  ASSERT_TRUE(eventuallyCovers(window, kRed, kScreenPixels));
  window.type("alt+Next");
  ASSERT_TRUE(window.eventuallyShows(kGreen, 790, 590));
  window.moveTo(100, 100);
  display.xdotool({"mousedown", "1"});
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 400, 300)[2] > 0; }));
  display.xdotool({"mouseup", "1"});
}

TEST_P(WaylandKiosk, RecoversFromAGpuReset) {
  display.startWeston();
  environment.insert(environment.end(),
                     {"LD_PRELOAD=" MAINIMAGE_FAKE_GPU_RESET, "FAKE_GPU_RESET_FILE=" + folder / "reset",
                      "ASAN_OPTIONS=verify_asan_link_order=0"});
  PlayerWindow window(display, kioskArguments(), environment);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  folder.write("reset", "");
  window.type("alt+Down");  // A still shader draws no frames by itself.
  EXPECT_TRUE(window.eventuallyPrints("GPU was reset"));
  folder.write("shaders/1.glsl",
               plainShader(kGreen));  // Now the screen turns green whichever shader comes next.
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

FOR_CORE_AND_ES(WaylandKiosk);

}  // namespace
}  // namespace mainimage::test
