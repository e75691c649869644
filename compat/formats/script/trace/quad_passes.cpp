#include "compat/formats/script/trace/quad_passes.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/script/run/script_json.h"
#include "compat/formats/script/trace/postfix.h"
#include "compat/formats/script/trace/trace.h"
#include "compat/formats/script/trace/unscripted_shader.h"

namespace mainimage {
namespace {

constexpr const char* kPlainVertexCode = R"(attribute vec3 position;
attribute vec2 texCoord;
uniform mat4 modelView, projection;
varying vec2 uv;
void main() { uv = texCoord; gl_Position = projection * (modelView * vec4(position, 1.)); }
)";
constexpr const char* kPlainFragmentCode = R"(precision highp float;
uniform sampler2D image;
uniform vec4 shapeColor;
varying vec2 uv;
void main() {{ gl_FragColor = shapeColor{}; }}
)";
constexpr const char* kBlendCode = R"(precision highp float;
uniform sampler2D above;
uniform {};
uniform vec4 canvasPlacement;
varying vec2 uv;
void main() {{
  vec4 color = texture2D(above, uv);
  bool isOnCanvas = all(lessThan(abs(2. * uv - 1. - canvasPlacement.zw), canvasPlacement.xy));
  gl_FragColor = isOnCanvas ? color + (1. - color.a) * {} : vec4(0);
}}
)";
constexpr const char* kFlipCode = R"(precision highp float;
uniform sampler2D layer;
varying vec2 uv;
void main() { gl_FragColor = texture2D(layer, vec2(uv.x, 1. - uv.y)); }
)";
constexpr const char* kFittingMain = R"(
// This fits the canvas into the image.
uniform vec4 canvasPlacement;
void main() {
  drawOnCanvas();
  gl_Position.xy = gl_Position.xy * canvasPlacement.xy + gl_Position.w * canvasPlacement.zw;
}
)";

Pass passOfCode(const std::string& fragment, const std::string& vertex = "") {
  ProgramSource source = {{{"", fragment}}};
  if (!vertex.empty()) source.vertex = {{"", vertex}};
  return hostedShader(source, {}, {.position = "vec4(hostPosition, 1)"}).passes.front();
}

void replaceInCode(Pass& pass, const Pattern& pattern, const std::string& replacement) {
  for (Code* code : {&pass.code, &pass.host->vertex}) {
    for (CodePiece& piece : *code) piece.text = pattern.replace(piece.text, replacement.c_str());
  }
}

/// Returns the corners of two triangles with a common edge, which goes from the second corner to the third.
std::array<Json, 4> cornersOf(const Json& triangles) {
  std::vector<Json> vertices;
  for (std::size_t at = 0; at + kVertexComponents <= triangles.size(); at += kVertexComponents)
    vertices.emplace_back(Json::array_t(triangles.begin() + at, triangles.begin() + at + kVertexComponents));
  std::vector<Json> shared;
  std::vector<Json> own;
  for (const Json& vertex : vertices) {
    std::vector<Json>& kind = std::ranges::count(vertices, vertex) > 1 ? shared : own;
    if (std::ranges::count(kind, vertex) == 0) kind.push_back(vertex);
  }
  if (vertices.size() != 6 || shared.size() != 2 || own.size() != 2)
    refuseScriptPort("it draws a shape that does not have four corners");
  return {own[0], shared[0], shared[1], own[1]};
}

/// Each member is a scale and an offset, for x and y.
struct CanvasFitting {
  Json placement = Json::array_t(4);  // It leads from the canvas's clip space to the image's.
  Json pixels = Json::array_t(4);     // It leads from the image's pixels to the canvas's.
};

