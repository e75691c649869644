#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/formats/formats.h"
#include "compat/open_source.h"
#include "runtime/inspect/unfed_inputs.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

/// Returns the message that names the shader's host, or "".
std::string hostMessageOf(const Shader& shader) {
  for (const Diagnostics* list : {&shader.faults, &shader.notes}) {
    for (const Diagnostic& each : *list) {
      if (each.id == "other-host") return each.message;
    }
  }
  return "";
}

TEST(OtherHosts, AreNamed) {
  for (const auto& [host, code] : std::initializer_list<std::pair<const char*, std::string>>{
           {"Godot", "shader_type spatial;\nvoid fragment() { ALBEDO = vec3(1); }"},
           {"Godot", "shader_type canvas_item;\nvoid fragment() { COLOR = texture(TEXTURE, UV); }"},
           {"Godot", "shader_type canvas_item;\nvoid vertex() { UV *= 2.; }\nvoid fragment() {}"},
           {"Ghostty", mainImageOf("o = iCurrentCursorColor * (iTime - iTimeCursorChange);")},
           {"bufferA.glsl", "// Set iChannel0 to Buffer A.\n" + mainImageOf("o = texture(iChannel0, p);")},
           {"mpv", "//!HOOK MAIN\n//!BIND HOOKED\nvec4 hook() { return HOOKED_tex(HOOKED_pos); }"},
           {"RetroArch",
            "#version 450\n#pragma stage vertex\nvoid main() { gl_Position = vec4(0); }\n#pragma stage "
            "fragment\nuniform sampler2D Source; out vec4 c;\nvoid main() { c = texture(Source, vec2(0)); }"},
           {"ReShade", "#include \"ReShade.fxh\"\nfloat4 ps() : SV_Target { return 1; }"},
           {"OBS",
            "float4 mainImage(VertData v_in) : TARGET { return image.Sample(textureSampler, v_in.uv); }"},
           {"TouchDesigner",
            "out vec4 c;\nvoid main() { c = TDOutputSwizzle(texture(sTD2DInputs[0], vUV.st)); }"},
           {"Synesthesia", "vec4 renderMain() { return vec4(_uv, syn_BassLevel, 1); }"},
           {"KodeLife",
            "#version 150\nuniform vec3 spectrum; uniform sampler2D prevFrame; out vec4 c;\nvoid main() { c "
            "= spectrum.xyzz; }"},
           {"Android", "uniform int pointerCount;\nvoid main() { gl_FragColor = vec4(pointerCount); }"},
           {"Processing",
            "#define PROCESSING_COLOR_SHADER\nuniform float depth;\nvoid main() { gl_FragColor = "
            "vec4(depth); }"},
           {"Hydra", "osc(10, 0.1).rotate(1).out()"},
           {"WGSL", "@fragment\nfn main(@builtin(position) p: vec4f) -> @location(0) vec4f { return p; }"},
           {"Metal", "#include <metal_stdlib>\nusing namespace metal;\nfragment float4 f() { return 1; }"},
           {"Direct3D", "cbuffer constants { float fGlobalTime; }\nfloat4 main() : SV_TARGET { return 1; }"}})
    EXPECT_THAT(hostMessageOf(openText(code, "text").pick()), HasSubstr(host)) << code;
}

TEST(OtherHosts, AreNotNamedIfTheShaderNeedsNothingOfThem) {
  EXPECT_EQ(
      hostMessageOf(openText("// No iCurrentCursor here.\n" + mainImageOf("o = vec4(1);"), "text").pick()),
      "");
}

TEST(OtherHosts, IncludeTheSettingsOfVsCode) {
  const TempFolder folder;
  folder.write(".vscode/settings.json", R"({"shader-toy.textures": {"0": "./a.png"}})");
  EXPECT_THAT(
      hostMessageOf(openSource(folder.write("a.glsl", mainImageOf("o = texture(iChannel0, p);"))).pick()),
      HasSubstr("settings.json"));
}

class MixedHosts : public DrawingTest {
 protected:
  /// Expects green from the code, and from its ports.
  void expectGreen(const std::string& code) const {
    const Shader shader = openText(code, "text").pick();
    EXPECT_EQ(colorOf(shader, input), kGreen) << code;
    EXPECT_THAT(findUnfedInputs(*compile(shader)), testing::IsEmpty()) << code;
    for (const char* target : {"shadertoy", "glsl"}) {
      const TempFolder folder;
      const Port port = findFormat(target)->writer.write(shader, {}, {});
      for (const auto& [name, text] : port.files) folder.write(name, text);
      EXPECT_EQ(colorOf(openSource(folder / port.entry).pick(), input), kGreen) << target << '\n' << code;
    }
  }

  static std::string mainWith(const std::string& declarations, const std::string& condition) {
    return fmt::format("{}\nout vec4 c;\nvoid main() {{ c = {} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}",
                       declarations, condition);
  }

