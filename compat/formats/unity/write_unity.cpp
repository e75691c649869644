#include "compat/formats/unity/shaderlab.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/channel_json.h"
#include "compat/formats/manifest/write_manifest.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/port/shadertoy_code.h"
#include "compat/formats/unity/hlsl.h"
#include "generated/shaderlab_template.h"
#include "generated/unity_script.h"

namespace mainimage::unity {
namespace fs = std::filesystem;
namespace {

constexpr const char* kUpwardDerivative =
    "static float upwards;  // Direct3D's y runs down the screen.\n#define ddyUp(x) (ddy(x) * upwards)\n\n";

void requireOneUnlitPass(const Shader& shader) {
  for (const Pass& pass : shader.passes) {
    if (pass.kind == PassKind::Sound)
      failPort(pass, "A Unity material makes no sound. Leave the pass out with --without-sound.");
    if (pass.kind != PassKind::Image)
      failPort(
          pass,
          "An unlit Unity shader has one pass and no buffers. The targets glsl, webgl and p5 have them.");
  }
}

/// Returns the comments above the code, where authors state their licence. No other comments survive SPIR-V.
std::string leadingComments(const Shader& shader) {
  static const Pattern markup(R"(\A\s*(//+|/\*+)? ?|\*+/\s*\z)");
  std::string lines;
  for (const Code* code : {&shader.passes.back().code, &shader.common}) {
    const std::string text = joinedText(*code);
    const std::string_view head =
        trim(std::string_view(text).substr(0, withoutComments(text).find_first_not_of(" \t\r\n")));
    if (head.empty()) continue;
    lines += "//\n";
    for (const std::string_view line : splitLines(head)) lines += commentLine(markup.replace(line, ""));
  }
  return lines.empty() ? "" : lines + "//\n";
}

/// Unity may look for its keywords even in comments and strings, and our reader looks there for @mainimage.
std::string withoutLabKeywords(std::string_view text) {
  static const Pattern keyword(R"((?i)\b(END(CG|HLSL|GLSL)|(CG|HLSL|GLSL)(PROGRAM|INCLUDE))\b|@mainimage)");
  return keyword.replace(text, "...");
}

std::string indentedForLab(std::string_view code) {
  std::string text;
  for (const std::string_view line : splitLines(trim(code)))
    text += line.empty() ? "\n" : fmt::format("            {}\n", line);
  return text;
}

/// Unity loads a resource without its extension, so a.bin goes into a folder to keep it apart from a.png.
std::string resourceNameOf(const fs::path& file) {
  const std::string stem = file.stem().string();
  return file.extension() == ".png" ? stem : file.extension().string().substr(1) + '/' + stem;
}

class ShaderLabWriter {
 public:
  ShaderLabWriter(const Shader& original, const MediaLibrary& media)
      : credit_(creditOf(original)),
        stem_(fileStemOf(original)),
        shader_(porting::withMediaBeside(asShadertoyShader(original, porting::Destination::CustomHost), media,
                                         media_)),
        pass_(shader_.passes.front()) {
    rejectBeyondShadertoy(original);
    lab_["credit"] = withoutLabKeywords(credit_.comment() + leadingComments(original));
  }

  Port write() && {
    static const Pattern plain(R"([^\w .,()-])");
    hlsl_ = hlslOfPass(shader_, pass_);
    for (const porting::PlainUniform& uniform : hlsl_.uniforms) feed(uniform);
    if (countWord(hlsl_.text, "ddyUp") > 0) {
      hlsl_.text.insert(0, kUpwardDerivative);
      lab_["inputs"] += "                upwards = ddy(v2f_in.uv.y) < 0.0 ? -1.0 : 1.0;\n";
    }
    if (!scripted_.empty()) addScript();
    lab_["name"] = plain.replace(withoutLabKeywords(credit_.title), "_");
    lab_["target"] =
        countWord(hlsl_.text, "f16tof32") + countWord(hlsl_.text, "f32tof16") > 0 ? "4.5" : "3.5";
    lab_["code"] = indentedForLab(hlsl_.text);
    lab_["output"] = hlsl_.output;
    port_.entry = stem_ + ".shader";
    port_.files[port_.entry] = fillTemplate(kShaderLabTemplate, lab_);
    return std::move(port_);
  }

