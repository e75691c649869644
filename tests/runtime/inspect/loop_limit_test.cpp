#include "runtime/inspect/loop_limit.h"

#include <gmock/gmock.h>

#include "compat/base/json.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

/// Returns a statement that exceeds the limit in the pixels where `condition` holds.
std::string longLoopIf(const std::string& condition) {
  return "for (float i = 0.; i < (" + condition + " ? 7e4 : 0.); i++) o = sin(o + p.x);";
}

class LoopLimit : public testing::Test {
 protected:
  void SetUp() override {
    Renderer renderer(
        compileShader(context.device(),
                      snippetOf(greenIf(
                          "n == 7e4", "float n = 0.; for (float i = iTime; i < 7e4; i++) n += sign(p.x);"))),
        {1, 1});
    renderer.draw({});
    if (renderer.canvas().readBytes(renderer.image())[1] == 255)
      GTEST_SKIP() << "This driver has no loop limit.";
  }

  /// Renders two frames of the shader, which is code or JSON, through the command line.
  [[nodiscard]] static ProcessResult render(const std::string& shader) {
    return runMainimage({"render", "-", "-o", "-", "--size", "64x64", "--frames", "2"}, {shader});
  }

  [[nodiscard]] std::optional<LoopOverrun> cutOf(const Shader& shader) const {
    return findLoopCut(context.device(), shader, {}, {8, 8}, std::vector<FrameInput>{{}, {.frame = 1}});
  }

  gl::HeadlessContext context{gl::ApiChoice::Auto};
};

TEST_F(LoopLimit, IsFoundExactlyWhereTheLoopIsCut) {
  const auto counting = [](int iterations) {
    return snippetOf(mainImageOf("for (int i = 0; i < " + std::to_string(iterations) +
                                 " + iFrame; i++) o = sin(o + 1.);"));
  };
  EXPECT_FALSE(cutOf(counting(65'500)));
  EXPECT_TRUE(cutOf(counting(65'540)));
}

TEST_F(LoopLimit, CountsNestedLoopsTogetherAndNamesTheBusiest) {
  const std::optional<LoopOverrun> cut = cutOf(snippetOf(mainImageOf(R"(
      for (int i = 0; i < 100; i++) o = sin(o + p.x);
      for (int i = 0; i < 300; i++)
        for (int j = 0; j < 300; j++) o = sin(o + p.y);)")));
  ASSERT_TRUE(cut);
  EXPECT_EQ(cut->diagnostic.id, "loop-limit");
  EXPECT_EQ(cut->diagnostic.location.line, 4);
}

TEST_F(LoopLimit, FailsARenderAtTheFrameThatIsWrong) {
  const ProcessResult result = render(mainImageOf(longLoopIf("iFrame == 1 && p.x < 8.")));
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("frame 1"), HasSubstr("GPU")));
  EXPECT_LE(result.out.size(), 64U * 64 * 4);
}

TEST_F(LoopLimit, IsAWarningOnlyIfLittleOfTheImageDependsOnIt) {
  const std::string buffer = longLoopIf("p == vec2(.5)");
  const auto withoutFeedback = [&](const std::string& image) { return render(feedbackJson(buffer, image)); };
  for (const ProcessResult& harmless :
       {render(mainImageOf(buffer)), withoutFeedback("o = texelFetch(iChannel0, ivec2(p), 0);")}) {
    EXPECT_EQ(harmless.status, 0);
    EXPECT_THAT(harmless.err, HasSubstr("65,535"));
  }
  EXPECT_NE(withoutFeedback("o = .5 + .3 * texelFetch(iChannel0, ivec2(0), 0);").status, 0);
  EXPECT_NE(
      render(feedbackJson("o = texture(iChannel0, p);" + buffer, "o = texelFetch(iChannel0, ivec2(p), 0);"))
          .status,
      0);
}

TEST_F(LoopLimit, FailsASoundWithOneWrongSample) {
  const TempFolder folder;
  const std::string code =
      "vec2 mainSound(int n, float t) { vec2 o, p = vec2(t); " + longLoopIf("n == 999") + " return o; }";
  const Json shader = {
      {"renderpass", {{{"type", "image"}, {"code", mainImageOf("")}}, {{"type", "sound"}, {"code", code}}}}};
  const ProcessResult result =
      runMainimage({"render", "-", "-o", folder / "a.wav", "--duration", "0.1"}, {shader.dump()});
  EXPECT_THAT(result.err, HasSubstr("the sound would be wrong"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.wav"));
}

TEST_F(LoopLimit, GivesThePassTheFrameAndThePixelWithTheBuffersAsTheyWere) {
  const Shader shader{
      .passes = {
          imagePass("o = texture(iChannel0, p);", {bufferChannel('A')}),
          bufferPass(
              'A',
              "float n = texelFetch(iChannel0, ivec2(p), 0).x; o = vec4(p.x > 4. && p.y > 4. ? 7e4 : 0.);"
              "for (float i = 0.; i < n; i++) o.y = sin(o.y);",
              {bufferChannel('A')})}};
  const std::optional<LoopOverrun> cut = cutOf(shader);
  ASSERT_TRUE(cut);
  EXPECT_EQ(std::tuple(cut->pass, cut->frame, cut->x, cut->y), std::tuple(1U, 1, 4, 4));
}

}  // namespace
}  // namespace mainimage::test
