#include "runtime/inspect/loop_limit.h"

#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

class LoopLimit : public testing::Test {
 protected:
  void SetUp() override {
    if (!context.device().isSoftware) GTEST_SKIP() << "only llvmpipe has the limit";
  }

  [[nodiscard]] std::optional<LoopCut> cutOf(const Shader& shader) const {
    return findLoopCut(context.device(), shader, {}, {8, 8}, std::vector<FrameInput>{{}, {.frame = 1}});
  }

  gl::HeadlessContext context{gl::ApiChoice::Auto};
};

TEST_F(LoopLimit, IsFoundExactlyWhereTheLoopIsCut) {
  const auto counting = [](int turns) {
    return snippetOf(
        mainImageOf("for (int i = 0; i < " + std::to_string(turns) + " + iFrame; i++) o = sin(o + 1.);"));
  };
  EXPECT_FALSE(cutOf(counting(65'500)));
  EXPECT_TRUE(cutOf(counting(65'540)));
}

TEST_F(LoopLimit, CountsNestedLoopsTogetherAndNamesTheBusiest) {
  const std::optional<LoopCut> cut = cutOf(snippetOf(mainImageOf(R"(
      for (int i = 0; i < 100; i++) o = sin(o + p.x);
      for (int i = 0; i < 300; i++)
        for (int j = 0; j < 300; j++) o = sin(o + p.y);)")));
  ASSERT_TRUE(cut);
  EXPECT_EQ(cut->diagnostic.id, "loop-limit");
  EXPECT_EQ(cut->diagnostic.location.line, 4);
}

TEST_F(LoopLimit, BlamesNoLoopForAShaderThatPaintsTheProbesMark) {
  const std::optional<LoopCut> cut = cutOf(snippetOf(mainImageOf(R"(
      while (o.x < iTime - 50.) o.x++;
      while (o.y < iTime - 50.) o.y++;
      o += vec4(-1234, 2045, -777, 1e9);)")));
  EXPECT_EQ(cut.value_or(LoopCut()).diagnostic.location.line, 0);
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
  const std::optional<LoopCut> cut = cutOf(shader);
  ASSERT_TRUE(cut);
  EXPECT_EQ(std::tuple(cut->pass, cut->frame, cut->x, cut->y), std::tuple(1U, 1U, 4, 4));
}

}  // namespace
}  // namespace mainimage::test