 private:
  void feed(const porting::PlainUniform& uniform) {
    const auto renamed = hlsl_.renamed.find(uniform.name);
    const std::string name = renamed == hlsl_.renamed.end() ? uniform.name : renamed->second;
    const std::string whole = name.substr(0, name.find('.'));
    if (countWord(hlsl_.text, whole) == 0) return;
    if (whole != name) failPort(pass_, "The uniform {} is a struct, which a material cannot set.", whole);
    switch (uniform.binding.semantic) {
      case UniformSemantic::Resolution: return computeInFrag(name, "float3(_ScreenParams.xy, 1.0)");
      case UniformSemantic::Seconds: return computeInFrag(name, "_Time.y");
      case UniformSemantic::SecondsSinceLastFrame: return computeInFrag(name, "unity_DeltaTime.x");
      case UniformSemantic::AllChannelSeconds: return;  // This port has no audio or video channels.
      case UniformSemantic::Constant: return addProperty(name, uniform);
      default: break;
    }
    if (shadertoySourceOf(uniform) != name)
      failPort(pass_, "The uniform {} is another name for {}. Use that one.", name,
               shadertoySourceOf(uniform));
    scripted_.push_back(name);
    for (int i = 0; i < kChannelCount; ++i) {
      const bool isSized = uniform.binding.semantic == UniformSemantic::AllChannelSizes &&
                           pass_.channels[i].kind != ChannelKind::Unbound;
      if (isSized || name == fmt::format("iChannel{}", i)) addChannel(i);
    }
  }

  /// Turns the uniform into a variable, which frag() sets.
  void computeInFrag(const std::string& name, const char* value) {
    hlsl_.text =
        Pattern(fmt::format(R"(^uniform( \w+ {};))", name)).replace(hlsl_.text, [](const Match& match) {
          return fmt::format("static{}", match[1]);
        });
    lab_["inputs"] += fmt::format("                {} = {};\n", name, value);
  }

  void addProperty(const std::string& name, const porting::PlainUniform& uniform) {
    UniformValue value = uniform.binding.constant;
    const UniformHint& hint = uniform.binding.hint;
    const bool isVector = uniform.type.isVector();
    if (!isVector && !uniform.type.isScalar()) {
      if (std::ranges::count(value, 0.0) == std::ssize(value)) return;
      failPort(pass_, "The uniform {} is a matrix or an array, which cannot be a material property.", name);
    }
    value.resize(isVector ? 4 : 1);
    // A Color property is avoided, because Unity would convert it in a linear project.
    const std::string type = isVector ? "Vector"
                             : hint.lowest != hint.highest
                                 ? fmt::format("Range({}, {})", hint.lowest, hint.highest)
                                 : "Float";
    lab_["properties"] += fmt::format("        {0} (\"{0}\", {1}) = {2}{3}{4}\n", name, type,
                                      isVector ? "(" : "", fmt::join(value, ", "), isVector ? ")" : "");
  }