  FrameInput input{.frame = 9, .seconds = 2, .mouse = {.iMouse = {1, 3, 1, 3}, .hover = {1, 3}}};
};
INSTANTIATE_TEST_SUITE_P(, MixedHosts, testing::Values(Driver{"Es", gl::ApiChoice::Es, Stage::Fragment}));

TEST_P(MixedHosts, WellKnownUniformsAreFedInAnyMixture) {
  expectGreen("uniform float uTime; uniform vec2 u_resolution, mouse;\n#define iTime uTime\n" +
              greenIf("iTime == 2. && u_resolution == iResolution.xy && mouse.y == .75"));
  expectGreen(mainWith(
      "precision mediump float; uniform vec2 resolution, mouse, u_mouse, touch; uniform float u_time;",
      "u_time == iTime && resolution.x == 4. && mouse.y == .75 && u_mouse == touch && touch.y == 3."));
  expectGreen(
      mainWith("#version 330\nuniform float Time; uniform ivec2 screenSize; uniform int u_FrameCount;",
               "Time == 2 && screenSize.x == 4 && u_FrameCount == 9"));
}

TEST_P(MixedHosts, AShadertoyDownloadKeepsItsOwnUniformsAtZero) {
  const Port json = findFormat("shadertoy")
                        ->writer.write(snippetOf("uniform float time;\n" + greenIf("time == 0.")), {}, {});
  const Shader download = importBytes(json.files.at(json.entry), {}).pick();
  EXPECT_EQ(colorOf(download, input), kGreen);
  const TempFolder folder;
  for (const auto& [name, text] : findFormat("folder")->writer.write(download, {}, {}).files)
    folder.write(name, text);
  EXPECT_EQ(colorOf(openSource(folder.path().string()).pick(), input), kGreen);
}

TEST_P(MixedHosts, BlocksAndRedeclarationsWork) {
  expectGreen(mainWith(
      "#version 450\nlayout(push_constant) uniform Push { layout(offset = 0) float time; vec3 iResolution; "
      "mat4 qt_Matrix; float qt_Opacity, unused; } pc;",
      "pc.time == 2 && pc.iResolution.y == 4 && pc.qt_Matrix[1].y * pc.qt_Opacity == 1"));
  expectGreen(
      mainWith("#version 150\nin Data { vec4 v_position; flat vec3 v_normal; vec2 v_texcoord; } data;",
               "data.v_texcoord == vec2(.125) && data.v_position.x == -.75 && data.v_normal.z == 1"));
  expectGreen("layout(std140) uniform Globals { float iTime; vec2 u_resolution; };\n" +
              greenIf("iTime == 2. && u_resolution.x == 4."));
  expectGreen(mainWith("#version 330\nin Data { vec2 uv; };", "uv == vec2(.125)"));
  expectGreen(mainWith("#version 330\nlayout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;",
                       "gl_FragCoord.xy == vec2(0, 3)"));
  expectGreen("struct S { mat2 m; int n[2]; };\nconst S s = {{{1., 2.}, vec2(3)}, {4, 5,}};\n" +
              greenIf("s.m[0].y == 2. && s.n[1] == 5 && v[1].x == p.x", "vec2 v[] = {vec2(0), {p.x, 1.}};"));
}

TEST_P(MixedHosts, GodotDrawsACanvasItemOverItsClearColour) {
  expectGreen(
      "shader_type canvas_item;\nrender_mode unshaded;\ngroup_uniforms Look;\nuniform vec4 tint : "
      "source_color = vec4(0, 1, 0, 1);\n"
      "instance uniform float gain : hint_range(0, 4, .5) = 2;\nuniform float rest;\nvoid vertex() {\n}\n"
      "void fragment() { COLOR *= UV == vec2(.125, .875) && FRAGCOORD.y == 3.5 && TIME == gain + rest ? tint "
      ": vec4(1); }");
  const Shader shader = openText(
                            "shader_type canvas_item;\nuniform float a : hint_range(-1, 3) = .5;\nvoid "
                            "fragment() { COLOR = vec4(.9, .1, .5, a); }",
                            "text")
                            .pick();
  EXPECT_EQ(colorOf(shader), (Rgba{153, 51, 102, 255}));
  EXPECT_EQ(shader.uniforms.at("a").hint.lowest, -1);
}

TEST_P(MixedHosts, AnUnsetMemberOfABlockIsNamed) {
  const Shader shader =
      openText(mainWith("#version 450\nuniform B { float time, gain; } b;", "b.time > b.gain"), "text")
          .pick();
  const Diagnostics warnings = findUnfedInputs(*compile(shader));
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].message, HasSubstr("b.gain"));
}

}  // namespace
}  // namespace mainimage::test
