// Reads Godot's canvas_item shaders, as Godot draws them on a white ColorRect that fills an empty scene.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/desktop_functions.h"
#include "compat/formats/common/hosted_shader.h"

namespace mainimage {
namespace {

// Godot 3 counts the screen's y upwards, and Godot 4 downwards. UV goes down in both.
constexpr const char* kGodotNames = R"(const float PI = 3.14159265359, TAU = 6.28318530718, E = 2.71828182846;
uniform sampler2D TEXTURE;
uniform vec2 TEXTURE_PIXEL_SIZE;
float TIME = mod(iTime, 3600.);
vec2 SCREEN_PIXEL_SIZE = 1. / iResolution.xy;
vec2 UV = vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y) / iResolution.xy;
vec4 FRAGCOORD = vec4(gl_FragCoord.x, {}gl_FragCoord.y, 0, 1);
vec2 SCREEN_UV = FRAGCOORD.xy / iResolution.xy;
vec4 COLOR = vec4(1);
)";

// The background is Godot's default clear colour.
constexpr const char* kGodotMain = R"(void main() {{
    fragment();
    vec4 color = clamp(COLOR, 0., 1.);
    gl_FragColor = vec4({}, 1);
}})";

struct GodotBlend {
  std::string_view mode;
  std::string_view glsl;
};

constexpr auto kGodotBlends =
    std::to_array<GodotBlend>({{"blend_add", ".3 + color.rgb * color.a"},
                               {"blend_sub", ".3 - color.rgb * color.a"},
                               {"blend_mul", ".3 * color.rgb"},
                               {"blend_premul_alpha", "color.rgb + .3 * (1. - color.a)"},
                               {"blend_disabled", "color.rgb"}});

/// Blanks what is not GLSL, and keeps every line and column.
Code withoutGodotSyntax(Code code) {
  static const Pattern syntax(
      R"(\b((?:shader_type|render_mode|group_uniforms)\b[^;]*;)|(?:\b(global|instance)\s+)?\buniform\s[^;:=]*(:[^;=]*)?)");
  for (CodePiece& piece : code) {
    const std::string bare = withoutComments(piece.text);
    for (const Match& match : syntax.findAll(bare)) {
      for (const std::string_view part : {match[1], match[2], match[3]}) {
        if (part.empty()) continue;
        const auto start = piece.text.begin() + (part.data() - bare.data());
        std::replace_if(
            start, start + std::ssize(part), [](char c) { return c != '\n' && c != '\r'; }, ' ');
      }
    }
  }
  return code;
}

void applyHints(Shader& shader, std::string_view code) {
  static const Pattern hinted(R"(\buniform\s+(?:\w+p\s+)?(\w+)\s+(\w+)\s*:([^;=]*))");
  static const Pattern range(R"(hint_range\s*\(([^,)]*),([^,)]*),?([^,)]*))");
  for (const Match& match : hinted.findAll(code)) {
    const std::string name(match[2]);
    const auto has = [&](std::string_view hint) { return match[3].find(hint) != std::string_view::npos; };
    if (match[1] != "sampler2D") {
      UniformHint& hint = shader.uniforms[name].hint;
      hint.isColor = has("color");
      if (const std::optional<Match> limits = range.find(match[3])) {
        hint.lowest = leadingNumber((*limits)[1]);
        hint.highest = leadingNumber((*limits)[2]);
        hint.step = leadingNumber((*limits)[3]);
      }
    } else if (const std::optional<int> index = claimChannel(shader, name)) {
      shader.passes.front().channels[*index].sampler = {has("mipmap")           ? Filter::Mipmap
                                                        : has("filter_nearest") ? Filter::Nearest
                                                                                : Filter::Linear,
                                                        has("repeat_enable") ? Wrap::Repeat : Wrap::Clamp};
    }
  }
}

/// A uniform with a hint has a binding already, so bindRemainingUniforms() would not give it its default.
void applyDefaults(Shader& shader) try {
  for (const DeclaredUniform& uniform : translate(shader, shader.passes.front()).uniforms) {
    if (uniform.components > 0) shader.uniforms[uniform.name].constant = uniform.initial;
  }
} catch (const ShaderError&) {  // Translating the shader reports it again.
}

Shader readGodot(const ProgramSource& source, const Origin& origin) {
  static const Pattern vertexFunction(R"(\bvoid\s+vertex\s*\(\s*\)\s*\{\s*[^}\s])");
  static const Pattern ofGodot3(R"(\bhint_(color|albedo|black|white)\b)");
  const std::string code = withoutComments(textOf(source.fragment));
  const bool isGodot3 = ofGodot3.isIn(code);
  const auto* blend = std::ranges::find_if(
      kGodotBlends, [&](const GodotBlend& each) { return countWord(code, each.mode) > 0; });
  Code fragment = withoutGodotSyntax(source.fragment);
  fragment.push_back(
      {"", fmt::format(kGodotMain,
                       blend == kGodotBlends.end() ? "mix(vec3(.3), color.rgb, color.a)" : blend->glsl)});
  std::string prelude =
      fmt::format(kGodotNames, isGodot3 ? "" : "iResolution.y - ") + desktopFunctionsFor(code);
  if (!isGodot3 && countWord(code, "dFdy") > 0) prelude += "#define dFdy(value) (-dFdy(value))\n";
  Shader shader = hostedShader({.fragment = fragment}, origin, {.prelude = prelude, .imageSampler = {}});
  if (countWord(code, "TEXTURE") + countWord(code, "TEXTURE_PIXEL_SIZE") > 0) {
    shader.uniforms["TEXTURE"] = {UniformSemantic::ChannelSampler, 0};
    shader.uniforms["TEXTURE_PIXEL_SIZE"] =
        bindingOf({1 / Formula(channelWidth(0)), 1 / Formula(channelHeight(0))});
  }
  applyHints(shader, code);
  applyDefaults(shader);
  if (const std::optional<Match> vertex = vertexFunction.find(code)) {
    shader.faults = {{.id = "unsupported",
                      .message = "Godot's vertex() function is not supported.",
                      .location = locateOffset(source.fragment, vertex->start)}};
  }
  return shader;
}

Guess detectGodot(const Clues& clues) {
  if (countWord(clues.code, "shader_type") == 0 || countWord(clues.code, "canvas_item") == 0) return {};
  return {Guess::Certain, "it is a canvas_item shader"};
}

}  // namespace

extern const Format kGodotFormat = {
    .name = "godot",
    .traits = {.glsl = HostTraits::Glsl::EsOrDesktop, .declaresUniforms = true},
    .detect = detectGodot,
    .read = readGodot};

}  // namespace mainimage
