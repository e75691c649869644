// Reads and writes p5.js sketches. A shader is drawn as p5.js 1.11 would with pixelDensity(1) on a canvas of
// the image's size.
#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/hosted_shader.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/sketch/sketch.h"
#include "compat/formats/web/web.h"
#include "generated/date_script.h"
#include "generated/passes_script.h"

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
      source.sketch, hasOwnFile ? std::filesystem::path(source.fragment.back().file).filename() : "");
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

constexpr const char* kSketchPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{title}}</title>
<style>body { margin: 0; background: black } canvas { display: block }</style>
<script src="https://cdn.jsdelivr.net/npm/p5@1.11.13/lib/p5.min.js" crossorigin="anonymous"
        integrity="sha384-+4pFSzqrHIcjFoiZQ8s1jUHqNylTGybto+iELDyMA+UQ0UhpTH0B92zF4Bg0mawP"></script>
{{scripts}}<script src="sketch.js"></script>
</html>
)";

constexpr const char* kSketchVertex = R"(#version 300 es
// p5.js gives a rectangle's corners from 0 to 1. This spreads them over the canvas.
in vec3 aPosition;

void main() {
    gl_Position = vec4(2.0 * aPosition.xy - 1.0, 0, 1);
}
)";

constexpr const char* kSketch = R"({{credit}}
let {{variables}};
{{state}}
function preload() {
{{loading}}}

function setup() {
  createCanvas(windowWidth, windowHeight, WEBGL);
  pixelDensity(1);  // The shader's pixels then match width and height.
  noStroke();
  background(0);
{{setup}}}

function windowResized() {
  resizeCanvas(windowWidth, windowHeight);
}

function draw() {
{{drawing}}}

function useShader(program) {
  shader(program);
{{uniforms}}}
{{functions}})";

constexpr const char* kSketchMouseState = R"(
// Shadertoy's iMouse, with y up: the last drag, then the press. z turns negative on release, and w after a frame.
const mouse = [0, 0, 0, 0];
)";

constexpr const char* kSketchMouse = R"(function mousePressed() {
  mouseDragged();
  mouse[2] = mouse[0];
  mouse[3] = mouse[1];
}

function mouseDragged() {
  mouse[0] = floor(mouseX);
  mouse[1] = floor(height - mouseY);
}

function mouseReleased() {
  mouse[2] = 0 - abs(mouse[2]);
}
)";

constexpr const char* kSketchPointer =
    R"(// Returns the pointer with y up. The third number becomes 1 once the pointer has moved.
function pointerNow() {
  const isKnown = mouseX != 0 || mouseY != 0 ? 1 : 0;
  return [mouseX, isKnown * (height - mouseY), isKnown];
}
)";

constexpr const char* kManifestLoader = R"(
// Call this in preload(). It loads the manifest and the media of its channels.
p5.prototype.loadManifest = function (path) {
  const manifest = {};
  const read = async (file) => {
    const response = await fetch(file);
    if (!response.ok) throw new Error(`Cannot load ${file}`);
    return response.blob();
  };
  read(path)
    .then(async (blob) => loadMedia(Object.assign(manifest, JSON.parse(await blob.text())), read))
    .then(() => this._decrementPreload());
  return manifest;
};
p5.prototype.registerPreloadMethod("loadManifest", p5.prototype);
)";

struct SketchValue {
  std::string_view source;
  std::string_view script;
  std::string_view functions;
};

constexpr auto kSketchValues = std::to_array<SketchValue>({
    {"iResolution", "[width, height, 1]"},
    {"iTime", "seconds"},
    {"iTimeDelta", "frameCount > 1 ? deltaTime / 1000 : 1 / 60"},
    {"iFrame", "frameCount - 1"},
    {"iFrameRate", "frameCount > 1 ? frameRate() : 60"},
    {"iMouse", "mouse", kSketchMouse},
    {"iDate", "dateNow()", kDateScript},
    {"iPointer", "pointerNow()", kSketchPointer},
});

/// p5.js drops all that follows the second "void main" of a shader, and "void mainImage" counts as one.
std::string withOneVoidMain(const std::string& text) {
  static const Pattern start("void main");
  const std::size_t last = text.rfind("void main");
  return start.replace(text,
                       [&](const Match& match) { return match.start == last ? "void main" : "void  main"; });
}

