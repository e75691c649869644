#include "runtime/inspect/unfed_inputs.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/drawing.h"
#include "tests/support/process.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class UnfedInputs : public testing::Test {
 protected:
  /// Returns "LINE: MESSAGE" for each warning.
  [[nodiscard]] std::vector<std::string> warningsOf(const Shader& shader,
                                                    const UniformValues& chosen = {}) const {
    std::vector<std::string> found;
    for (const Diagnostic& each : findUnfedInputs(*compileShader(context.device(), shader), chosen))
      found.push_back(fmt::format("{}: {}", each.location.line, each.message));
    return found;
  }

  gl::HeadlessContext context{gl::ApiChoice::Auto};
};

TEST_F(UnfedInputs, AreNamedAtTheirFirstUse) {
  const Shader shader =
      snippetOf("struct S { float a, b; };\nuniform S s; uniform float gain, given;\n" +
                mainImageOf("o = texture(iChannel2, p);\no *= gain * given;\no += s.a * s.b;"));
  EXPECT_THAT(warningsOf(shader, {{"given", {1}}}),
              testing::UnorderedElementsAre(HasSubstr("3: iChannel2 reads as black"),
                                            HasSubstr("4: Nothing sets uniform float gain"),
                                            HasSubstr("5: Nothing sets uniform S s")));
}

TEST_F(UnfedInputs, AreNotNamedIfOnlyDeclaredOrInDeadCode) {
  const Shader shader = snippetOf(
      "uniform float unused, uncalled, disabled; uniform sampler2D spare;\n"
      "vec4 f() { return texture(iChannel0, vec2(uncalled)); }\n" +
      mainImageOf("o = vec4(1); if (false) o = texture(iChannel1, p) * disabled;"));
  EXPECT_THAT(warningsOf(shader), IsEmpty());
  EXPECT_THAT(
      warningsOf({.passes = {imagePass("o = vec4(1);"), bufferPass('A', "o = texture(iChannel0, p);")}}),
      IsEmpty());
}

TEST_F(UnfedInputs, IncludeAMissingBufferAndASamplerWithoutAChannel) {
  Shader shader{.passes = {imagePass("o = texture(iChannel0, p);", {bufferChannel('B')})}};
  EXPECT_THAT(warningsOf(shader), ElementsAre(HasSubstr("Buffer B")));
  shader = {
      .common = {{"Common", "uniform sampler2D mine;"}},
      .passes = {imagePass("o = texture(mine, p);", {bufferChannel('A')}), bufferPass('A', "o.x = 1.;")}};
  EXPECT_THAT(warningsOf(shader), ElementsAre(HasSubstr("The sampler mine has no channel")));
}

TEST_F(UnfedInputs, AreNamedOnceByRenderAndCheck) {
  const std::string code =
      "precision highp float; uniform sampler2D u_photo; uniform float u_gain;\n"
      "void main() { gl_FragColor = u_gain + texture2D(u_photo, vec2(.5)); }";
  for (const Words& command : {Words{"render", "-", "-o", "-", "--size", "2x2", "--frames", "1"},
                               Words{"check", "-"}, Words{"check", "-", "--portability"}}) {
    const ProcessResult result = runMainimage(command, {code});
    EXPECT_EQ(result.status, 0) << result.err;
    const std::string output = result.err + result.out;
    for (const char* message : {"u_photo reads as black", "Nothing sets uniform float u_gain"}) {
      EXPECT_THAT(output, HasSubstr(message));
      EXPECT_EQ(output.find(message), output.rfind(message));
    }
  }
}

}  // namespace
}  // namespace mainimage::test
