#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/formats/common/channels.h"
#include "compat/formats/common/uniform_file.h"
#include "compat/open_source.h"
#include "compat/paste/import_code.h"
#include "runtime/inspect/unfed_inputs.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

constexpr Rgba kBlue = {0, 0, 255, 255};

Shader imported(const std::string& text, const std::string& dialect = "") {
  return importCode(text, {.name = "test", .dialect = dialect}).pick();
}

/// A main() that is green where the condition holds.
std::string mainIf(const std::string& declarations, const std::string& condition) {
  return fmt::format("{}\nvoid main() {{ gl_FragColor = ({}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}",
                     declarations, condition);
}

std::string unityPass(const std::string& program, const std::string& properties = "",
                      const std::string& state = "") {
  return fmt::format(
      "Shader \"T\" {{\nProperties {{ {} }}\nSubShader {{ Pass {{ {}\nCGPROGRAM\n#pragma vertex vert_img\n"
      "#pragma fragment frag\n#include \"UnityCG.cginc\"\n{}\nENDCG\n}} }} }}",
      properties, state, program);
}

std::string unityIf(const std::string& condition, const std::string& declarations = "",
                    const std::string& properties = "") {
  return unityPass(fmt::format("{}\nfixed4 frag(v2f_img i) : SV_Target {{ return ({}) ? fixed4(0, 1, 0, 1) : "
                               "fixed4(1, 0, 0, 1); }}",
                               declarations, condition),
                   properties);
}

Diagnostic faultOf(const Shader& shader) {
  try {
    (void)translate(shader, shader.passes.front());
  } catch (const ShaderError& error) {
    return error.diagnostics().front();
  }
  return {};
}

class Dialects : public DrawingTest {
 protected:
  /// On an image of 4 by 4.
  FrameInput input{.frame = 9, .seconds = 2, .mouse = {.hover = {1, 3}}};
};
FOR_EVERY_DRIVER(Dialects);

TEST_P(Dialects, PlainGlslWritesAnyOutputInAnyVersion) {
  for (const char* code :
       {"precision mediump float; void main() { gl_FragColor = vec4(0, 1, 0, 1); }",
        "void main() { gl_FragData[0] = vec4(0, 1, 0, 1); }",
        "#version 300 es\nprecision highp float; out vec4 c; void main(void) { c.g = 1.; }",
        "#version 330 core\nlayout(location = 1) out vec4 b; layout(location = 0) out vec3 a;\n"
        "uniform float g = 1.; void main() { b = vec4(1); a = vec3(0, g, 0); }",
        "#version 450\n#ifdef GL_ES\n#error\n#endif\nlayout(std140, binding = 0) uniform B { vec2 "
        "u_resolution; float z; };\n"
        "layout(location = 0) smooth in vec2 uv; out vec4 c; void main() { c = vec4(z, fma(uv.x, "
        "u_resolution.x, .5), 0, 1); }"}) {
    const Shader shader = imported(code);
    EXPECT_EQ(shader.dialect, "glsl") << code;
    EXPECT_EQ(colorOf(shader), kGreen) << code;
  }
}

