#include "runtime/render/loop_monitor.h"

#include <gmock/gmock.h>

#include "runtime/render/sound_pass.h"
#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::AnyOf;

class LoopGuard : public DrawingTest {
 protected:
  LoopGuard() { options.loopCheck = LoopCheck::Guard; }

  /// Old llvmpipe cuts an endless loop short before the guard does, so either may report it.
  static void expectStopped(const std::optional<LoopOverrun>& overrun, int line) {
    ASSERT_TRUE(overrun);
    EXPECT_EQ(overrun->diagnostic.severity, Severity::Error);
    EXPECT_THAT(std::pair(overrun->diagnostic.id, overrun->diagnostic.location.line),
                AnyOf(testing::Pair("endless-loop", line), testing::Pair("loop-limit", 0)));
  }

  [[nodiscard]] std::optional<LoopOverrun> overrunOf(const std::string& code) const {
    Renderer renderer = rendererOf(snippetOf(code), {16, 16});
    renderer.draw({});
    return renderer.takeLoopOverrun();
  }
};
FOR_EVERY_DRIVER(LoopGuard);

TEST_P(LoopGuard, StopsEveryKindOfEndlessLoopAtItsLine) {
  for (const std::string loop :
       {"for (int i = 0; i < 10; i--) o = sin(o + p.x);", "while (o.x < 2.) o = sin(o + p.x);",
        "do { o = sin(o + p.x); continue; } while (o.x < 2.);", "for (; o.x < 2.; o = sin(o + p.x));",
        "while (o.x < 2.) o = sin(o + p.x); if (o.x < 2.) discard;",
        "while (o.x < 2.)\nfor (int i = 0; i < 99; i++) o = sin(o + p.x);"}) {
    SCOPED_TRACE(loop);
    expectStopped(overrunOf(mainImageOf("\n" + loop)), 2);
  }
}

TEST_P(LoopGuard, ChangesNoPixelOfAShaderThatEnds) {
  const Shader shader = snippetOf(mainImageOf(
      "for (float i = 0.; i++ < p.x * 50.;) { if (i == 7.) continue; o += sin(o.yzxw + i * p.y); }"
      "if (p.y > 12.) discard; o = fract(o + dFdx(o));"));
  Renderer guarded = rendererOf(shader, {16, 16});
  options.loopCheck = LoopCheck::None;
  Renderer plain = rendererOf(shader, {16, 16});
  ASSERT_TRUE(guarded.shader().passes[0].translated.checksLoops());
  guarded.draw({});
  plain.draw({});
  EXPECT_EQ(guarded.canvas().readBytes(guarded.image()), plain.canvas().readBytes(plain.image()));
  EXPECT_FALSE(guarded.takeLoopOverrun());
}

TEST_P(LoopGuard, LeavesProvablyShortLoopsAlone) {
  const Shader shader =
      snippetOf(mainImageOf("for (int i = min(iFrame, 0); i < 999; i++) o = sin(o + p.x);"));
  EXPECT_EQ(compile(shader)->passes[0].translated.body, translate(shader, shader.passes[0]).body);
}

TEST_P(LoopGuard, ReportsOnceAndDrawsAgainAfterARewind) {
  Renderer renderer = rendererOf(snippetOf(
      mainImageOf("\nwhile (iFrame == 1 && o.x < 2.) o = sin(o + p.x); o.g = float(iFrame != 1);")));
  renderer.draw({.frame = 1});
  expectStopped(renderer.takeLoopOverrun(), 2);
  renderer.draw({.frame = 2});
  EXPECT_FALSE(renderer.takeLoopOverrun());
  EXPECT_EQ(renderer.canvas().readBytes(renderer.image())[1], 0);
  renderer.rewind();
  renderer.draw({});
  EXPECT_EQ(renderer.canvas().readBytes(renderer.image())[1], 255);
}

TEST_P(LoopGuard, CoversVertexShadersAndTheSoundPass) {
  Pass hosted{.code = {{"f", "varying float v; void main() { gl_FragColor = vec4(v); }"}}, .host = Host()};
  hosted.host->vertex = {{"v", "varying float v; void main() {\nwhile (v < 2.) v = sin(v + iTime + 1.); }"}};
  Renderer renderer = rendererOf({.passes = {hosted}});
  renderer.draw({});
  expectStopped(renderer.takeLoopOverrun(), 2);

  const CodePiece code{"Sound",
                       "vec2 mainSound(int n, float t) {\nwhile (t < 2.) t = sin(t + 1.); return vec2(t); }"};
  SoundPass sound(compile({.passes = {imagePass(""), {.kind = PassKind::Sound, .code = {code}}}}));
  std::array<StereoSample, 4> samples;
  sound.render(0, samples, {});
  expectStopped(sound.takeLoopOverrun(), 2);
}

}  // namespace
}  // namespace mainimage::test