/// Places the canvas as fitCanvas() and ScriptLayers::present() do.
CanvasFitting fittingOf(const Json& canvas) {
  const std::array sides = {postfixOf(canvas.at("size").at(0)), postfixOf(canvas.at("size").at(1))};
  const std::string scale = fmt::format("width {} / height {} / min", sides[0], sides[1]);
  CanvasFitting fitting;
  for (const int axis : {0, 1}) {
    const char* image = axis == 0 ? "width" : "height";
    const std::string fitted = fmt::format("{} {} * round", sides[axis], scale);
    const std::string margin = fmt::format("{} {} - 2 / floor", image, fitted);
    fitting.placement[axis] = fmt::format("{} {} /", fitted, image);
    fitting.placement[axis + 2] = fmt::format("{} 2 * {} + {} / 1 -", margin, fitted, image);
    fitting.pixels[axis] = fmt::format("{} {} /", sides[axis], fitted);
    fitting.pixels[axis + 2] = margin;
  }
  return fitting;
}

std::string sizeFormulaOf(const Json& side) {
  const auto variable = [](Quantity quantity) {
    if (quantity != Quantity::Width && quantity != Quantity::Height)
      refuseScriptPort("the size of a layer depends on more than the window");
    return quantity == Quantity::Width ? "$WIDTH" : "$HEIGHT";
  };
  return formulaOfTraced(side).toGlsl(variable, [](double value) { return fmt::to_string(value); });
}

}  // namespace

bool isWindowSize(const Json& tracedSize) {
  return tracedSize == Json::array({"width", "height"});
}

QuadPasses::QuadPasses(const Shader& original, bool hasSizedLayers)
    : original_(original),
      shader_(original),
      width_(hasSizedLayers ? Quantity::WindowWidth : Quantity::Width) {
  shader_.script.reset();
  shader_.passes.clear();
  std::erase_if(shader_.uniforms, [](const auto& entry) { return isSetByScript(entry.second); });
  for (const std::string& control : original.script->controls) shader_.uniforms.erase(control);
  shader_.uniforms.merge(shadertoyUniforms());
  // The passes' own code needs these to keep their meaning.
  for (const auto& [name, binding] : shadertoyUniforms()) meanings_[name] = "Shadertoy's";
}

std::size_t QuadPasses::add(Pass pass, const Json& layer, bool hasImageSize) {
  if (count() == kMaxBuffers) refuseScriptPort("it draws too many shapes");
  pass.kind = PassKind::Buffer;
  pass.buffer = static_cast<int>(count());
  pass.channels = original_.passes.front().channels;
  pass.host->isEightBit = readLayerFormat(layer) == PixelFormat::Rgba8;
  pass.target.isPersistent = countWord(withoutComments(textOf(pass.code)), "discard") == 0;
  if (const Json& size = layer.at("size"); !hasImageSize && !isWindowSize(size)) {
    pass.target.width = sizeFormulaOf(size.at(0));
    pass.target.height = sizeFormulaOf(size.at(1));
  }
  shader_.passes.push_back(std::move(pass));
  return count() - 1;
}

std::size_t QuadPasses::addShape(const Json& call, const Json& layer, bool fitsCanvas,
                                 const std::set<std::string>& usualUniforms) {
  const char* sampling = call.at("textures").empty() ? "" : " * texture2D(image, uv)";
  const std::size_t pass =
      add(call.contains("pass") ? original_.passes.at(call["pass"])
                                : passOfCode(fmt::format(kPlainFragmentCode, sampling), kPlainVertexCode),
          layer, fitsCanvas);
  setCorners(pass, call.at("triangles"));
  std::string& prelude = shader_.passes[pass].host->prelude;
  const bool usesColor = countWord(textOf(shader_.passes[pass].host->vertex), "aVertexColor") > 0;
  prelude = absl::StrReplaceAll(prelude, {{"hostColor", usesColor ? "shapeColor" : "vec4(1)"}});
  if (usesColor) prelude.insert(0, "uniform vec4 shapeColor;\n");
  if (usesColor || !call.contains("pass")) bindNumbers(pass, "shapeColor", call.at("color"));
  for (const auto& [name, numbers] : call.at("uniforms").items()) {
    const auto own = original_.uniforms.find(name);
    const bool isUsers =
        call.contains("pass") && own != original_.uniforms.end() && !isSetByScript(own->second);
    if (!isUsers && !usualUniforms.contains(name)) bindNumbers(pass, name, numbers);
  }
  if (fitsCanvas && !isWindowSize(layer["size"])) fitIntoImage(pass, layer);
  return pass;
}

