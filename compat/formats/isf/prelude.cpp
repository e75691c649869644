#include "compat/formats/isf/prelude.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>
#include <vector>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"

namespace mainimage::isf {
namespace {

constexpr const char* kAlwaysProvided = R"(uniform vec2 RENDERSIZE;
uniform float TIME, TIMEDELTA;
uniform int FRAMEINDEX;
varying vec2 isf_FragNormCoord;
vec4 hostInput_isf_FragNormCoord(vec2 uv) { return vec4(uv, 0, 1); }
)";

struct ProvidedName {
  std::string name;
  std::string definition;
};

/// Each definition uses only names that come later in the list.
std::vector<ProvidedName> generalNames() {
  return {
      {"vv_FragNormCoord", "#define vv_FragNormCoord isf_FragNormCoord\n"},
      {"vv_vertShaderInit", "#define vv_vertShaderInit isf_vertShaderInit\n"},
      {"isf_vertShaderInit",
       "#define isf_vertShaderInit() gl_Position = vec4(isf_position, 0, 1), "
       "isf_FragNormCoord = .5 * isf_position + .5\n"},
      {"ftransform", "#define ftransform() vec4(isf_position, 0, 1)\n"},
      {"isf_position",
       "attribute vec2 isf_position;\n" + vertexInputFunction("isf_position", "vec4(2. * uv - 1., 0, 1)")},
      {"isf_fragCoord", "#define isf_fragCoord floor(isf_FragNormCoord * RENDERSIZE)\n"},
      {"isf_FragColor", "#define isf_FragColor gl_FragColor\n"},
      {"DATE", "uniform vec4 isf_date;\nvec4 DATE = isf_date + vec4(0, 1, 0, 0);\n"},
      {"IMG_THIS_PIXEL",
       "vec4 IMG_THIS_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }\n"},
      {"IMG_THIS_NORM_PIXEL",
       "vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture(image, isf_FragNormCoord); }\n"},
      // No image has mipmaps, so a bias changes nothing.
      {"IMG_PIXEL",
       "vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return texture(image, pixel / IMG_SIZE(image)); }\n"
       "vec4 IMG_PIXEL(sampler2D image, vec2 pixel, float bias) { return IMG_PIXEL(image, pixel); }\n"},
      {"IMG_NORM_PIXEL",
       "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return texture(image, uv); }\n"
       "vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv, float bias) { return texture(image, uv); }\n"},
      {"IMG_SIZE", "vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }\n"},
      {"isf_windowSize", "uniform vec2 isf_windowSize;\n"},
      {"isf_mouse", "uniform vec4 isf_mouse;\n"},
      {"isf_pointer", "uniform vec2 isf_pointer;\n"},
  };
}

std::vector<std::string> flatImagesOf(const Header& header) {
  std::vector<std::string> names;
  for (const Input& input : header.inputs) {
    if (input.type >= InputType::Image && input.type != InputType::Cube) names.push_back(input.name);
  }
  for (const ImportedImage& image : header.imported) {
    if (image.kind == ChannelKind::Texture) names.push_back(image.name);
  }
  for (const BufferSettings& target : header.targets) names.push_back(target.name);
  return names;
}

/// Hosts declare these for their own IMG_ macros, and some shaders read them.
void addImageNames(std::vector<ProvidedName>& names, const std::string& image) {
  for (const auto& [suffix, value] : {std::pair<const char*, std::string>("imgRect", "vec4(0, 0, 1, 1)"),
                                      {"imgSize", fmt::format("IMG_SIZE({})", image)},
                                      {"flip", "false"},
                                      {"texCoord", "isf_FragNormCoord"},
                                      {"normTexCoord", "isf_FragNormCoord"}}) {
    const std::string name = fmt::format("_{}_{}", image, suffix);
    names.push_back({name, fmt::format("#define {} {}\n", name, value)});
  }
}

/// VJ software draws a filter at the size of its input, so most filters take the two sizes to be equal. Here
/// they can differ. Unless the code asks for the input's size, IMG_PIXEL therefore counts the window's pixels
/// in it. Returns the macros that do so, or "" if no call needs them.
std::string stretchingMacros(const std::vector<std::string>& images, std::string_view code) {
  std::string macros;
  bool isNeeded = false;
  for (const std::string& image : images) {
    const bool stretches =
        isLayerImage(image) && Pattern(fmt::format(R"(\bIMG_PIXEL\s*\(\s*{}\b)", image)).isIn(code) &&
        !Pattern(fmt::format(R"(\bIMG_SIZE\s*\(\s*{0}\b|\b_{0}_imgSize\b)", image)).isIn(code);
    macros += fmt::format("#define isf_pixelsOf_{} {}\n", image,
                          stretches ? "isf_windowSize" : fmt::format("IMG_SIZE({})", image));
    isNeeded |= stretches;
  }
  if (!isNeeded) return "";
  return macros + "#define IMG_PIXEL(image, pixel) IMG_NORM_PIXEL(image, (pixel) / isf_pixelsOf_##image)\n";
}

/// Returns "" for an input that is an ordinary uniform.
std::string_view valueFollowedBy(const Input& input) {
  return input.follows == "iMouse.xy"     ? "isf_mouse.xy"
         : input.follows == "iMouse.zw"   ? "isf_mouse.zw"
         : input.follows == "iPointer.xy" ? "isf_pointer"
                                          : "";
}

}  // namespace

