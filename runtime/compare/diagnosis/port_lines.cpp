#include "runtime/compare/diagnosis/port_lines.h"

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <string_view>

#include "compat/base/code_text.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/translate.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::compare {
namespace {

using glsl::ExpressionKind;

/// An expression in one pass of the port.
struct PortExpression {
  const Shader& shader;
  const glsl::Program& program;
  const glsl::Expression& expression;

  [[nodiscard]] const glsl::Variable* variable() const {
    return expression.kind == ExpressionKind::Variable ? &program.variables[expression.symbol] : nullptr;
  }

  [[nodiscard]] bool reads(UniformSemantic semantic) const {
    if (variable() == nullptr || variable()->storage != glsl::Storage::Uniform) return false;
    const auto binding = shader.uniforms.find(variable()->name);
    return binding != shader.uniforms.end() && dependsOn(binding->second, semantic);
  }

  [[nodiscard]] bool calls(std::initializer_list<std::string_view> names) const {
    return expression.builtin != nullptr && std::ranges::count(names, expression.builtin->name) > 0;
  }

  [[nodiscard]] bool readsCoordinates() const {
    return variable() != nullptr &&
           (variable()->name == "gl_FragCoord" || variable()->storage == glsl::Storage::Input);
  }

  [[nodiscard]] bool setsOutput() const {
    if (expression.kind != ExpressionKind::Assignment) return false;
    const int index = glsl::variableBehind(program, expression.operands[0]);
    if (index == glsl::kNone) return false;
    const glsl::Variable& target = program.variables[index];
    return target.storage == glsl::Storage::Output || target.name == "gl_FragColor" ||
           target.name == "gl_FragData";
  }

  /// Whether the expression can make the mistake with this id.
  [[nodiscard]] bool mayCause(std::string_view id) const {
    if (id.starts_with("texture-")) return reads(UniformSemantic::ChannelSampler);
    if (id.ends_with("-flip") || id.starts_with("pixel-") || id == "aspect") return readsCoordinates();
    if (id.starts_with("mouse-"))
      return reads(UniformSemantic::ShadertoyMouse) || reads(UniformSemantic::Pointer);
    if (id.starts_with("time-")) return reads(UniformSemantic::Seconds);
    if (id == "frame-offset") return reads(UniformSemantic::Frame);
    if (id == "gamma") return calls({"pow", "sqrt"});
    if (id == "fmod") return calls({"trunc", "modf"});
    if (id == "atan-swapped") return calls({"atan"});
    if (id == "hash-constant") return calls({"fract"});
    if (id == "matrix-order") return expression.type.isMatrix();
    return (id == "alpha" || id == "channel-order") && setsOutput();
  }
};

/// Returns the lines of the pass, or of all passes if it has no name, that have such a reachable expression.
std::vector<Location> linesWith(const CompiledShader& port, const std::string& passName,
                                const std::function<bool(const PortExpression&)>& isWanted) {
  std::vector<Location> lines;
  if (port.shader.traits.isCrossCompiled) return lines;
  for (const Step& step : port.plan.steps) {
    const Pass& pass = port.shader.passes[step.pass];
    if (!passName.empty() && passName != nameOf(pass)) continue;
    const ParsedStage stage = std::move(parseStages(port.shader, pass).front());
    const std::set<int> reachable = stage.program.reachableFrom({stage.entry});
    for (const glsl::Expression& expression : stage.program.expressions) {
      if (!reachable.contains(expression.function) || !isWanted({port.shader, stage.program, expression}))
        continue;
      const Location line = locate(port.shader, pass, stage.program.tokens[expression.tokens.first].place);
      if (line.line > 0 && std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
    }
  }
  return lines;
}

std::vector<Location> suspectLinesOf(const Cause& cause, const CompiledShader& port) {
  return linesWith(port, cause.pass, [&](const PortExpression& each) { return each.mayCause(cause.id); });
}

/// Returns the causes that an edit belongs to, judging by its line.
std::vector<Cause*> ownersOf(const Edit& edit, std::vector<Cause>& causes, const CompiledShader& port) {
  std::vector<Cause*> owners;
  for (Cause& cause : causes) {
    const bool isAtItsSite = cause.originalLocation.line > 0 && cause.originalLocation == edit.original;
    if (causes.size() == 1 || isAtItsSite || std::ranges::count(suspectLinesOf(cause, port), edit.port) > 0)
      owners.push_back(&cause);
  }
  return owners;
}

}  // namespace

void attachEdits(std::vector<Cause>& causes, const std::vector<Edit>& edits, const CompiledShader& port) {
  if (causes.empty()) {
    const bool isInOnePass = std::ranges::count(edits, edits.front().pass, &Edit::pass) == std::ssize(edits);
    causes.push_back({.id = "code-differs",
                      .message = "The port's code differs from the original's.",
                      .pass = isInOnePass ? edits.front().pass : ""});
  }
  const std::string fix =
      causes.size() == 1
          ? "Change the port as the diff shows. It then matches the original in these frames."
          : "Change the port as the diffs show. With all of them, it matches the original in these frames.";
  const auto give = [&](Cause& cause, const Edit& edit) {
    if (cause.location.line > 0 && !cause.edits.empty()) return;
    cause.location = edit.port;
    if (edit.original.line > 0) cause.originalLocation = edit.original;
    cause.fix = fix;
  };
  std::vector<Edit> unclaimed;
  for (const Edit& edit : edits) {
    const std::vector<Cause*> owners = ownersOf(edit, causes, port);
    for (Cause* owner : owners) give(*owner, edit);
    (owners.empty() ? unclaimed : owners.front()->edits).push_back(edit);
  }
  for (const Edit& edit : unclaimed) {
    const auto bare = std::ranges::find_if(causes, [&](const Cause& cause) { return cause.fix != fix; });
    Cause& owner = bare == causes.end() ? causes.front() : *bare;
    give(owner, edit);
    owner.edits.push_back(edit);
  }
}

void pointAtSuspectLine(Cause& cause, const CompiledShader& port, const align::CodeDiff& diff) {
  if (cause.location.line > 0) return;
  std::vector<Location> lines = suspectLinesOf(cause, port);
  std::erase_if(lines, [&](const Location& line) { return !diff.differsAt(line); });
  if (lines.size() == 1) cause.location = lines.front();
}

Location findOutputLine(const CompiledShader& port) {
  const std::vector<Location> lines = linesWith(port, "Image", &PortExpression::setsOutput);
  return lines.empty() ? Location() : lines.back();
}

bool mayHoldKnownMistake(const Location& line, const CompiledShader& port) {
  constexpr std::array kIds = {"aspect", "mouse-y", "time-scale", "gamma", "hash-constant", "channel-order"};
  const auto isSuspect = [&](const PortExpression& each) {
    return each.reads(UniformSemantic::Resolution) ||
           std::ranges::any_of(kIds, [&](const char* id) { return each.mayCause(id); });
  };
  return std::ranges::count(linesWith(port, "", isSuspect), line) > 0;
}

bool touchesTime(const std::vector<Edit>& edits, const Shader& port) {
  return std::ranges::any_of(port.uniforms, [&](const auto& uniform) {
    const auto mentionsIt = [&](const std::string& line) { return countWord(line, uniform.first) > 0; };
    return dependsOn(uniform.second, UniformSemantic::Seconds) &&
           std::ranges::any_of(edits, [&](const Edit& edit) {
             return std::ranges::any_of(edit.removed, mentionsIt) ||
                    std::ranges::any_of(edit.added, mentionsIt);
           });
  });
}

}  // namespace mainimage::compare