// A hosted pass gets its vertex data as functions of `uv`, which is 0 or 1 at the corners.
void QuadPasses::setCorners(std::size_t pass, const Json& triangles) {
  const std::array<Json, 4> corners = cornersOf(triangles);
  std::string declarations;
  std::vector<std::pair<std::string, Json>> uniforms;
  const auto interpolated = [&](const std::string& name, int first, int components) {
    Json numbers;
    std::vector<std::string> values;
    for (const Json& corner : corners) {
      const Json::array_t value(corner.begin() + first, corner.begin() + first + components);
      for (const Json& number : value) numbers.push_back(number);
      values.push_back(
          fmt::format("vec{}({})", components,
                      absl::StrReplaceAll(Json(value).dump(), {{"[", ""}, {"]", ""}, {",", ", "}})));
    }
    if (numbers == Json{0, 0, 1, 0, 0, 1, 1, 1}) return std::string("uv");
    if (numbers == Json{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) return std::string("vec3(uv, 0)");
    if (!std::ranges::all_of(numbers, [](const Json& number) { return number.is_number(); })) {
      declarations += fmt::format("uniform vec{} {}[4];\n", components, name);
      uniforms.emplace_back(name, numbers);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = fmt::format("{}[{}]", name, i);
    }
    return fmt::format("mix(mix({}, {}, uv.x), mix({}, {}, uv.x), uv.y)", values[0], values[1], values[2],
                       values[3]);
  };
  Host& host = *shader_.passes[pass].host;
  // Without a vertex shader, the pass fills its target.
  const std::string texCoord = host.vertex.empty() ? "uv" : interpolated("shapeTexCoords", 3, 2);
  host.prelude =
      absl::StrReplaceAll(host.prelude, {{std::string(kScriptVertexData), ""},
                                         {"hostPosition", interpolated("shapeCorners", 0, 3)},
                                         {"hostNormal", "vec3(0, 0, 1)"},
                                         {"vec4(uv, 0, 1)", fmt::format("vec4({}, 0, 1)", texCoord)}});
  host.prelude.insert(0, declarations);
  for (const auto& [name, numbers] : uniforms) bindNumbers(pass, name, numbers);
}

void QuadPasses::fitIntoImage(std::size_t pass, const Json& canvas) {
  static const Pattern main(R"(\bvoid\s+main\b)");
  static const Pattern fragCoord(R"(\bgl_FragCoord\b)");
  const auto [placement, pixels] = fittingOf(canvas);
  Pass& fitting = shader_.passes[pass];
  Code& vertex = fitting.host->vertex;
  if (vertex.empty()) {
    vertex = {{"",
               "attribute vec2 corner;\nvarying vec2 vTexCoord;\nvoid main() { vTexCoord = corner; "
               "gl_Position = vec4(2. * corner - 1., 0., 1.); }\n"}};
    fitting.host->prelude += vertexInputFunction("corner", "vec4(uv, 0, 1)");
  }
  for (CodePiece& piece : vertex) piece.text = main.replace(piece.text, "void drawOnCanvas");
  vertex.back().text += kFittingMain;
  bindNumbers(pass, "canvasPlacement", placement);
  if (!fragCoord.isIn(textOf(fitting.code))) return;
  replaceInCode(fitting, fragCoord, "canvasCoord()");
  fitting.host->prelude +=
      "uniform vec4 canvasPixels;\n"
      "vec4 canvasCoord() { return vec4((gl_FragCoord.xy - canvasPixels.zw) * canvasPixels.xy, "
      "gl_FragCoord.zw); }\n";
  bindNumbers(pass, "canvasPixels", pixels);
}

std::size_t QuadPasses::addBlend(const Json& layer, bool fitsCanvas, const Json& color) {
  const std::size_t pass =
      add(passOfCode(color.is_null() ? fmt::format(kBlendCode, "sampler2D below", "texture2D(below, uv)")
                                     : fmt::format(kBlendCode, "vec4 background", "background")),
          layer, fitsCanvas);
  if (!color.is_null()) bindNumbers(pass, "background", color);
  const bool hasMargins = fitsCanvas && !isWindowSize(layer.at("size"));
  bindNumbers(pass, "canvasPlacement", hasMargins ? fittingOf(layer).placement : Json{1, 1, 0, 0});
  return pass;
}

std::size_t QuadPasses::addFlip(const Json& layer) {
  return add(passOfCode(kFlipCode), layer, false);
}

std::size_t QuadPasses::addCanvasCopy(const Json& canvas) {
  const Json identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  Json triangles;
  for (const int corner : {0, 1, 2, 2, 1, 3}) {
    const auto [u, v] = std::pair(corner % 2, corner / 2);
    for (const int number : {2 * u - 1, 2 * v - 1, 0, u, v, 0, 0, 1}) triangles.push_back(number);
  }
  return addShape({{"color", {1, 1, 1, 1}},
                   {"triangles", triangles},
                   {"textures", {{"image", 0}}},
                   {"uniforms", {{"modelView", identity}, {"projection", identity}}}},
                  canvas, true, {});
}

void QuadPasses::bindMedia(std::size_t pass, const std::string& sampler, int channel, Sampler settings) {
  if (settings != Sampler()) shader_.passes[pass].channels.at(channel).sampler = settings;
  bind(pass, sampler, channel, {UniformSemantic::ChannelSampler, channel});
}

int QuadPasses::bindBuffer(std::size_t pass, const std::string& sampler, std::size_t buffer,
                           Sampler settings) {
  auto& channels = shader_.passes[pass].channels;
  const auto channel =
      static_cast<int>(std::ranges::find(channels, ChannelKind::Unbound, &Channel::kind) - channels.begin());
  channels.at(channel) = {
      .kind = ChannelKind::Buffer, .buffer = static_cast<int>(buffer), .sampler = settings};
  bind(pass, sampler, channel, {UniformSemantic::ChannelSampler, channel});
  return channel;
}

void QuadPasses::setBuffer(std::size_t pass, int channel, std::size_t buffer) {
  shader_.passes[pass].channels[channel].buffer = static_cast<int>(buffer);
}

void QuadPasses::bind(std::size_t pass, const std::string& name, const Json& meaning,
                      UniformBinding binding) {
  static const Pattern identifier(R"(\A\w+\z)");
  std::string unique = name;
  for (int number = 2; meanings_.try_emplace(unique, meaning).first->second != meaning; ++number)
    unique = fmt::format("{}{}", name, number);
  if (unique != name) {
    if (!identifier.isIn(name)) refuseScriptPort("it gives a struct's member several values");
    const Pattern word(fmt::format(R"(\b{}\b)", name));
    replaceInCode(shader_.passes[pass], word, unique);
    std::string& prelude = shader_.passes[pass].host->prelude;
    prelude = word.replace(prelude, unique.c_str());
  }
  shader_.uniforms[unique] = std::move(binding);
}

void QuadPasses::bindNumbers(std::size_t pass, const std::string& name, const Json& numbers) {
  const bool isUsual = (name == "iTime" && numbers == Json::array({"seconds"})) ||
                       (name == "iResolution" && !shader_.passes[pass].target.isSized() &&
                        (isWindowSize(numbers) || numbers == Json{"width", "height", 1}));
  if (!isUsual) bind(pass, name, numbers, bindingOf(formulasOfTraced(numbers, width_)));
}

Shader QuadPasses::takeShader() && {
  Pass& image = shader_.passes.back();
  image.kind = PassKind::Image;
  image.buffer = 0;
  image.target = {};
  image.host->isEightBit = false;
  return std::move(shader_);
}

}  // namespace mainimage
