#include <gmock/gmock.h>

#include <random>

#include "compat/open_source.h"
#include "player/kiosk/renderer/active_shader.h"
#include "player/kiosk/renderer/placement.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

using namespace std::chrono_literals;
using kiosk::Duration;
using kiosk::ScaleController;
using kiosk::TimePoint;

constexpr kiosk::FrameBudget kThirtyFps = {1.0 / 30};

/// Plays frames whose time at a scale is `secondsAt`, and counts the changes of scale.
int simulate(ScaleController& controller, TimePoint& now, Duration span,
             const std::function<double(double)>& secondsAt) {
  int changes = 0;
  for (const TimePoint end = now + span; now < end;) {
    const double scale = controller.scale();
    const double seconds = secondsAt(scale);
    now += kiosk::fromSeconds(std::max(seconds, kThirtyFps.seconds));
    controller.observe(seconds, kThirtyFps, now);
    changes += scale == controller.scale() ? 0 : 1;
  }
  return changes;
}

TEST(ScaleController, SettlesAtOnceAndIgnoresNoise) {
  std::mt19937 random(8);
  std::uniform_real_distribution noise(0.85, 1.15);
  for (const double full : {0.035, 1 / 15.0, 0.1, 0.3}) {
    const auto secondsAt = [&](double scale) {
      return random() % 50 == 0 ? 0.2 : full * scale * scale * noise(random);
    };
    ScaleController controller(0, kThirtyFps);
    TimePoint now;
    simulate(controller, now, 3s, secondsAt);
    EXPECT_THAT(full * controller.scale() * controller.scale() * 30,
                testing::AllOf(testing::Gt(0.5), testing::Lt(0.9)));
    EXPECT_LE(simulate(controller, now, 30min, secondsAt), 3) << full;
  }
}

TEST(ScaleController, StopsFollowingALoadThatComesAndGoes) {
  ScaleController controller(0, kThirtyFps);
  TimePoint now;
  const auto secondsAt = [&](double scale) {
    return (now.time_since_epoch() / 10s % 2 == 0 ? 0.1 : 0.01) * scale * scale;
  };
  simulate(controller, now, 1min, secondsAt);
  EXPECT_EQ(simulate(controller, now, 30min, secondsAt), 0);
  simulate(controller, now, 1min, [](double) { return 0.001; });
  EXPECT_EQ(controller.scale(), 1) << "it rises when the load has really gone";
}

TEST(ScaleController, OnlyLearnsWhileLocked) {
  ScaleController controller(0.001, kThirtyFps, true);
  TimePoint now;
  EXPECT_EQ(simulate(controller, now, 10s, [](double) { return 0.1; }), 0);
  EXPECT_LT(ScaleController(controller.fullSeconds(), kThirtyFps).scale(), 0.5);
}

TEST(CostEstimator, EstimatesFromShortFramesAndRefusesOnlyWhatNoScaleCanSave) {
  for (const double fixed : {0.0, 0.15}) {
    for (const double full : {0.001, 0.07, 10.0, 40.0, 1000.0}) {
      kiosk::CostEstimator estimator(kThirtyFps);
      while (!estimator.fullSeconds()) {
        const double seconds = fixed + full * estimator.scale() * estimator.scale();
        ASSERT_LT(seconds, 1.2);
        estimator.observe(seconds);
      }
      EXPECT_NEAR(*estimator.fullSeconds(), fixed + full, full / 100);
      EXPECT_EQ(estimator.isTooSlow(), full > 16);
    }
  }
}

TEST(Placement, ChoosesByNumberOrNameOrSpansAll) {
  const std::vector<kiosk::Display> displays = {{"eDP-1", {0, 0, 800, 600}},
                                                {"HDMI-2 55\"", {800, -100, 1000, 500}}};
  EXPECT_EQ(kiosk::placeOn(displays, "2").display, 1);
  EXPECT_EQ(kiosk::placeOn(displays, "hdmi").bounds.x, 800);
  EXPECT_EQ(kiosk::placeOn(displays, "all"), (kiosk::Placement{0, {0, -100, 1800, 700}}));
  EXPECT_FALSE(kiosk::placeOn(displays, "55").isAsChosen);
  EXPECT_EQ(kiosk::placeOn({displays[0]}, "hdmi").bounds.w, 800);
}

TEST(WanderingPointer, StaysOnTheScreenAndNeverJumps) {
  Point before = *kiosk::wanderingPointerAt(0);
  int lifted = 0;
  for (int frame = 1; frame < 60 * 600; ++frame) {
    const std::optional<Point> at = kiosk::wanderingPointerAt(frame / 60.0);
    lifted += at ? 0 : 1;
    if (!at) continue;
    ASSERT_LT(std::hypot(at->x - before.x, at->y - before.y), 0.005);
    ASSERT_LT(std::max(std::abs(at->x - 0.5), std::abs(at->y - 0.5)), 0.45);
    before = *at;
  }
  EXPECT_EQ(lifted, 60 * 60);
}

