#include "player/session/playback_session.h"

#include <gmock/gmock.h>

#include "player/session/uniform_controls.h"
#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

class PlaybackSessionTest : public DrawingTest {
 protected:
  LiveMedia live{{}};
};

TEST_P(PlaybackSessionTest, SleepsOnlyWhileNothingCanChange) {
  const auto timeoutWith = [&](const std::string& body) {
    PlaybackSession session(compile(snippetOf(mainImageOf(body))), live, {2, 2});
    session.advance({});
    session.advance({});
    return session.timeout()->count();
  };
  EXPECT_GT(timeoutWith("o = iMouse;"), 100);
  EXPECT_LT(timeoutWith("o = vec4(iTime);"), 2);
  EXPECT_EQ(timeoutWith("o = vec4(iFrame);"), 0);
}

TEST_P(PlaybackSessionTest, OffersCustomUniformsAndKeepsTheirValuesThroughEdits) {
  const auto version = [&](const std::string& gainType, double initialSize) {
    Shader shader = snippetOf(
        "uniform " + gainType +
        " gain; uniform float size, unused; uniform vec3 skyColor; uniform bool on[2];" +
        mainImageOf("o = vec4(on[1], skyColor * size) * skyColor.b * float(gain) * iSampleRate * iTime;"));
    shader.uniforms["size"].constant = {initialSize};
    return compile(shader);
  };
  const auto first = version("float", 1);
  const std::vector<UniformControl> controls = uniformControlsOf(*first);
  ASSERT_EQ(controls.size(), 4);
  EXPECT_EQ(controls[1].initial, UniformValue{1});
  EXPECT_TRUE(controls[2].hint.isColor);
  EXPECT_EQ(controls[3].kind, UniformControl::Kind::Boolean);
  EXPECT_EQ(controls[3].initial.size(), 2);

  const UniformValues values = {{"gain", {0.5}}, {"size", {3}}, {"skyColor", {1, 0, 0}}};
  PlaybackSession session(first, live, {2, 2}, 0, values);
  session.replace(version("float", 1));
  EXPECT_EQ(session.uniforms(), values);
  session.replace(version("int", 2));
  EXPECT_EQ(session.uniforms(), (UniformValues{{"skyColor", {1, 0, 0}}}));
}

TEST_P(PlaybackSessionTest, AnEditInMidFrameDrawsThatFrameAgain) {
  Shader counter;
  counter.passes = {bufferPass('A', "o = vec4(texelFetch(iChannel0, ivec2(p), 0).r + 1., iFrame, 0, 0);",
                               {bufferChannel('A')}),
                    imagePass("o = texelFetch(iChannel0, ivec2(p), 0) / 255.;", {bufferChannel('A')})};
  PlaybackSession session(compile(counter), live, {200, 100}, 0, {}, Slicing::Fine);
  while (session.progress() < 0.5) ASSERT_FALSE(session.advance({}, {}));
  session.replace(compile(counter));
  ASSERT_TRUE(session.advance({}));
  EXPECT_EQ(pixelOf(imageOf(session.renderer())), (Rgba{1, 0, 0, 255}));
}

FOR_EVERY_DRIVER(PlaybackSessionTest);

}  // namespace
}  // namespace mainimage::test
