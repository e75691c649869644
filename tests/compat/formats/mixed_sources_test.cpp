// Sources in which two conventions meet: directives with a dialect, JavaScript with GLSL, JSON with Markdown.
#include <gmock/gmock.h>

#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

class MixedSources : public testing::Test {
 protected:
  [[nodiscard]] Rgba colorOfFile(const std::string& name, const std::string& text,
                                 const FrameInput& input = {}) const {
    Renderer renderer(compileShader(context.device(), openSource(folder.write(name, text)).pick()), {2, 2});
    renderer.draw(input);
    return pixelOf(imageOf(renderer));
  }

  [[nodiscard]] Rgba colorOfSketch(const std::string& preload, const std::string& draw,
                                   const FrameInput& input = {}) const {
    folder.write("s.frag", "uniform float u_time; void main() { gl_FragColor = vec4(0, u_time, 0, 1); }");
    folder.write(
        "s.vert",
        "attribute vec3 aPosition; void main() { gl_Position = vec4(aPosition.xy * 2. - 1., 0, 1); }");
    return colorOfFile(
        "sketch.js",
        "let s;\nfunction preload() {\n  s = loadShader('s.vert', 's.frag');\n  " + preload +
            "\n}\nfunction setup() { createCanvas(2, 2, WEBGL); }\nfunction draw() {\n  shader(s);\n  " +
            draw + "\n  rect(0, 0, width, height);\n}\n",
        input);
  }

  gl::HeadlessContext context;
  TempFolder folder;
};

TEST_F(MixedSources, ATypoBelowDirectivesIsAnErrorAndNotProse) {
  EXPECT_THROW(
      std::ignore = colorOfFile("a.glsl", "#iChannel0 \"self\"\nconst float k 2.\n" + mainImageOf("")),
      ShaderError);
}

TEST_F(MixedSources, ADeclaredSliderOutranksADialectsName) {
  EXPECT_EQ(
      colorOfFile("a.glsl",
                  "#iUniform float t = 1.0 in {0.0, 1.0}\nvoid main() { gl_FragColor = vec4(0, t, 0, 1); }"),
      kGreen);
}

TEST_F(MixedSources, AnIncludeKeepsTheVertexShaderBesideIt) {
  folder.write("lib.glsl", "const float kBlue = 0.;");
  folder.write("a.vert",
               "attribute vec3 a_position; varying vec2 v_k; void main() { v_k = vec2(0, 1); gl_Position = "
               "vec4(a_position, 1); }");
  EXPECT_EQ(
      colorOfFile(
          "a.frag",
          "#include \"lib.glsl\"\nvarying vec2 v_k;\nvoid main() { gl_FragColor = vec4(v_k, kBlue, 1); }"),
      kGreen);
}

TEST_F(MixedSources, AnotherDialectKeepsAnIncludeNamedCommon) {
  folder.write("common.glsl", "float one() { return 1.; }");
  EXPECT_EQ(colorOfFile("a.frag",
                        "#include \"common.glsl\"\nuniform float u_time;\n"
                        "void main() { gl_FragColor = vec4(u_time, one(), 0, 1); }"),
            kGreen);
}

TEST_F(MixedSources, AnIncludeNamedCommonMayDecideTheDialect) {
  folder.write("common.glsl",
               "uniform vec2 u_resolution;\nvec4 shade();\nvoid main() { gl_FragColor = shade(); }");
  EXPECT_EQ(colorOfFile("a.frag",
                        "#include \"common.glsl\"\nvec4 shade() { return vec4(0, u_resolution.x, 0, 1); }"),
            kGreen);
}

TEST_F(MixedSources, AChannelReachesEveryPassOfADialect) {
  folder.write("a.png", pngOf({1, 1}, {kGreen}));
  EXPECT_EQ(colorOfFile("a.frag",
                        "#iChannel0 \"a.png\"\nuniform sampler2D u_tex0, u_buffer0;\nvoid main() {\n"
                        "#ifdef BUFFER_0\ngl_FragColor = vec4(0);\n#else\n"
                        "gl_FragColor = texture2D(u_tex0, vec2(.5));\n#endif\n}"),
            kGreen);
}

TEST_F(MixedSources, AUrlInASketchIsNoComment) {
  EXPECT_EQ(colorOfSketch("loadFont('https://example.invalid/f.otf');", "s.setUniform('u_time', 1);"),
            kGreen);
}

TEST_F(MixedSources, AUniformIsZeroUntilItsConditionHolds) {
  const std::string draw = "if (frameCount > 5) s.setUniform('u_time', 1);";
  EXPECT_EQ(colorOfSketch("", draw), kBlack);
  EXPECT_EQ(colorOfSketch("", draw, {.frame = 9}), kGreen);
}

TEST_F(MixedSources, UnityPropertiesMayFollowAnInclude) {
  EXPECT_EQ(colorOfFile("a.shader", R"(Shader "A" {
CGINCLUDE
#include "UnityCG.cginc"
ENDCG
Properties { _C ("C", Color) = (0, 1, 0, 1) }
SubShader { Pass {
CGPROGRAM
#pragma vertex vert_img
#pragma fragment frag
fixed4 _C;
fixed4 frag(v2f_img i) : SV_Target { return _C; }
ENDCG
} } })"),
            kGreen);
}

TEST_F(MixedSources, JsonMayComeFencedOrAfterAComment) {
  const std::string json = feedbackJson("o.g = 1.;", "o = texture(iChannel0, p);");
  EXPECT_EQ(colorOfFile("a.txt", "```json\n" + json + "\n```\n"), kGreen);
  EXPECT_EQ(colorOfFile("a.json", "// Saved today.\n" + json), kGreen);
}

}  // namespace
}  // namespace mainimage::test