class ActiveShaderTest : public DrawingTest {
 protected:
  kiosk::ActiveShader& start(const std::string& text, double cost = 0) {
    return shader_.emplace(
        kiosk::PreloadedShader{.shader = compile(openText(text, "test").pick()), .cost = cost}, settings);
  }

  /// Returns whether NaN blanks the image within that many frames.
  bool play(int frames) {
    for (int i = 0; i < frames; ++i) {
      shader_->advance(settings, now_ += 200ms);
      if (i % 5 == 0 && shader_->isBlankedByNan(probe_)) return true;
    }
    return false;
  }

  [[nodiscard]] Rgba color() { return pixelOf(imageOf(shader_->session().renderer())); }

  kiosk::RenderSettings settings = {{64, 36}, {1000}};

 private:
  TimePoint now_;
  TextureProbe probe_{context.device()};
  std::optional<kiosk::ActiveShader> shader_;
};

TEST_P(ActiveShaderTest, ChangesTheSizeOnlyOfShadersWithoutState) {
  const std::string counter = feedbackShader("o.a = iFrame == 0 ? 4096. : o.a + 1.;",
                                             "o = vec4(0, o.a == 4096. + float(iFrame), 0, 1);");
  for (const std::string& text :
       {counter, mainImageOf("o = vec4(0, iMouse.x / iResolution.x == .5, iTime < 0., 1);")}) {
    settings = {{64, 36}, {1000}};
    kiosk::ActiveShader& shader = start(text);
    shader.press({0.5, 0.5});
    play(3);
    settings = {{128, 72}, {1e-9}};
    play(20);
    EXPECT_EQ(shader.session().size(), (text == counter ? Size{64, 36} : Size{32, 18}));
    EXPECT_EQ(color(), kGreen);
  }
}

TEST_P(ActiveShaderTest, DrawsAStillImageOnceAtFullScale) {
  settings.budget.seconds = 0.01;
  kiosk::ActiveShader& shader = start(plainShader(kGreen), 0.1 / kiosk::megapixelsOf(settings.screen));
  play(2);
  EXPECT_EQ(shader.scale(), 1);
  EXPECT_GE(shader.timeout(), 500ms);
}

TEST_P(ActiveShaderTest, WandersOnlyUntilSomeoneTouches) {
  settings.playback.wanders = true;
  kiosk::ActiveShader& shader = start(mainImageOf("o = iMouse;"));
  const auto mouse = [&] { return shader.session().lastFrame().input.mouse.iMouse; };
  play(1);
  const double x = mouse()[0];
  play(10);
  EXPECT_NE(mouse()[0], x);
  shader.press({0.25, 0.5});
  play(10);
  EXPECT_THAT(mouse(), testing::ElementsAre(16, 18, 16, -18));
}

TEST_P(ActiveShaderTest, TellsSpreadingNanFromHarmlessNan) {
  const std::string nan = "uintBitsToFloat(0x7fc00000u + uint(iFrame < 0))";
  start(feedbackShader("o.r = p.x < float(iFrame - 10) ? " + nan + " : 200. + o.g;"));
  EXPECT_FALSE(play(15));
  EXPECT_TRUE(play(30));
  start(feedbackShader("o = vec4(p * 3., o.b, " + nan + ");"));
  EXPECT_FALSE(play(30)) << "in a channel that is not shown";
  start(feedbackShader("o.r = p.x < 40. ? " + nan + " : 200. + o.g;"));
  EXPECT_FALSE(play(30)) << "in a background that does not grow";
}

/// Asks the driver, so that a leak shows whoever caused it. No test makes enough objects to use higher names.
int countGlObjects() {
  int count = 0;
  for (GLuint name = 1; name < 10'000; ++name) {
    for (const auto isAlive :
         {glIsBuffer, glIsFramebuffer, glIsProgram, glIsShader, glIsSampler, glIsTexture, glIsVertexArray})
      count += isAlive(name);
  }
  return count;
}

TEST_P(ActiveShaderTest, LeavesNoGlObjectsBehind) {
  const auto countAfterAShader = [&] {
    start(feedbackShader("++o;"));
    play(2);
    return countGlObjects();
  };
  countAfterAShader();
  const int count = countAfterAShader();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(countAfterAShader(), count);
  const gl::Texture leak(gl::TextureLayout{});
  EXPECT_EQ(countGlObjects(), count + 1);
}

FOR_EVERY_DRIVER(ActiveShaderTest);

}  // namespace
}  // namespace mainimage::test
