#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

constexpr Size kOverlaySize = {640, 360};
constexpr int kTransportRow = 333;

class WindowOverlay : public WindowTest {
 protected:
  /// Polls until the controls are there, or are not, over an image that is `color`.
  static bool eventuallyShowsControls(const PlayerWindow& window, Rgba color, bool areShown = true) {
    return eventually([&] { return (pixelOf(window.screenshot(), 12, kTransportRow) != color) == areShown; });
  }

  /// The pointer stays on them, so they cannot go before the next click.
  static bool hoverOverControls(const PlayerWindow& window, Rgba color) {
    int nudge = 0;
    return eventually([&] {
      window.moveTo(14, kTransportRow + nudge++ % 2);
      return pixelOf(window.screenshot(), 12, kTransportRow) != color;
    });
  }
};

TEST_F(WindowOverlay, TakesClicksOnlyWhileItShows) {
  PlayerWindow& window = playText(mainImageOf("o = vec4(iMouse.x, iTime * 60., 255, 0) / 255.;"),
                                  {"--paused", "--controls"}, kOverlaySize);
  ASSERT_TRUE(window.eventuallyShows(kOpaqueBlue));
  ASSERT_TRUE(hoverOverControls(window, kOpaqueBlue));
  window.click(97, kTransportRow);
  EXPECT_TRUE(window.eventuallyShows({0, 1, 255, 255})) << "the step button, and no click for the shader";
  window.click(300, kTransportRow);
  EXPECT_TRUE(window.eventuallyShows({0, 255, 255, 255})) << "scrubbed";
  window.click(31, kTransportRow);
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue)) << "rewound";

  window.click(200, 100);
  EXPECT_TRUE(window.eventuallyShows({200, 0, 255, 255})) << "beside the controls";
  EXPECT_TRUE(eventuallyShowsControls(window, {200, 0, 255, 255}, false)) << "they go by themselves";
  window.type("o");
  window.click(97, kTransportRow);
  EXPECT_TRUE(window.eventuallyShows({97, 0, 255, 255}));
}

TEST_F(WindowOverlay, GrowsWithTheDisplaysScale) {
  PlayerWindow& window = playText(mainImageOf("o = vec4(0, iTime * 60., 255, 0) / 255.;"),
                                  {"--paused", "--controls", "--ui-scale", "2"}, {800, 600});
  ASSERT_TRUE(window.eventuallyShows(kOpaqueBlue));
  window.moveTo(2 * 97, 600 - 2 * 27);
  ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 2 * 97, 600 - 2 * 27) != kOpaqueBlue; }));
  window.click(2 * 97, 600 - 2 * 27);
  EXPECT_TRUE(window.eventuallyShows({0, 1, 255, 255})) << "the step button";
}

TEST_F(WindowOverlay, ASliderHasItsRangeAndAScreenshotLeavesItOut) {
  PlayerWindow& window =
      playText("#iUniform float level = 0.2 in { 0.2, 0.6 }\n" + mainImageOf("o = vec4(level, 1, 0, 1);"),
               {"--controls"}, kOverlaySize);
  ASSERT_TRUE(window.eventuallyShows({51, 255, 0, 255}));
  ASSERT_TRUE(hoverOverControls(window, {51, 255, 0, 255}));
  window.click(620, 27);
  EXPECT_TRUE(window.eventuallyShows({153, 255, 0, 255}));
  window.type("s");
  ASSERT_TRUE(window.eventuallyPrints("shader.png"));
  const Image screenshot = readImageFile(folder / "shader.png");
  EXPECT_EQ(screenshot.size, kOverlaySize);
  EXPECT_EQ(pixelOf(screenshot, 12, kTransportRow), (Rgba{153, 255, 0, 255}));
}

TEST_F(WindowOverlay, DrawsChineseAndJapaneseWithTheSystemsFonts) {
  // Without a font, each of these would be two identical marks.
  Json shaders = Json::array();
  for (const char* title : {"海洋", "うみ"}) {
    Json shader = parseJson(feedbackShader("o = vec4(0, 255, 0, 0);"));
    shader["info"] = {{"name", title}};
    shaders.push_back(shader);
  }
  PlayerWindow& window = playText(shaders.dump(), {"--controls"}, kOverlaySize);
  ASSERT_TRUE(hoverOverControls(window, kGreen));
  const auto inkOfTitle = [&] {
    const Image image = window.screenshot();
    int ink = 0;
    for (int i = 0; i < 24 * 20; ++i) ink += pixelOf(image, 18 + i % 24, 294 + i / 24)[0] > 100 ? 1 : 0;
    return ink;
  };
  EXPECT_TRUE(eventually([&] { return inkOfTitle() > 70; })) << inkOfTitle();
  const int chinese = inkOfTitle();
  window.type("Next");
  EXPECT_TRUE(eventually([&] {
    return window.title() == "うみ - mainimage" && inkOfTitle() > 35 && inkOfTitle() < chinese;
  })) << inkOfTitle();
}