TEST_P(Dialects, EachHasItsOwnUnits) {
  const std::string shared = "uniform float time; uniform vec2 mouse, resolution;";
  const auto expectGreen = [&](const std::string& dialect, const std::string& code) {
    const Shader shader = imported(code);
    EXPECT_EQ(shader.dialect, dialect) << code;
    EXPECT_EQ(colorOf(shader, input), kGreen) << code;
  };
  expectGreen("glsl", mainIf("uniform float u_time; uniform vec2 u_mouse, u_resolution;",
                             "u_time == 2. && u_mouse == vec2(1, 3) && u_resolution == vec2(4)"));
  expectGreen("wgld", mainIf("precision mediump float;" + shared,
                             "time == 2. && (1. - mouse.y) == .75 && resolution.x == 4."));
  expectGreen("sandbox", mainIf("precision mediump float;" + shared, "mouse == vec2(.25, .75)"));
  expectGreen("sandbox",
              mainIf("#ifdef GL_ES\nprecision mediump float;\n#endif\n" + shared, "mouse == vec2(.25, .75)"));
  expectGreen("twigl", mainIf("precision highp float; uniform float frame;" + shared,
                              "mouse.y == .75 && frame == 10."));
  expectGreen("twigl", mainIf("uniform vec2 r; uniform vec2 m; uniform float t;",
                              "t == 2. && m.y == .75 && r.x == 4."));
  expectGreen("twigl", mainIf("", "2. * t == r.x && f == 10."));
  expectGreen("twigl", "o.g = FC.x + m.x * t;");
  expectGreen("twigl",
              "o.rgb += hsv(1. / 3., 1., (rotate2D(PI / 2.) * vec2(1, 0)).y) * (rotate3D(PI2 / 4., vec3(0, "
              "0, 2)) * vec3(1, 0, 0)).y;");
  expectGreen("p5", mainIf("varying vec2 vTexCoord;", "vTexCoord == vec2(.125)"));
  EXPECT_EQ(colorOf(imported(mainIf(shared, "mouse == vec2(.25)"), "wgld"), input), kGreen);
  EXPECT_EQ(colorOf(imported(mainIf(shared, "mouse == vec2(.5)"), "wgld")), kGreen)
      << "before the pointer moves";
}

TEST_P(Dialects, SandboxHasASurfaceOneUnitHigh) {
  Renderer renderer =
      rendererOf(imported(mainIf("uniform vec2 surfaceSize; varying vec2 surfacePosition;",
                                 "surfaceSize == vec2(2, 1) && surfacePosition == vec2(-.875, -.375)")),
                 {8, 4});
  renderer.draw({});
  EXPECT_EQ(pixelOf(imageOf(renderer)), kGreen);
}

TEST_P(Dialects, BackbuffersHoldTheLastFrameInEightBits) {
  const auto afterThreeFrames = [&](const std::string& code) {
    Renderer renderer = rendererOf(imported(code));
    for (int frame = 0; frame < 3; ++frame) renderer.draw({.frame = frame});
    return pixelOf(imageOf(renderer));
  };
  EXPECT_EQ(afterThreeFrames("uniform sampler2D backbuffer;\nvoid main() { gl_FragColor = "
                             "texture2D(backbuffer, vec2(.5)) + vec4(10., .4, 200., 0) / 255.; }"),
            (Rgba{30, 0, 255, 255}));
  EXPECT_EQ(
      afterThreeFrames("o0 = texture(b1, FC.xy / r) + .2; o1 = texture(b0, FC.xy / r) * vec4(1, 2, 0, 0);"),
      (Rgba{102, 153, 51, 255}));
  EXPECT_EQ(
      afterThreeFrames("uniform sampler2D u_buffer0;\nvoid main() {\n#ifdef BUFFER_0\ngl_FragColor = "
                       "texture2D(u_buffer0, vec2(.5)) + .2;\n"
                       "#else\ngl_FragColor = texture2D(u_buffer0, vec2(.5)) * vec4(1, 0, 0, 0);\n#endif\n}"),
      (Rgba{153, 0, 0, 255}));
}

TEST_P(Dialects, ImagesAreOrientedAsInEachHost) {
  const TempFolder folder;
  const std::string image = folder.write("a.png", pngOf({1, 2}, {kRed, kBlue}));
  const std::string show =
      "void main() { gl_FragColor = texture2D(u_tex0, vec2(.5, .25)) * u_tex0Resolution.x; }";
  const std::string head = "uniform vec2 u_tex0Resolution;\nuniform sampler2D u_tex0;";
  for (const char* comment : {" // a.png\n", " // a.png\r"})
    EXPECT_EQ(colorOf(importCode((head + comment).append(show), {"a.frag", folder.path()}).pick()), kBlue);
  Shader p5 = imported(head + show, "p5");
  bindChannelOption(p5, 0, image);
  EXPECT_EQ(colorOf(p5), kRed);
}

