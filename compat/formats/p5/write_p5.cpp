#include "compat/formats/p5/write_p5.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/manifest/manifest.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/web/web.h"
#include "generated/date_script.h"
#include "generated/p5_passes_script.h"
#include "generated/webgl_passes_script.h"

namespace mainimage {
namespace {

constexpr const char* kSketchPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{title}}</title>
<style>body { margin: 0; background: black } canvas { display: block; outline: 0{{touch}} }</style>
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
// p5.js 1 loads the files here, and p5.js 2 at the start of setup().
function preload() {
{{preloading}}}

async function setup() {
{{loading}}  createCanvas(windowWidth, windowHeight, WEBGL);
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
// Shadertoy's iMouse, with y up: the last drag, then the press. w turns negative after a frame,
// and z on release. A tap that is shorter than a frame still shows in one.
const mouse = [0, 0, 0, 0];
)";

constexpr const char* kSketchMouse = R"(function mousePressed() {
  mouseDragged();
  mouse[2] = mouse[0];
  mouse[3] = mouse[1];
}

// p5.js 1 does not call mousePressed() for a finger that drags.
function touchStarted() {
  mousePressed();
}

function mouseDragged() {
  mouse[0] = floor(mouseX);
  mouse[1] = floor(height - mouseY);
}
)";

constexpr const char* kSketchPointer =
    R"(// Returns the pointer with y up. The third number becomes 1 once the pointer has moved.
function pointerNow() {
  const isKnown = mouseX != 0 || mouseY != 0 ? 1 : 0;
  return [mouseX, isKnown * (height - mouseY), isKnown];
}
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

/// A pass that had a vertex shader keeps the functions that fed it, whose names our own reader needs again.
std::string withoutHostNames(const std::string& text) {
  static const Pattern prefix(R"(\bhostInput_)");
  return prefix.replace(text, "vertexInput_");
}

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
  const auto load = [&](const std::string& variable, const std::string& call) {
    variables.push_back(variable);
    parts["preloading"] += fmt::format("  {} = {};\n", variable, call);
    parts["loading"] += fmt::format("  {} ?\?= await {};\n", variable, call);
  };
  for (const porting::PortedPass& pass : ported.passes) {
    const std::string variable = sketchVariableOf(pass);
    load(variable, fmt::format("loadShader('shader.vert', '{}')", pass.file));
    parts["drawing"] += fmt::format("  useShader({});\n", variable);
    parts["drawing"] += usesManifest ? fmt::format("  passes.draw('{}', seconds);\n", pass.name)
                                     : "  rect(-width / 2, -height / 2, width, height);\n";
  }
  if (usesManifest) {
    load("manifest", fmt::format("loadManifest('{}')", manifest::kFileName));
    variables.emplace_back("passes");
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
    parts["drawing"].insert(0, "  if (!mouseIsPressed && mouse[3] <= 0) mouse[2] = 0 - abs(mouse[2]);\n");
    parts["drawing"] += "  mouse[3] = 0 - abs(mouse[3]);\n";
  }
  return fillTemplate(kSketch, parts);
}

}  // namespace

Port writeP5(const Shader& shader, const MediaLibrary& media, const PortSettings& /*settings*/) {
  porting::ManifestPort ported = makeBrowserPort(shader, media);
  bool usesManifest = ported.hasChannels || ported.passes.size() > 1;
  const std::string sizes = fmt::to_string(fmt::join(sizeFormulasOf(ported), " "));
  std::string uniforms;
  for (const auto& [name, uniform] : ported.uniforms) {
    // passes.js needs the value of a uniform that decides a buffer's size.
    const std::string value = countWord(sizes, name) > 0 ? "" : sketchValueOf(uniform);
    usesManifest |= value.empty();
    if (value.empty()) continue;
    uniforms += fmt::format("  program.setUniform('{}', {});\n", name, value);
    if (ported.manifest.contains("uniforms")) ported.manifest["uniforms"].erase(name);
  }

  Port port{std::move(ported.media), "sketch.js"};
  port.files[port.entry] = sketchOf(ported, uniforms, usesManifest);
  port.files["shader.vert"] = kSketchVertex;
  for (const porting::PortedPass& pass : ported.passes)
    port.files[pass.file] = withOneVoidMain(withoutHostNames(pass.text));
  port.files["index.html"] =
      fillTemplate(kSketchPage, {{"title", escapedForHtml(ported.credit.title)},
                                 {"touch", ported.uniforms.contains("iMouse") ? "; touch-action: none" : ""},
                                 {"scripts", usesManifest ? "<script src=\"passes.js\"></script>\n" : ""}});
  if (usesManifest) {
    ported.manifest["sketch"] = port.entry;
    port.files[manifest::kFileName] = porting::textOfManifest(ported.manifest);
    port.files["passes.js"] =
        fmt::format("{}\n{}\n{}", passRunnerScript(ported), kWebGlPassesScript, kP5PassesScript);
  }
  return port;
}

}  // namespace mainimage