/// "Buffer A" becomes bufferAShader.
std::string sketchVariableOf(const porting::PortedPass& pass) {
  std::string name = lowercase(pass.name.substr(0, 1)) + pass.name.substr(1) + "Shader";
  std::erase(name, ' ');
  return name;
}

/// Returns the JavaScript to pass to setUniform, or an empty string if only passes.js can set the uniform.
std::string sketchValueOf(const porting::PlainUniform& uniform) {
  const std::string source = shadertoySourceOf(uniform);
  const auto* known = std::ranges::find(kSketchValues, source, &SketchValue::source);
  if (known != kSketchValues.end()) return std::string(known->script);
  const glsl::Type& type = uniform.type;
  const bool isPlain = (type.isScalar() || type.isVector()) &&
                       (type.base == glsl::BaseType::Float || type.base == glsl::BaseType::Int);
  if (!source.empty() || !isPlain) return "";
  UniformValue numbers = uniform.binding.constant;
  numbers.resize(type.rows);
  return fmt::format(fmt::runtime(type.isScalar() ? "{}" : "[{}]"), fmt::join(numbers, ", "));
}

std::string sketchOf(const porting::ManifestPort& ported, const std::string& uniforms, bool usesManifest) {
  TemplateValues parts = {{"credit", ported.credit.comment()},
                          {"uniforms", uniforms},
                          {"drawing", "  seconds = millis() / 1000;\n"}};
  std::vector<std::string> variables;
  for (const porting::PortedPass& pass : ported.passes) {
    const std::string& variable = variables.emplace_back(sketchVariableOf(pass));
    parts["loading"] += fmt::format("  {} = loadShader('shader.vert', '{}');\n", variable, pass.file);
    parts["drawing"] += fmt::format("  useShader({});\n", variable);
    parts["drawing"] += usesManifest ? fmt::format("  passes.draw('{}', seconds);\n", pass.name)
                                     : "  rect(-width / 2, -height / 2, width, height);\n";
  }
  if (usesManifest) {
    variables.insert(variables.end(), {"manifest", "passes"});
    parts["loading"] += fmt::format("  manifest = loadManifest('{}');\n", manifest::kFileName);
    parts["setup"] =
        "  passes = new Passes(drawingContext, manifest); // It binds the buffers and the textures.\n";
    parts["uniforms"].insert(0, "  program.useProgram();\n");
  }
  variables.emplace_back("seconds");
  parts["variables"] = fmt::to_string(fmt::join(variables, ", "));
  for (const SketchValue& value : kSketchValues) {
    if (!value.functions.empty() && uniforms.find(fmt::format(", {});", value.script)) != std::string::npos)
      parts["functions"] += fmt::format("\n{}", value.functions);
  }
  if (parts["functions"].find(kSketchMouse) != std::string::npos) {
    parts["state"] = kSketchMouseState;
    parts["drawing"] += "  mouse[3] = 0 - abs(mouse[3]);\n";
  }
  return fillTemplate(kSketch, parts);
}

/// With channels or several passes, the sketch also gets a manifest and passes.js.
Port writeP5(const Shader& shader, const MediaLibrary& media, const PortSettings& /*settings*/) {
  porting::ManifestPort ported = makeBrowserPort(shader, media);
  bool usesManifest = ported.hasChannels || ported.passes.size() > 1;
  std::string uniforms;
  for (const auto& [name, uniform] : ported.uniforms) {
    const std::string value = sketchValueOf(uniform);
    usesManifest |= value.empty();
    if (value.empty()) continue;
    uniforms += fmt::format("  program.setUniform('{}', {});\n", name, value);
    if (ported.manifest.contains("uniforms")) ported.manifest["uniforms"].erase(name);
  }

  Port port{std::move(ported.media), "sketch.js"};
  port.files[port.entry] = sketchOf(ported, uniforms, usesManifest);
  port.files["shader.vert"] = kSketchVertex;
  for (const porting::PortedPass& pass : ported.passes) port.files[pass.file] = withOneVoidMain(pass.text);
  port.files["index.html"] =
      fillTemplate(kSketchPage, {{"title", escapedForHtml(ported.credit.title)},
                                 {"scripts", usesManifest ? "<script src=\"passes.js\"></script>\n" : ""}});
  if (usesManifest) {
    ported.manifest["sketch"] = port.entry;
    port.files[manifest::kFileName] = porting::textOfManifest(ported.manifest);
    port.files["passes.js"] = std::string(kPassesScript) + kManifestLoader;
  }
  return port;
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
