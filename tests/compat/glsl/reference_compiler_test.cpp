#include "compat/glsl/reference_compiler.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "compat/list_shaders.h"
#include "compat/open_source.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

Diagnostics refusalsOf(const Shader& shader) {
  Diagnostics refusals;
  for (const Pass& pass : shader.passes)
    std::ranges::copy(compileAsWritten(shader, pass), std::back_inserter(refusals));
  return refusals;
}

/// Returns 0 if the host accepts the code.
int refusedLine(const std::string& dialect, const std::string& code) {
  const Diagnostics refusals =
      refusalsOf(importBytes(code, {.name = "port.frag", .dialect = dialect}).pick());
  return refusals.empty() ? 0 : refusals.front().location.line;
}

TEST(CompileAsWritten, RefusesWhatOnlyOurRewritesAllow) {
  const std::string main = "\nvoid main() { o = vec4(1); }";
  EXPECT_EQ(refusedLine("glsl", "#version 450\nout vec4 o;\nfloat buffer;" + main), 3);
  EXPECT_EQ(refusedLine("glsl", "#version 330\nout vec4 o;\nfloat buffer;" + main), 0);
  EXPECT_EQ(refusedLine("glsl", "#version 300 es\nout vec4 o;" + main), 2);
  EXPECT_EQ(refusedLine("glsl",
                        "#version 300 es\nprecision highp float; out vec4 o;\n"
                        "uniform float u_time;\nfloat t = u_time;" +
                            main),
            4);
  EXPECT_EQ(refusedLine("glsl", "#version 330\nout vec4 o;\nfloat f() { return iTime; }" + main), 3);
  EXPECT_EQ(refusedLine("p5", "varying vec2 vTexCoord;\nvoid main() { gl_FragColor = vTexCoord.xyxy; }"), 1);
  EXPECT_EQ(refusedLine("sandbox",
                        "precision highp float; uniform float time;\nvoid main() {\n"
                        "for (float i = 0.; i < time; i++) gl_FragColor += .1; }"),
            3);
}

TEST(CompileAsWritten, AcceptsWhatTheHostAccepts) {
  EXPECT_EQ(refusedLine("glsl", "uniform float u_time;\nvoid main() { gl_FragColor = vec4(u_time * 2); }"),
            0);
  EXPECT_EQ(refusedLine("glsl", "out vec4 o;\nvoid main() { o = vec4(round(.5)); }"), 0);
  EXPECT_EQ(refusedLine("glsl",
                        "\n#version 300 es\nprecision highp float; out vec4 o;\n"
                        "const mat2 m = transpose(mat2(1));\nvoid main() { o = vec4(m); }"),
            0);
  EXPECT_EQ(refusedLine("sandbox",
                        "precision highp float; uniform float time; uniform sampler2D old;\n"
                        "float t = time;\n#define A \\\n 1.\n"
                        "void main() { gl_FragColor = texture2D(old, vec2(t, A)); }"),
            0);
  EXPECT_EQ(refusedLine("wgld",
                        "precision highp float;\nvoid main() { float filter = 0.;\n"
                        "for (int i = 0; i < 3; ++i) gl_FragColor += filter++; }"),
            0);
  EXPECT_EQ(refusedLine("twigl", "o.rgb = hsv(t, snoise2D(FC.xy / r), PI) + texture(b, m).rgb;"), 0);
  EXPECT_EQ(refusedLine("twigl", "gl_FragColor = texture2D(b, FC.xy / r) + fwidth(t);"), 0);
}

TEST(CompileAsWritten, AcceptsEverySample) {
  for (const auto& file : listShaderFiles(projectFile("samples/dialects"))) {
    for (const Diagnostic& refusal : refusalsOf(openSource(file.string()).pick()))
      ADD_FAILURE() << file << describe(refusal);
  }
}

TEST(CompileAsWritten, NamesTheLineOfAnIncludedFileOrOfTheVertexShader) {
  const TempFolder folder;
  folder.write("lib.glsl", "\nfloat packed;\n");
  const Diagnostics included = refusalsOf(
      openSource(folder.write("a.frag",
                              "#version 120\n#include \"lib.glsl\"\nvoid main() { gl_FragColor = vec4(1); }"))
          .pick());
  ASSERT_FALSE(included.empty());
  EXPECT_THAT(describe(included[0]), testing::HasSubstr("lib.glsl line 2"));

  folder.write("b.vert",
               "#version 330\nin vec4 position; out vec2 uv;\nfloat filter;\n"
               "void main() { gl_Position = position; uv = position.xy; }");
  const Diagnostics vertex = refusalsOf(
      openSource(
          folder.write("b.frag", "#version 330\nin vec2 uv; out vec4 o;\nvoid main() { o = uv.xyxy; }"))
          .pick());
  ASSERT_FALSE(vertex.empty());
  EXPECT_THAT(describe(vertex[0]), testing::HasSubstr("b.vert line 3"));
}

}  // namespace
}  // namespace mainimage::test