TEST_F(WindowOverlay, TheMicrophoneWaitsForTheUser) {
  const Json microphone = {{"id", 32}, {"ctype", "mic"}, {"channel", 0}};
  const Json pass = {{"type", "image"},
                     {"inputs", Json::array({microphone})},
                     {"code", greenIf("texture(iChannel0, p).r < 2.")}};
  environment = {"PULSE_SERVER=unix:" + folder / "no-server", "SDL_AUDIODRIVER=none"};
  PlayerWindow& window =
      playText(Json{{"ver", "0.1"}, {"renderpass", Json::array({pass})}}.dump(), {}, kOverlaySize);
  ASSERT_TRUE(window.eventuallyPrints("asks for the microphone"));
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 20, 12) != kGreen; })) << "the question";
  const std::string before = window.process().err();
  window.type("alt+a");
  EXPECT_TRUE(eventually([&] {
    return window.process().err().find("microphone", before.size()) != std::string::npos;
  })) << "only now is it found to be absent";
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

TEST_F(WindowOverlay, TheWindowRemembersItsSizeAndTheDescription) {
  const std::string file = folder.write("a.glsl", "// Drag to steer.\n" + plainShader(kGreen));
  const Words variables = {"XDG_STATE_HOME=" + folder / "state"};
  const auto showsDescription = [](const PlayerWindow& window) {
    return eventually([&] {
      const Image image = window.screenshot();
      // Once the controls have gone, only the description is left at the bottom.
      return pixelOf(image, 12, 340) != kGreen && pixelOf(image, 600, 340) == kGreen;
    });
  };
  PlayerWindow first(display, {file, "--size", "600x340"}, variables);
  first.resize(kOverlaySize);
  ASSERT_TRUE(first.eventuallyShows(kGreen, 639, 0));
  first.type("d");
  ASSERT_TRUE(showsDescription(first));
  first.type("ctrl+q");
  ASSERT_EQ(first.process().wait().status, 0);

  const PlayerWindow second(display, {file}, variables);
  ASSERT_EQ(second.size(), kOverlaySize);
  EXPECT_TRUE(showsDescription(second));
}

TEST_F(WindowOverlay, TheScaleFollowsTheFrameRate) {
  const PlayerWindow& window = playText(
      greenIf("iResolution.x + v.x * 1e-20 < 150.",
              "vec4 v = p.xyyx + iTime; for (int i = 0; i < 20000; i++) v = abs(v) / (dot(v, v) + .1) - .7;"),
      {"--scale", "auto"});
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

TEST_F(WindowOverlay, AMessageOffersAButtonInPlaceOfAnOption) {
  PlayerWindow& window =
      playText("uniform float level;\n" + mainImageOf("o = vec4(level, 1, 0, 1);"), {}, kOverlaySize);
  ASSERT_TRUE(eventually([&] {
    return pixelOf(window.screenshot(), 14, 30) != kGreen && pixelOf(window.screenshot(), 620, 20) == kGreen;
  }));
  window.click(120, 45);
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 620, 20) != kGreen; })) << "the sliders";
}

using WindowInspector = WindowTestOnEveryApi;

TEST_P(WindowInspector, ShowsNansOfTheImageAndBuffersThatNothingReads) {
  PlayerWindow& window = playText(
      feedbackShader("o = vec4(0, 0, 1, 1);",
                     "o = vec4(0, 1, p.x > 600. ? uintBitsToFloat(0x7FC00000u + uint(p.x)) : 0., 1);"),
      {}, kOverlaySize);
  ASSERT_TRUE(window.eventuallyShows(kGreen));
  window.type("i");
  EXPECT_TRUE(window.eventuallyShows({255, 0, 255, 255}, 620));
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  window.type("s");
  ASSERT_TRUE(window.eventuallyPrints("feedback.png"));
  EXPECT_EQ(pixelOf(readImageFile(folder / "feedback.png")), kGreen);
  window.click(150, 105);  // The Image pass's iChannel0.
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue));
  window.type("Escape");
  EXPECT_TRUE(window.eventuallyShows(kGreen, 20, 20));
}

FOR_CORE_AND_ES(WindowInspector);

}  // namespace
}  // namespace mainimage::test