bool isLayerImage(std::string_view name) {
  return name == "inputImage" || name == "startImage" || name == "endImage";
}

HostConventions conventionsFor(const Header& header, std::string_view code) {
  HostConventions conventions{.uniforms = {{"RENDERSIZE", {UniformSemantic::Resolution}},
                                           {"TIME", {UniformSemantic::Seconds}},
                                           {"TIMEDELTA", {UniformSemantic::SecondsSinceLastFrame}},
                                           {"FRAMEINDEX", {UniformSemantic::Frame}},
                                           {"isf_date", {UniformSemantic::Date}},
                                           {"isf_mouse", {UniformSemantic::ShadertoyMouse}},
                                           {"isf_pointer", {UniformSemantic::Pointer}},
                                           {"isf_windowSize", windowSizeUniform()}},
                              .imageSampler = {Filter::Linear, Wrap::Clamp, true}};
  std::vector<ProvidedName> names;
  for (const Input& input : header.inputs) {
    if (const std::string_view value = valueFollowedBy(input); !value.empty()) {
      names.push_back({input.name, fmt::format("vec2 {} = {};\n", input.name, value)});
    } else if (input.type < InputType::Image) {
      conventions.uniforms[input.name] = {.constant = input.initial, .hint = input.hint};
    }
  }
  const std::vector<std::string> images = flatImagesOf(header);
  for (const std::string& image : images) addImageNames(names, image);
  if (std::string macros = stretchingMacros(images, code); !macros.empty())
    names.push_back({"IMG_PIXEL", std::move(macros)});
  std::ranges::move(generalNames(), std::back_inserter(names));

  const std::vector<std::string_view> words = wordsOf(code);
  std::set<std::string_view> needed(words.begin(), words.end());
  std::set<std::string_view> defined;
  for (const auto& [name, definition] : names) {
    if (!needed.contains(name) || !defined.insert(name).second) continue;
    for (const std::string_view word : wordsOf(definition)) needed.insert(word);
    conventions.prelude.insert(0, definition);
  }
  conventions.prelude.insert(0, kAlwaysProvided);
  return conventions;
}

std::string declarationsFor(const Header& header) {
  constexpr auto kValueTypes = std::to_array({"bool", "bool", "int", "float", "vec2", "vec4"});
  std::string text;
  const auto declare = [&](const char* type, const std::string& name) {
    text += fmt::format("uniform {} {};\n", type, name);
  };
  for (const Input& input : header.inputs) {
    if (input.type == InputType::Cube) declare("samplerCube", input.name);
    if (input.type < InputType::Image && valueFollowedBy(input).empty())
      declare(kValueTypes.at(static_cast<std::size_t>(input.type)), input.name);
  }
  for (const ImportedImage& image : header.imported) {
    if (image.kind == ChannelKind::CubemapFile) declare("samplerCube", image.name);
  }
  for (const std::string& image : flatImagesOf(header)) declare("sampler2D", image);
  return text;
}

}  // namespace mainimage::isf
