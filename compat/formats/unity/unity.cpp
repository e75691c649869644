// Reads an unlit ShaderLab pass, and draws it on a quad that fills the image.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/channel_json.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/unity/hlsl.h"
#include "compat/formats/unity/shaderlab.h"
#include "compat/os/temporary_file.h"

namespace mainimage {
namespace {

constexpr const char* kTranslatedFile = "the GLSL made from it";

UniformTable unityUniforms() {
  const Formula t = Quantity::Seconds;
  const Formula delta = Quantity::SecondsSinceLastFrame;
  const Formula width = Quantity::Width;
  const Formula height = Quantity::Height;
  const Formula::Operation sine = {[](double x, double, double) { return std::sin(x); }, "sin({0})"};
  const Formula::Operation cosine = {[](double x, double, double) { return std::cos(x); }, "cos({0})"};
  const auto waves = [&](Formula::Operation wave) {
    return bindingOf({{wave, t / 8}, {wave, t / 4}, {wave, t / 2}, {wave, t}});
  };
  const UniformBinding screen = bindingOf({width, height, 1 + 1 / width, 1 + 1 / height});
  return {{"_Time", bindingOf({t / 20, t, 2 * t, 3 * t})},
          {"_SinTime", waves(sine)},
          {"_CosTime", waves(cosine)},
          {"_TimeParameters", bindingOf({t, {sine, t}, {cosine, t}, 0})},
          {"unity_DeltaTime", bindingOf({delta, 1 / delta, delta, 1 / delta})},
          {"_ScreenParams", screen},
          {"_ScaledScreenParams", screen}};
}

void refuseLighting(const Code& program) {
  static const Pattern lighting(
      R"(\b(_LightColor0|_WorldSpaceLightPos0|_MainLight(?:Position|Color)|Get(?:Main|Additional)Light|ShadeSH9|)"
      R"(SampleSH|UniversalFragment(?:PBR|BlinnPhong)|\w*(?:LIGHT|SHADOW)_ATTENUATION|(?:Unity)?(?:World|Obj)SpaceLightDir|)"
      R"(UNITY_LIGHTMODEL_AMBIENT|UNITY_BRDF_PBS)\b)");
  const std::string text = textOf(program);
  const std::optional<Match> use = lighting.find(text);
  if (!use) return;
  throw ShaderError(
      {{.id = "unity-lit",
        .message = fmt::format(
            "This is a lit shader: {} needs Unity's lights and a scene. Only unlit passes can be played.",
            (*use)[1]),
        .location = locateOffset(program, use->start)}});
}

/// Returns one of Unity's default textures, which have 4 by 4 equal pixels, as a TGA file.
std::string plainTexture(const std::string& name) {
  constexpr int kSide = 4;
  const std::string_view pixel = name == "white"   ? std::string_view("\xFF\xFF\xFF\xFF")
                                 : name == "black" ? std::string_view("\0\0\0\0", 4)
                                 : name == "bump"  ? std::string_view("\xFF\x7F\x7F\xFF")
                                 : name == "red"   ? std::string_view("\0\0\xFF\0", 4)
                                                   : std::string_view("\x7F\x7F\x7F\x7F");
  std::string file = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, kSide, 0, kSide, 0, 32, 8};
  for (int i = 0; i < kSide * kSide; ++i) file += pixel;
  return file;
}

void bindTexture(Shader& shader, const std::string& name, const std::string& plain) {
  const std::string path = fmt::format("unity/{}.tga", plain.empty() ? "gray" : plain);
  auto& channels = shader.passes.front().channels;
  const auto* like = std::ranges::find(channels, MediaName{path}, &Channel::media);
  int index = static_cast<int>(like - channels.begin());
  if (channels[kChannelCount - 1].kind != ChannelKind::Unbound && like != channels.end()) {
    // When Shadertoy's channels are in use, properties with the same default texture share a channel.
    shader.uniforms[name] = {UniformSemantic::ChannelSampler, index};
  } else {
    const std::optional<int> claimed = claimChannel(shader, name);
    if (!claimed) return;
    index = *claimed;
    channels[index].kind = ChannelKind::Texture;
    channels[index].media = {path};
    shader.embedded[path] = std::make_shared<const EmbeddedFile>(plainTexture(plain));
  }
  const Formula width = channelWidth(index);
  const Formula height = channelHeight(index);
  shader.uniforms[name + "_TexelSize"] = bindingOf({1 / width, 1 / height, width, height});
}

/// ShaderLab cannot refer to texture files, so a port describes its channels in `// @mainimage` comments.
void bindNotedChannels(Shader& shader, std::vector<unity::Property>& properties, const std::string& text) {
  static const Pattern note(R"(^[ \t]*// @mainimage (iChannel([0-3])) (\{.*\}))");
  for (const Match& match : note.findAll(text)) {
    shader.passes.front().channels[match[2][0] - '0'] =
        manifest::channelFromJson(parseJson(match[3]), std::string(match[1]));
    std::erase_if(properties, [&](const unity::Property& property) { return property.name == match[1]; });
  }
}

void bindProperties(Shader& shader, std::vector<unity::Property> properties, const std::string& lab,
                    const std::string& glsl) {
  static const Pattern sampler(R"(^uniform [\w ]*sampler2D (\w+);)");
  for (const Match& match : sampler.findAll(glsl)) {
    if (std::ranges::count(properties, match[1], &unity::Property::name) == 0)
      properties.push_back({.name = std::string(match[1]), .isTexture = true});
  }
  bindNotedChannels(shader, properties, lab);
  for (const unity::Property& property : properties) {
    shader.uniforms[property.isTexture ? property.name + "_ST" : property.name] =
        property.isTexture ? UniformBinding{.constant = {1, 1, 0, 0}} : property.binding;
    const bool isNeeded = glsl.find(fmt::format("sampler2D {};", property.name)) != std::string::npos ||
                          countWord(glsl, property.name + "_TexelSize") > 1;
    if (property.isTexture && isNeeded) bindTexture(shader, property.name, property.texture);
  }
}

/// Applies "Blend SrcAlpha ..." over a black background.
std::string withBlending(const std::string& fragment) {
  static const Pattern target(R"(\bout [\w ]*vec4 (\w+);)");
  const std::optional<Match> color = target.find(fragment);
  if (!color) return fragment;
  return fragment.substr(0, fragment.rfind('}')) +
         fmt::format("{0}.rgb = clamp({0}.rgb, 0., 1.) * clamp({0}.a, 0., 1.);\n}}\n", (*color)[1]);
}

Shader readLab(const ProgramSource& source, const Origin& origin, std::vector<std::filesystem::path>& files) {
  const unity::ShaderLab lab = unity::readShaderLab(source.fragment);
  const Code program = unity::resolveIncludes(lab.program, origin, files);
  refuseLighting(program);
  // Each stage is compiled in its own worker process, so the two run in parallel.
  auto pendingVertex =
      std::async(std::launch::async, unity::glslOfHlsl, program, lab.vertexFunction, StageKind::Vertex);
  const std::string fragment = unity::glslOfHlsl(program, lab.fragmentFunction, StageKind::Fragment);
  const std::string vertex = pendingVertex.get();
  Shader shader =
      hostedShader({.fragment = {{kTranslatedFile, lab.blendsByAlpha ? withBlending(fragment) : fragment}},
                    .vertex = {{kTranslatedFile, vertex}}},
                   origin,
                   {.uniforms = unityUniforms(),
                    .prelude = vertexInputFunction("attribute_NORMAL0", "vec4(0, 0, -1, 0)") +
                               vertexInputFunction("attribute_TANGENT0", "vec4(1, 0, 0, -1)"),
                    .position = "vec4(uv - .5, 0, 1)",
                    .imageSampler = {Filter::Mipmap, Wrap::Repeat, true}});
  if (!lab.name.empty()) shader.info.title = lab.name;
  bindProperties(shader, lab.properties, textOf(source.fragment), vertex + fragment);
  if (lab.otherPasses > 0) {
    shader.notes.push_back({Severity::Warning, "unity-passes",
                            fmt::format("Only the first of {} passes is played.", lab.otherPasses + 1)});
  }
  return shader;
}

Shader readUnity(const ProgramSource& source, const Origin& origin) {
  std::vector<std::filesystem::path> files;
  Shader shader;
  try {
    shader = readLab(source, origin, files);
  } catch (const ShaderError& error) {
    shader = hostedShader(source, origin, {});
    shader.faults = error.diagnostics();
  }
  shader.files = std::move(files);
  return shader;
}

Guess detectUnity(const Clues& clues) {
  return unity::holdsUnityProgram(clues.code) ? Guess{Guess::Certain, "it is ShaderLab"} : Guess();
}

}  // namespace

extern const Format kUnityFormat = {
    .name = "unity",
    // Output alpha is ignored, because readUnity() applies the blending that the shader asks for.
    .traits = {.glsl = HostTraits::Glsl::EsOrDesktop, .hasWebGlGuarantees = false, .isCrossCompiled = true},
    .detect = detectUnity,
    .read = readUnity,
    .implicitCode =
        [] { return std::string(unity::implicitHlsl()).append(*unity::builtinInclude("UnityCG.cginc")); },
    .writer = {unity::writeShaderLab, "An unlit ShaderLab file, for a shader with one pass",
               ImageEncoding::Baked}};

}  // namespace mainimage
