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

constexpr const char* kSketchOfExpressions = R"(let program;
function setup() {{ createCanvas(windowWidth, windowHeight, WEBGL); program = createShader("", "{}"); }}
function draw() {{ shader(program); {} rect(0, 0, 1, 1); }})";

/// Throws Error.
ExpressionBindings traceExpressions(const std::vector<std::string>& expressions) {
  std::string declarations;
  std::string calls;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    declarations += fmt::format("uniform vec4 u{};", i);
    calls += fmt::format("program.setUniform('u{}', {}\n);", i, expressions[i]);
  }
  const UniformTable uniforms = uniformsSetBy({"", fmt::format(kSketchOfExpressions, declarations, calls)},
                                              [](const std::string&) { return std::nullopt; });
  ExpressionBindings bindings;
  for (std::size_t i = 0; i < expressions.size(); ++i) {
    if (const auto found = uniforms.find(fmt::format("u{}", i)); found != uniforms.end())
      bindings[expressions[i]] = found->second;
  }
  return bindings;
}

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

std::optional<UniformBinding> bindingOfExpression(const std::string& expression) try {
  const ExpressionBindings bindings = traceExpressions({expression});
  return bindings.empty() ? std::nullopt : std::optional(bindings.begin()->second);
} catch (const ShaderError&) {
  return std::nullopt;
}

ExpressionBindings bindingsOfPlainExpressions(std::vector<std::string> expressions) try {
  // Each condition would double the runs of the trace, and an assignment could affect another expression.
  static const Pattern isNotPlain(R"([?<>=&|!;]|\+\+|--|random|Seed|Detail|Mode)");
  std::erase_if(expressions, [](const std::string& expression) { return isNotPlain.isIn(expression); });
  return expressions.empty() ? ExpressionBindings() : traceExpressions(expressions);
} catch (const Error&) {
  return {};
}

}  // namespace mainimage::p5