TEST_P(Dialects, SketchFolderRunsItsVertexShaderAndLoadsItsImage) {
  const TempFolder folder;
  folder.write("assets/a.png", pngOf({1, 2}, {kRed, kBlue}));
  folder.write("s.vert",
               "attribute vec3 aPosition; varying vec2 at; float f() { return 1.; }\n"
               "void main() { at = vec2(0, f() - aPosition.y); gl_Position = vec4(aPosition.x - 1., 2. * "
               "aPosition.y - 1., 0, 1); }");
  folder.write("s.frag",
               "varying vec2 at; uniform sampler2D pic; uniform float h; float f() { return h - 1.; }\n"
               "void main() { gl_FragColor = texture2D(pic, at) * f(); }");
  folder.write("sketch.js",
               "function preload() { s = loadShader('s.vert', 's.frag'); img = loadImage('assets/a.png') }\n"
               "function setup() { createCanvas(9, 9, WEBGL) }\n"
               "function draw() { shader(s); s.setUniform('pic', img); s.setUniform('h', img.height); "
               "rect(0, 0, 9, 9) }");
  for (const std::string& source : {folder.path().string(), folder / "sketch.js", folder / "s.frag"}) {
    Renderer renderer = rendererOf(openSource(source).pick());
    renderer.draw({});
    const Image image = imageOf(renderer);
    EXPECT_EQ(pixelOf(image, 0, 0), kBlue) << source;
    EXPECT_EQ(pixelOf(image, 1, 3), kRed) << source;
    EXPECT_EQ(pixelOf(image, 2, 0), kBlack) << "the quad covers only the left half";
  }
}

TEST_P(Dialects, UnityHasItsTimeScreenAndProperties) {
  const std::string code = unityIf(
      "all(_Time == float4(.1, 2, 4, 6)) && abs(_SinTime.y - sin(.5)) + abs(_CosTime.w - cos(2.)) < 1e-3 && "
      "all(_ScreenParams == float4(4, 4, 1.25, 1.25)) && distance(i.uv, .125) < 1e-5 && _N == -3 && _C.g == "
      ".5 && "
      "tex2D(_A, TRANSFORM_TEX(i.uv, _A)).r == 1 && tex2D(_B, i.uv).r == 0 && _A_ST.x == 1 && _A_TexelSize.z "
      "== 4 && "
      "fmod(_N, 2) == -1 && int(_N) % 2 == -1 && mul(float2x2(1, _N, 0, 1), float2(0, 1)).x == -3",
      "half _N; fixed4 _C; sampler2D _A, _B; float4 _A_ST, _A_TexelSize;",
      R"([Toggle] _N ("n", Range(-5, 5)) = -3 _C ("c", Color) = (1, .5, 0, 1) _A ("a", 2D) = "white" {} _B ("b", 2D) = "black" {})");
  const Shader shader = imported(code);
  EXPECT_EQ(colorOf(shader, input), kGreen);
  EXPECT_EQ(shader.uniforms.at("_N").hint.lowest, -5);
  EXPECT_TRUE(shader.uniforms.at("_C").hint.isColor);
}

TEST_P(Dialects, UnityPlaysUrpWithLocalIncludes) {
  const TempFolder folder;
  folder.write("lib/a.hlsl", "#include \"b.hlsl\"\n");
  folder.write("lib/b.hlsl", "half4 green(float v) { return half4(0, v, 0, 1); }\n");
  const std::string file = folder.write(
      "a.shader", R"(Shader "U" { Properties { _BaseMap ("m", 2D) = "white" {} _V ("v", Float) = 1 }
    SubShader { HLSLINCLUDE
      #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
      #include "lib/a.hlsl"
    ENDHLSL
    Pass { HLSLPROGRAM
      #pragma vertex vert
      #pragma fragment frag
      TEXTURE2D(_BaseMap); SAMPLER(sampler_BaseMap);
      CBUFFER_START(UnityPerMaterial) float _V; CBUFFER_END
      struct V { float4 p : SV_POSITION; float2 other : TEXCOORD1; float4 uv : TEXCOORD0; };
      V vert(float4 p : POSITION, float2 uv : TEXCOORD0) { V o; o.p = TransformObjectToHClip(p.xyz); o.uv = uv.xyxy; o.other = 0; return o; }
      half4 frag(float2 uv : TEXCOORD0) : SV_Target { return green(_V * uv.x * 8) * SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, uv); }
    ENDHLSL } } })");
  const Shader shader = openSource(file).pick();
  EXPECT_EQ(colorOf(shader), kGreen);
  EXPECT_EQ(shader.files.size(), 3);
}

