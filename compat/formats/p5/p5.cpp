// Reads p5.js sketches. A shader is drawn as p5.js 1.11 would with pixelDensity(1) on a canvas of
// the image's size.
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/p5/write_p5.h"
#include "compat/formats/sketch/sketch.h"

namespace mainimage {
namespace {

using Formulas = std::vector<Formula>;

// The distance of p5.js's default camera. Its near plane is at a tenth of that, and its far plane at ten
// times.
constexpr double kEyeDistance = 800;

/// A flat shape: its corners for uv (0,0), (1,0), (0,1) and (1,1), and its model transform in x and y.
struct Geometry {
  Formulas corners = {0, 0, 1, 0, 0, 1, 1, 1};
  Formulas shift = {Formula(Quantity::Width) / -2, Formula(Quantity::Height) / -2};
  Formulas scale = {Quantity::Width, Quantity::Height};
};

/// Scales constant lengths from the sketch's fixed canvas to the image. `lengths` alternates x and y.
Formulas fitted(Formulas lengths, const p5::Sketch& sketch) {
  for (std::size_t i = 0; i < lengths.size() && sketch.canvas; ++i) {
    if (lengths[i].constant())
      lengths[i] = lengths[i] * (i % 2 == 0 ? Quantity::Width : Quantity::Height) / (*sketch.canvas)[i % 2];
  }
  return lengths;
}

Geometry geometryOf(const p5::Sketch& sketch, const std::string& vertexCode) {
  static const Pattern placesCorners(R"(Matrix|\b2\b)");
  const auto& [name, given] = sketch.shape;
  const Formulas lengths = fitted(given, sketch);
  Geometry geometry;
  if (name == "rect" && given.size() >= 4) {
    geometry.shift = {lengths[0], lengths[1]};
    geometry.scale = {lengths[2], lengths[3]};
  } else if (name == "plane") {
    geometry.corners = {-.5, -.5, .5, -.5, -.5, .5, .5, .5};
    geometry.shift = {0, 0};
    if (!given.empty()) geometry.scale = fitted({given[0], given[given.size() > 1 ? 1 : 0]}, sketch);
  } else if (name == "quad" && given.size() == 8) {
    const Formulas& at = vertexCode.find("Matrix") == std::string::npos ? given : lengths;
    geometry = {{at[0], at[1], at[2], at[3], at[6], at[7], at[4], at[5]}, {0, 0}, {1, 1}};
  } else if (name != "rect" && !vertexCode.empty() && !placesCorners.isIn(vertexCode)) {
    geometry.corners = {-1, -1, 1, -1, -1, 1, 1, 1};  // The vertex shader outputs its position unchanged.
  }
  return geometry;
}

UniformTable uniformsOfRenderer(const Geometry& geometry) {
  constexpr double kNear = kEyeDistance / 10;
  constexpr double kFar = kEyeDistance * 10;
  constexpr double kDepth = (kFar + kNear) / (kNear - kFar);
  constexpr double kDepthShift = 2 * kFar * kNear / (kNear - kFar);
  const Formula zoomX = 2 * kEyeDistance / Formula(Quantity::Width);
  const Formula zoomY = -2 * kEyeDistance / Formula(Quantity::Height);
  const Formulas& shift = geometry.shift;
  const Formulas& scale = geometry.scale;
  const auto placed = [](const Formulas& by, const Formulas& to, double z) {
    return bindingOf({by[0], 0, 0, 0, 0, by[1], 0, 0, 0, 0, 1, 0, to[0], to[1], z, 1});
  };
  return {{"p5_corners", bindingOf(geometry.corners)},
          {"uModelMatrix", placed(scale, shift, 0)},
          {"uViewMatrix", placed({1, 1}, {0, 0}, -kEyeDistance)},
          {"uModelViewMatrix", placed(scale, shift, -kEyeDistance)},
          {"uProjectionMatrix",
           bindingOf({zoomX, 0, 0, 0, 0, zoomY, 0, 0, 0, 0, kDepth, -1, 0, 0, kDepthShift, 0})},
          {"uModelViewProjectionMatrix", bindingOf({zoomX * scale[0], 0, 0, 0, 0, zoomY * scale[1], 0, 0, 0,
                                                    0, kDepth, -1, zoomX * shift[0], zoomY * shift[1],
                                                    kDepthShift - kEyeDistance * kDepth, kEyeDistance})}};
}

Shader readP5(const ProgramSource& source, const Origin& origin) {
  const bool hasOwnFile = !source.files.empty() && !source.fragment.empty();
  const p5::Sketch sketch = p5::readSketch(
      textOf(source.sketch), hasOwnFile ? std::filesystem::path(source.fragment.back().file).filename() : "");
  const std::string code = withoutComments(textOf(source.fragment));
  HostConventions conventions{
      .uniforms = uniformsOfRenderer(geometryOf(sketch, withoutComments(textOf(source.vertex)))),
      .prelude = "uniform vec2 p5_corners[4];\n",
      .position =
          "vec4(mix(mix(p5_corners[0], p5_corners[1], uv.x), mix(p5_corners[2], p5_corners[3], "
          "uv.x), uv.y), 0, 1)",
      .imageSampler = {Filter::Linear, Wrap::Clamp, false}};
  if (sketch.uniforms.empty()) conventions.uniforms.merge(conventionalUniforms());
  if (source.vertex.empty() &&
      (sketch.isFilter || countWord(code, "canvasSize") + countWord(code, "texelSize") > 0)) {
    conventions.prelude += vertexInputFunction("vTexCoord", "vec4(uv.x, 1. - uv.y, 0, 1)");
    conventions.uniforms["canvasSize"] = {UniformSemantic::Resolution};
    conventions.uniforms["texelSize"] =
        bindingOf({1 / Formula(Quantity::Width), 1 / Formula(Quantity::Height)});
  }
  Shader shader = hostedShader(source, origin, std::move(conventions));
  bindSketchUniforms(shader, sketch);
  if (const std::string& shape = sketch.shape.name;
      !shape.empty() && shape != "rect" && shape != "plane" && shape != "quad") {
    shader.notes.push_back(
        {Severity::Warning, "flat-quad",
         fmt::format("The sketch draws {}(), but here the shader fills a flat quad.", shape)});
  }
  return shader;
}

Guess detectP5(const Clues& clues) {
  if (!clues.hasMain) return {};
  if (!clues.source.sketch.empty()) return {Guess::Certain, "a sketch runs it"};
  static const Pattern vertexData(R"(\b(vTexCoord|aPosition|aTexCoord)\b)");
  if (!vertexData.isIn(clues.code) && !vertexData.isIn(textOf(clues.source.vertex))) return {};
  return {Guess::Certain, "it uses p5.js's vertex data"};
}

}  // namespace

extern const Format kP5Format = {.name = "p5",
                                 .traits = {.glsl = HostTraits::Glsl::WebGl1, .showsAlpha = true},
                                 .detect = detectP5,
                                 .read = readP5,
                                 .writer = {writeP5, "A p5.js sketch", ImageEncoding::Common}};

}  // namespace mainimage
