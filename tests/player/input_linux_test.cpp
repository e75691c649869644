#include <csignal>

#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

using WindowInput = WindowTestOnEveryApi;

// From the left: iMouse.xy and whether z is positive; the sizes of z and w; frames with w positive.
constexpr const char* kMouseMeter = R"(
  float presses = o.b + float(iMouse.w > 0.);
  o = p.x < 10. ? vec4(iMouse.xy + 100., iMouse.z > 0., 0) : vec4(abs(iMouse.zw), presses, 0);)";

TEST_P(WindowInput, MouseFollowsShadertoy) {
  PlayerWindow& window = playText(feedbackShader(kMouseMeter));
  ASSERT_TRUE(window.eventuallyShows({100, 100, 0, 255}, 0));
  window.moveTo(90, 90);
  window.moveTo(30, 20);
  display.xdotool({"mousedown", "1"});
  EXPECT_TRUE(window.eventuallyShows({130, 180, 1, 255}, 0));
  window.moveTo(50, 60);
  EXPECT_TRUE(window.eventuallyShows({150, 140, 1, 255}, 0));
  window.moveTo(-40, 130);
  EXPECT_TRUE(window.eventuallyShows({60, 70, 1, 255}, 0)) << "a drag goes on outside";
  display.xdotool({"mouseup", "1"});
  EXPECT_TRUE(window.eventuallyShows({60, 70, 0, 255}, 0)) << "and so is its end";
  EXPECT_TRUE(window.eventuallyShows({30, 80, 1, 255})) << "w was positive on one frame";

  // A stopped program gets all of these between two frames.
  window.moveTo(70, 10);
  window.process().signal(SIGSTOP);
  display.xdotool({"click", "--delay", "1", "--repeat", "4", "1", "click", "--delay", "1", "3"});
  window.process().signal(SIGCONT);
  EXPECT_TRUE(window.eventuallyShows({70, 90, 6, 255}));
  EXPECT_TRUE(window.eventuallyShows({170, 190, 0, 255}, 0));
}

// Whether the key whose code is x is held, the frames on which it was new, and its toggle.
constexpr const char* kKeyMeter = R"(
  o = vec4(texelFetch(iChannel1, ivec2(p.x, 0), 0).r, o.g + texelFetch(iChannel1, ivec2(p.x, 1), 0).r,
           texelFetch(iChannel1, ivec2(p.x, 2), 0).r, 1);)";

TEST_P(WindowInput, KeyboardShaderGetsEveryKeyAndNoShortcutFires) {
  PlayerWindow& window = playText(feedbackShader(kKeyMeter, "o = p.y < 9. ? vec4(1) : o / 255.;"));
  ASSERT_TRUE(window.eventuallyShows({255, 255, 255, 255}, 0, 99));
  for (const auto& [key, code] :
       {std::pair("a", 65), {"BackSpace", 8}, {"space", 32}, {"Left", 37}, {"s", 83}, {"Escape", 27}}) {
    display.xdotool({"keydown", key});
    EXPECT_TRUE(window.eventuallyShows({1, 1, 1, 255}, code)) << key;
    display.xdotool({"keyup", key});
    EXPECT_TRUE(window.eventuallyShows({0, 1, 1, 255}, code)) << key;
  }
  display.xdotool({"keydown", "a"});
  EXPECT_TRUE(window.eventuallyShows({1, 2, 0, 255}, 65)) << "Backspace has not rewound";
  EXPECT_FALSE(std::filesystem::exists(folder / "feedback.png"));

  display.xdotool({"keydown", "alt+Down"});
  EXPECT_TRUE(window.eventuallyShows({0, 0, 1, 255}, 32)) << "a chord rewinds, and toggles survive";
  EXPECT_TRUE(window.eventuallyShows({1, 1, 1, 255}, 40)) << "the shader has seen the chord too";
}

TEST_P(WindowInput, ResizingKeepsTheCornerOfBuffers) {
  PlayerWindow& window = playText(feedbackShader("if (iFrame == 0) o.b = 255.; o.rg = iResolution.xy / 2.;"));
  ASSERT_TRUE(window.eventuallyShows({100, 50, 255, 255}));
  window.resize({300, 160});
  EXPECT_TRUE(window.eventuallyShows({150, 80, 255, 255}, 199, 60));
  EXPECT_TRUE(window.eventuallyShows({150, 80, 0, 255}, 200, 60));
  EXPECT_TRUE(window.eventuallyShows({150, 80, 0, 255}, 199, 59));
}

TEST_P(WindowInput, TogglesFullscreen) {
  display.startWindowManager();
  PlayerWindow& window = playText(mainImageOf("o = vec4(iResolution.xy / 4., 0, 0) / 255.;"));
  ASSERT_TRUE(window.eventuallyShows({50, 25, 0, 255}));
  window.type("f");
  EXPECT_TRUE(window.eventuallyShows({200, 150, 0, 255}, 799, 599));
  window.type("Escape");
  EXPECT_TRUE(window.eventuallyShows({50, 25, 0, 255}));
  window.type("ctrl+q");
  EXPECT_EQ(window.process().wait().status, 0);
}

TEST_P(WindowInput, PausesStepsAndRewinds) {
  // The frames that the buffer has seen, iFrame, and iTime in sixtieths.
  PlayerWindow& window =
      playText(feedbackShader("o = vec4(o.r + 1., iFrame, iTime * 60., 0);"), {"--paused"});
  ASSERT_TRUE(window.eventuallyShows({1, 0, 0, 255}));
  window.moveTo(5, 5);
  window.type("period");
  window.type("period");
  EXPECT_TRUE(window.eventuallyShows({3, 2, 2, 255}));
  display.xdotool({"mousedown", "1"});
  EXPECT_TRUE(window.eventuallyShows({4, 3, 2, 255})) << "a press draws one frame, with the time frozen";
  display.xdotool({"mouseup", "1"});
  EXPECT_TRUE(window.eventuallyShows({5, 4, 2, 255}));

  window.type("space");
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot())[1] > 10; }));
  window.type("space");
  window.type("BackSpace");
  EXPECT_TRUE(window.eventuallyShows({1, 0, 0, 255}));
  window.type("Right");
  EXPECT_TRUE(window.eventuallyShows({2, 1, 255, 255}));
}

FOR_CORE_AND_ES(WindowInput);

TEST_F(WindowTest, RenderScaleAppliesToSizeAndMouse) {
  PlayerWindow& window =
      playText(mainImageOf("o = vec4(iResolution.x, iMouse.xy, 0) / 255.;"), {"--scale", "0.5"});
  ASSERT_TRUE(window.eventuallyShows({100, 0, 0, 255}));
  window.click(60, 20);
  EXPECT_TRUE(window.eventuallyShows({100, 30, 40, 255}));
}

}  // namespace
}  // namespace mainimage::test