TEST_P(Dialects, UnitySwitchesKeywordsAndPassesTextures) {
  const std::string declarations =
      "#pragma multi_compile A B\n#pragma shader_feature _T_ON\n#pragma shader_feature OFF\n"
      "#if !A || B || !_T_ON || OFF\n#error\n#endif\n"
      "sampler2D _M; float redOf(sampler2D t, float2 p) { return tex2D(t, p).r; }";
  EXPECT_EQ(colorOf(imported(unityIf("redOf(_M, i.uv) == 1", declarations,
                                     R"([Toggle] _T ("t", Float) = 1 _M ("m", 2D) = "red" {})"))),
            kGreen);
}

TEST_P(Dialects, UnityFollowsTheRulesOfHlsl) {
  const std::string declarations =
      "static const float kRest = fmod(-7, 4); float sum(float a, half b, float2 c) { return a + b + c.y; }\n"
      "float sum(float a) { return a; } float corner(float3x3 m) { return m[2][2]; }\n"
      "void set(out float a, int n) { a = n; } float inner(float x) { float y; set(y, float2(x, 0)); return "
      "y; }";
  EXPECT_EQ(
      colorOf(imported(unityIf(
          "kRest == -3 && all(fmod(float2(-1.5, 1.5), -1) == float2(-.5, .5)) && -1.5 % 1 == -.5 && -3 % 2 "
          "== -1 && "
          "sum(float3(1, 9, 9), inner(float2(2, 9)), float4(9, 3, 9, 9)) == 6 && Linear01Depth(1) == 1 && "
          "sum(float2(4, 9)) == 4 && corner(UNITY_MATRIX_M) == 1 && round(2.5) == 2 && "
          "abs(LinearEyeDepth(0) - .5) + abs(DecodeFloatRGBA(EncodeFloatRGBA(.3)) - .3) < 1e-4",
          declarations))),
      kGreen);
}

TEST_P(Dialects, UnityBlendsOverBlack) {
  EXPECT_EQ(colorOf(imported(unityPass("float4 frag(v2f_img i) : COLOR { return float4(1, 0, 0, .2); }", "",
                                       "Blend SrcAlpha OneMinusSrcAlpha"))),
            (Rgba{51, 0, 0, 255}));
}

TEST_P(Dialects, UniformFilesFeedArraysFrameByFrame) {
  Shader shader =
      imported("uniform vec2 a[2]; uniform float b;\nvoid main() { gl_FragColor = vec4(a[1], b, 1); }");
  applyUniformFile(shader, R"({"version": 1, "loop": true, "uniforms": {"b": 1},
                               "frames": [{"a": [[0, 0], [1, 0]]}, {}, {"a": [0, 0, 0, 1], "b": 0}]})");
  EXPECT_EQ(colorOf(shader, {.frame = 1}), (Rgba{255, 0, 255, 255}));
  EXPECT_EQ(colorOf(shader, {.frame = 2}), kGreen);
  EXPECT_EQ(colorOf(shader, {.frame = 3}), (Rgba{255, 0, 255, 255}));
}

TEST_P(Dialects, SamplesPlayInTheirDialects) {
  for (const auto& [name, dialect] : {std::pair("aurora.frag", "glsl"),
                                      {"moire.wgld.frag", "wgld"},
                                      {"comets.sandbox.frag", "sandbox"},
                                      {"silk.twigl.glsl", "twigl"},
                                      {"tiles.shader", "unity"},
                                      {"ripples.gdshader", "godot"},
                                      {"pulse.bonzomatic.glsl", "bonzomatic"},
                                      {"orbits", "p5"},
                                      {"lantern.p5.js", "p5"}}) {
    const Shader shader = openSource(projectFile(std::string("samples/dialects/") + name)).pick();
    EXPECT_EQ(shader.dialect, dialect);
    Renderer renderer = rendererOf(shader, {16, 16});
    EXPECT_THAT(findUnfedInputs(renderer.shader()), testing::IsEmpty()) << name;
    renderer.draw(input);
    const Image image = imageOf(renderer);
    EXPECT_NE(pixelOf(image, 3, 5), pixelOf(image, 8, 8)) << name;
  }
}

