#include <gmock/gmock.h>

#include "compat/glsl/editing/live_value.h"
#include "compat/glsl/editing/preview.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The range is the text between two backticks, which are removed.
std::pair<Shader, CodeRange> shaderWithMarkedRange(std::string code) {
  const std::size_t begin = code.find('`');
  const std::size_t end = code.rfind('`') - 1;
  std::erase(code, '`');
  const Shader shader = snippetOf(code);
  const Location place = locateOffset(shader.passes[0].code, begin);
  return {shader,
          {place.file, place.line, place.text, begin - (code.rfind('\n', begin) + 1),
           code.substr(begin, end - begin)}};
}

class CodeEditing : public DrawingTest {
 protected:
  [[nodiscard]] Rgba liveColorOf(const std::string& code, const std::string& expression,
                                 const UniformValue& value) const {
    const auto [shader, range] = shaderWithMarkedRange(code);
    return colorOf(withLiveValue(shader, range, expression), {.uniforms = {{kLiveUniform, value}}});
  }

  /// Returns the value in the bottom left pixel, or nothing if there is no preview.
  std::vector<float> previewOf(const std::string& body, const std::string& globals = "") {
    const auto [shader, range] = shaderWithMarkedRange(globals + '\n' + mainImageOf(body));
    const std::optional<PreviewPass> preview = translatePreview(shader, range, LoopCheck::Guard);
    if (!preview) return {};
    options.translator = [&](const Shader&, const Pass&) { return preview->translated; };
    options.keepAlpha = options.keepFloatImage = true;
    Renderer renderer = rendererOf(shader);
    renderer.draw({});
    std::vector<float> values = renderer.canvas().readFloats(renderer.image());
    if (values[3] == kNotEvaluated) return {kNotEvaluated};
    values.resize(preview->components);
    return values;
  }
};

TEST_P(CodeEditing, ALiveValueReachesConstantsMacrosAndLoops) {
  EXPECT_EQ(liveColorOf("const float a = `1.5`;\nconst vec2 b = vec2(a, 0);\nfloat c = b.x;\n" +
                            mainImageOf("const float d = 2. * b.x; o = vec4(c, d, 0, 0) / 255.;"),
                        "mi_live.x", {20}),
            (Rgba{20, 40, 0, 255}));
  EXPECT_EQ(liveColorOf(
                "#define N `3`\n" + mainImageOf("o = vec4(0); for (int i = 0; i < N; ++i) o.g += 1. / 255.;"),
                "int(mi_live.x)", {9}),
            (Rgba{0, 9, 0, 255}));
  EXPECT_EQ(liveColorOf("const vec3 a = vec3(`1, 0, 0`), b = a.bgr;\n" + mainImageOf("o = b.rgbb;"),
                        "mi_live.rgb", {0.2, 1, 0}),
            (Rgba{0, 255, 51, 255}));
}

TEST_P(CodeEditing, ALiveValueIsRefusedWhereGlslNeedsAConstant) {
  for (const char* globals : {"const int n = `3`; float a[n];\n", "#define AA `2`\n#if AA > 1\n#endif\n"}) {
    const auto [shader, range] = shaderWithMarkedRange(globals + mainImageOf(""));
    EXPECT_THROW((void)compile(withLiveValue(shader, range, "int(mi_live.x)")), ShaderError) << globals;
  }
}

TEST_P(CodeEditing, APreviewShowsAnyExpression) {
  EXPECT_THAT(previewOf("o = sin(`p * -4.`).xyxy;"), ElementsAre(-2, -2));
  EXPECT_THAT(previewOf("o.x = `R.y + 1.`;", "#define R iResolution"), ElementsAre(5));
  EXPECT_THAT(previewOf("o.x = `twice`(p.x);", "float twice(float x) { return 2. * x; }"), ElementsAre(1));
  EXPECT_THAT(previewOf("float a[`2 + 1`]; o.x = a[0];"), ElementsAre(3));
  EXPECT_THAT(previewOf("float a[3]; o.x = a[`int(p.x * 20.)`]; discard;"), ElementsAre(10));
  EXPECT_THAT(previewOf("for (int i = 0; i < 4; i++) o.x += float(`i * i`);"), ElementsAre(9))
      << "the last value";
  EXPECT_THAT(previewOf("if (p.x > 1.) o.x = `p.y`;"), ElementsAre(kNotEvaluated));
  EXPECT_THAT(previewOf("o.x = p.x * `p.y + 1.`;"), IsEmpty()) << "not an operand of its own";
  EXPECT_THAT(previewOf("o.x = `p.x +` 1.;"), IsEmpty());
  EXPECT_THAT(previewOf("", "float unused(float x) { return `x`; }"), IsEmpty());
}

TEST_P(CodeEditing, APreviewShowsAVariableAfterItIsWritten) {
  EXPECT_THAT(previewOf("vec2 `q` = p + 1.; q = p;"), ElementsAre(1.5, 1.5));
  EXPECT_THAT(previewOf("vec2 q = p; `q` *= 4., q = p;"), ElementsAre(2, 2));
  EXPECT_THAT(previewOf("vec2 q = p; if (true) `q`.y = 7.; else q = p;"), ElementsAre(.5, 7));
  EXPECT_THAT(previewOf("float a; float b = f(`a`);", "float f(out float x) { x = 3.; return 0.; }"),
              ElementsAre(3));
  EXPECT_THAT(previewOf("f(p.x);", "void f(float `x`) { x = 3.; }"), ElementsAre(.5));
  EXPECT_THAT(previewOf("g = 6.;", "float `g`;"), ElementsAre(6));
}

TEST(CodePreview, ChoosesThePassThatRunsSharedCode) {
  const Shader shader = openSource(projectFile("samples/dialects/ribbons.fs")).pick();
  const Location place =
      locateOffset(imagePassOf(shader).code, textOf(imagePassOf(shader).code).find("abs(uv.y"));
  const std::size_t pass =
      translatePreview(shader, {place.file, place.line, place.text, place.text.find("abs("), "abs"})
          .value()
          .pass;
  EXPECT_EQ(shader.passes[pass].target.name, "light");
}

FOR_EVERY_DRIVER(CodeEditing);

}  // namespace
}  // namespace mainimage::test