  void addChannel(int index) {
    if (std::exchange(isBound_[index], true)) return;
    Channel channel = pass_.channels[index];
    const Sampler& sampler = channel.sampler;
    if (sampler.mixed)
      failPort(pass_, "iChannel{} mixes filters, but a texture in Unity has only one.", index);
    const std::string loading = loadingOf(channel, index);
    if (needsFile(channel.kind)) channel.media = {resourceOf(channel.media.path).generic_string()};
    constexpr std::array kDimensions = {"2D", "Cube", "3D"};
    constexpr std::array kFilters = {"Point", "Bilinear", "Trilinear"};
    constexpr std::array kWraps = {"Clamp", "Repeat", "Mirror"};
    lab_["properties"] += fmt::format(
        "        // @mainimage iChannel{0} {1}\n        [NoScaleOffset] iChannel{0} (\"iChannel{0}\", {2}) = "
        "\"black\" {{}}\n",
        index, manifest::channelToJson(channel).dump(),
        kDimensions.at(static_cast<int>(samplerTypeOf(channel.kind))));
    bindings_ +=
        fmt::format("        Bind({}, {}, FilterMode.{}, TextureWrapMode.{});\n", index, loading,
                    kFilters.at(static_cast<int>(sampler.filter)), kWraps.at(static_cast<int>(sampler.wrap)));
  }

  /// Adds the channel's files, and returns the C# that makes its texture.
  std::string loadingOf(const Channel& channel, int index) {
    if (channel.kind == ChannelKind::Unbound) return "MakeBlack()";
    if (channel.kind == ChannelKind::Keyboard) return "MakeKeyboard()";
    const bool isTexture = channel.kind == ChannelKind::Texture;
    const bool isCubemap = channel.kind == ChannelKind::CubemapFile;
    if (!isTexture && !isCubemap && channel.kind != ChannelKind::Volume) {
      failPort(pass_,
               "iChannel{} has the type {}, but the script provides only textures, "
               "cubemaps, volumes and the keyboard.",
               index, manifest::channelToJson(channel).value("type", ""));
    }
    if (channel.redOnly || ((isTexture || isCubemap) && channel.sampler.flip != isTexture))
      throw std::logic_error("The images are not in ImageEncoding::Baked.");
    std::vector<std::string> names;
    for (int face = 0; face < fileCountOf(channel.kind); ++face) {
      const fs::path file = cubemapFace(channel.media.path, face);
      port_.files[resourceOf(file)] = media_.at(file);
      names.push_back(fmt::format("\"{}\"", resourceNameOf(file)));
    }
    const std::string files =
        isCubemap ? fmt::format("new[] {{ {} }}", fmt::join(names, ", ")) : names.front();
    return fmt::format("Load{}({}, {})",
                       isTexture   ? "Texture"
                       : isCubemap ? "Cubemap"
                                   : "Volume",
                       files, channel.sampler.filter == Filter::Mipmap);
  }

  /// Unity loads a .bytes file as it is, without compressing or converting it.
  [[nodiscard]] fs::path resourceOf(const fs::path& file) const {
    return fs::path("Resources") / stem_ / (resourceNameOf(file) + ".bytes");
  }

  void addScript() {
    static const Pattern other(R"(\W)");
    const std::string name = "InputsOf_" + other.replace(stem_, "_");
    port_.files[name + ".cs"] = fillTemplate(
        kUnityScript,
        {{"credit", credit_.comment()}, {"class", name}, {"folder", stem_}, {"bindings", bindings_}});
    const std::string need =
        fmt::format("{}.cs to the object, which feeds {}", name, fmt::join(scripted_, ", "));
    lab_["remarks"] = fmt::format("\n// Add {}.", need);
    port_.notes.push_back({Severity::Note, "unity-script", "In Unity, add " + need + '.'});
  }

  Credit credit_;
  std::string stem_;
  PortFiles media_;
  Shader shader_;
  const Pass& pass_;
  HlslCode hlsl_;
  TemplateValues lab_;
  std::vector<std::string> scripted_;  // The uniforms that the script sets.
  std::array<bool, kChannelCount> isBound_{};
  std::string bindings_;
  Port port_;
};

}  // namespace

Port writeShaderLab(const Shader& shader, const MediaLibrary& media, const PortSettings& /*settings*/) {
  requireOneUnlitPass(shader);
  media.requireAll(shader);
  return ShaderLabWriter(shader, media).write();
}

}  // namespace mainimage::unity
