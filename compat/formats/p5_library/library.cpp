#include "compat/formats/p5_library/library.h"

#include <fmt/format.h>

#include <tuple>

#include "compat/base/pattern.h"
#include "compat/formats/script/trace/trace.h"
#include "generated/p5_drawing_script.h"
#include "generated/p5_sketch_script.h"
#include "generated/p5_values_script.h"

namespace mainimage::p5 {
namespace {

// A manifest's passes.js draws with WebGL itself. Only the uniforms of its draws are of interest here.
constexpr const char* kManifestStandIns = R"(
globalThis.loadManifest = () => ({});
globalThis.Passes = class { draw() { api.rect(0, 0, 1, 1); } };
)";

constexpr const char* kSketchOfExpression = R"(let program;
function setup() {{ createCanvas(windowWidth, windowHeight, WEBGL); program = createShader("", "uniform vec4 u;"); }}
function draw() {{ shader(program); program.setUniform("u", {}
); rect(0, 0, 1, 1); }})";

}  // namespace

ScriptPackage packageOf(Code scripts) {
  // A sketch that was written for a bundler imports the library, which is already there.
  static const Pattern import(R"(^[ \t]*import +(?:\* +as +)?p5 +from +["']p5["'];?)");
  for (CodePiece& script : scripts) script.text = import.replace(script.text, "");
  return {.library = std::string(kP5ValuesScript) + kP5DrawingScript + kP5SketchScript,
          .scripts = std::move(scripts)};
}

UniformTable uniformsSetBy(const CodePiece& sketch, const ScriptCodeReader& readCode) {
  ScriptPackage package = packageOf({sketch});
  package.library += kManifestStandIns;
  std::ignore = tryScript(package, readCode);
  return traceUniforms(package);
}

std::optional<UniformBinding> bindingOfExpression(std::string_view expression) try {
  const UniformTable uniforms = uniformsSetBy({"", fmt::format(kSketchOfExpression, expression)},
                                              [](const std::string&) { return std::nullopt; });
  const auto value = uniforms.find("u");
  return value == uniforms.end() ? std::nullopt : std::optional(value->second);
} catch (const ShaderError&) {
  return std::nullopt;
}

}  // namespace mainimage::p5