TEST(DialectChoice, ShadertoyCodeStaysShadertoy) {
  for (const std::string& code :
       {mainImageOf("o = vec4(1);"),
        mainImageOf("o = vec4(1);") + "\n#ifndef HW_PERFORMANCE\nvoid main() {}\n#endif",
        std::string("void main(void) { gl_FragColor = vec4(iGlobalTime); }")}) {
    const Shader shader = imported(code);
    EXPECT_EQ(shader.dialect, "shadertoy");
    EXPECT_TRUE(shader.notes.empty());
    EXPECT_EQ(translate(shader, shader.passes[0]).body,
              translate(snippetOf(code), snippetOf(code).passes[0]).body);
  }
  EXPECT_THROW((void)imported("void main() {}", "klingon"), InputError);
}

TEST(UnityRefusals, NameTheCauseAndItsLine) {
  EXPECT_EQ(
      faultOf(imported("Shader \"S\" { SubShader {\nCGPROGRAM\n#pragma surface surf Standard\nENDCG } }")).id,
      "unity-surface");
  const Diagnostic lit = faultOf(imported(unityIf("_LightColor0.r > 0")));
  EXPECT_EQ(lit.id, "unity-lit");
  EXPECT_EQ(lit.location.line, 9);
  const Diagnostic typo = faultOf(imported(unityIf("missing > 0")));
  EXPECT_THAT(typo.message, HasSubstr("missing"));
  EXPECT_THAT(faultOf(imported(unityIf("DecodeHDR(0, 0).r > 0"))).message, HasSubstr("UnityCG"));
  EXPECT_EQ(typo.location.line, 9);
  EXPECT_EQ(faultOf(imported(unityIf(std::string(5000, '(') + "1" + std::string(5000, ')')))).id,
            "too-large");
  std::string blocks;
  for (int i = 0; i < 300; ++i) blocks += "CGINCLUDE ENDCG\n";
  EXPECT_EQ(faultOf(imported(unityPass("", "", blocks))).id, "too-large");
}

TEST(OtherFiles, AreReadOnlyWithinTheFolder) {
  const TempFolder folder;
  folder.write("secret.frag", "void main() { gl_FragColor = vec4(1); }");
  EXPECT_EQ(
      faultOf(openSource(folder.write("in/a.shader", unityIf("true", "#include \"../secret.frag\""))).pick())
          .id,
      "include");
  EXPECT_EQ(faultOf(openSource(folder.write("in/sketch.js",
                                            "function preload() { loadShader('a.vert', '../secret.frag'); }"))
                        .pick())
                .id,
            "no-entry-point");
}

TEST(SketchFolders, DoNotHideOtherShaders) {
  EXPECT_GE(openSource(projectFile("samples/dialects")).entries.size(), 6);
}

TEST(UniformFile, RefusesWhatDoesNotFitAndListsWhatIsUnset) {
  Shader shader =
      imported("uniform vec2 a;\nuniform float b, unused;\nvoid main() { gl_FragColor = vec4(a, b, 1); }");
  for (const char* bad :
       {R"({"c": 1})", R"({"a": 1})", R"({"b": "x"})", R"({"version": 2, "uniforms": {}})", "[1]", "3"})
    EXPECT_THROW(applyUniformFile(shader, bad), InputError) << bad;
  applyUniformFile(shader, R"({"a": [1, 2]})");
  for (const DeclaredUniform& uniform : translate(shader, shader.passes[0]).uniforms)
    EXPECT_EQ(isUnset(shader, uniform, {}), uniform.name == "b") << uniform.name;
}

}  // namespace
}  // namespace mainimage::test
