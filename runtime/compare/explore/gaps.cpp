#include "runtime/compare/explore/gaps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/emit/parse_pass.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::compare {
namespace {

using Fingerprint = std::size_t;

/// Hashes each expression without its names and parentheses, and without the clamp() that a port puts around
/// an index.
std::vector<Fingerprint> fingerprintsOf(const glsl::Program& program) {
  using Kind = glsl::ExpressionKind;
  std::vector<Fingerprint> prints;
  for (const glsl::Expression& expression : program.expressions) {
    std::vector<int> operands = expression.operands;
    std::string text = std::to_string(static_cast<int>(expression.kind));
    const bool isPartOfUniform =
        expression.kind == Kind::Swizzle && expression.type.isVector() &&
        program.operand(expression, 0).kind == Kind::Variable &&
        program.variables[program.operand(expression, 0).symbol].storage == glsl::Storage::Uniform;
    if (expression.value) {
      text = fmt::format("={}", fmt::join(*expression.value, ","));
      operands.clear();
    } else if (expression.kind == Kind::Parenthesized || isPartOfUniform) {
      prints.push_back(prints[operands.front()]);
      continue;
    } else if (expression.builtin != nullptr) {
      text += expression.builtin->name;
    } else if (expression.kind == Kind::Swizzle) {
      for (const char letter : program.keyText(expression))
        text += std::to_string(glsl::swizzleIndex(letter));
    } else if (expression.kind == Kind::Member) {
      text += std::to_string(expression.symbol);
    } else if (expression.kind == Kind::Index) {
      const glsl::Expression& index = program.operand(expression, 1);
      if (index.builtin != nullptr && index.builtin->name == "clamp")
        operands.back() = index.operands.front();
    } else if (expression.kind >= Kind::Prefix) {
      text += program.keyText(expression);
    }
    for (const int operand : operands) text += fmt::format(" {}", prints[operand]);
    prints.push_back(std::hash<std::string>()(text));
  }
  return prints;
}

/// Returns, for each expression, whether its value may come from a variable that `isSource` accepts.
std::vector<bool> findDependents(const glsl::Program& program, const std::function<bool(int)>& isSource) {
  const std::vector<std::vector<int>> writes = findWrites(program);
  std::vector<bool> expressions(program.expressions.size());
  std::vector<bool> variables(program.variables.size());
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    const auto mark = [&](std::vector<bool>::reference flag, bool isDependent) {
      hasChanged |= isDependent && !flag;
      flag = flag || isDependent;
    };
    const auto anyOf = [&](const std::vector<int>& list) {
      return std::ranges::any_of(list, [&](int expression) -> bool { return expressions[expression]; });
    };
    for (int index = 0; index < std::ssize(variables); ++index) {
      const int initializer = program.variables[index].initializer;
      mark(variables[index], isSource(index) || anyOf(writes[index]) ||
                                 (initializer != glsl::kNone && expressions[initializer]));
    }
    for (std::size_t index = 0; index < expressions.size(); ++index) {
      const glsl::Expression& expression = program.expressions[index];
      mark(expressions[index], expression.kind == glsl::ExpressionKind::Variable
                                   ? variables[expression.symbol]
                                   : anyOf(expression.operands));
      for (std::size_t i = 0; expression.kind == glsl::ExpressionKind::Call && i < expression.operands.size();
           ++i)
        mark(variables[program.functions[expression.symbol].parameters[i]],
             expressions[expression.operands[i]]);
    }
  }
  return expressions;
}

/// A port may add zeros where WebGL supplies them.
bool isZeroing(const glsl::Program& program, const glsl::Expression& expression) {
  const bool assigns =
      expression.kind == glsl::ExpressionKind::Assignment && program.keyText(expression) == "=";
  const auto& value = (assigns ? program.operand(expression, 1) : expression).value;
  return value && std::ranges::all_of(*value, [](double component) { return component == 0; });
}

/// Returns whether a whole expression within the tokens has no equal on the other side.
bool hasUniqueCode(const glsl::Program& program, const std::vector<Fingerprint>& prints, glsl::Span tokens,
                   const std::unordered_set<Fingerprint>& others) {
  int end = tokens.last;
  for (int index = std::ssize(prints) - 1; index >= 0; --index) {
    const glsl::Expression& expression = program.expressions[index];
    if (expression.tokens.first < tokens.first || expression.tokens.last > end) continue;
    if (!others.contains(prints[index]) && !isZeroing(program, expression)) return true;
    end = expression.tokens.first - 1;
  }
  return false;
}

/// Code under a condition on the pixel's position was tried for millions of pixels, and is taken as dead. A
/// condition on time, the mouse or a game's state may only be waiting for an input that was not found.
std::optional<Probe> findWaitingCode(const ParsedStage& stage, const std::vector<Probe>& unreached,
                                     const std::unordered_set<Fingerprint>& others) {
  const glsl::Program& program = stage.program;
  const std::vector<int>& parameters = program.functions[stage.entry].parameters;
  const std::vector<bool> variesByPixel = findDependents(program, [&](int index) {
    const glsl::Variable& variable = program.variables[index];
    return variable.name == "gl_FragCoord" || variable.storage == glsl::Storage::Input ||
           std::ranges::count(parameters, index) > 0;
  });
  const std::vector<bool> variesByInput = findDependents(
      program, [&](int index) { return program.variables[index].storage == glsl::Storage::Uniform; });
  const std::vector<Fingerprint> prints = fingerprintsOf(program);
  const auto waits = [&](const Probe& probe) {
    return probe.condition != glsl::kNone && variesByInput[probe.condition] &&
           !variesByPixel[probe.condition];
  };
  const bool anyWaits = std::ranges::any_of(unreached, waits);
  for (const Probe& probe : unreached) {
    if (!(probe.kind == ProbeKind::Function ? anyWaits : waits(probe))) continue;
    if ((waits(probe) && !others.contains(prints[probe.condition])) ||
        hasUniqueCode(program, prints, {probe.firstToken, probe.lastToken}, others))
      return probe;
  }
  return std::nullopt;
}

std::optional<Cause> findUntestedCode(ExploredSide own, const Shader& other, bool isPort) {
  const Shader& shader = own.side.compiled->shader;
  std::unordered_set<Fingerprint> others;
  for (std::size_t index = 0; index < shader.passes.size(); ++index) {
    const std::vector<Probe> unreached = own.coverage.unreached(index);
    if (unreached.empty()) continue;
    for (std::size_t i = 0, count = others.empty() ? other.passes.size() : 0; i < count; ++i)
      std::ranges::copy(fingerprintsOf(parseStages(other, other.passes[i]).front().program),
                        std::inserter(others, others.end()));
    const Pass& pass = shader.passes[index];
    const std::optional<Probe> waiting =
        findWaitingCode(parseStages(shader, pass).front(), unreached, others);
    if (!waiting) continue;
    Cause cause = {
        "untested-code",
        fmt::format("No input was found that runs this code of the {}, and the {} does not have the same.",
                    isPort ? "port" : "original", isPort ? "original" : "port"),
        "Compare it by eye, or reach it with --start, --frames, --date, --set or more --effort.",
        nameOf(pass)};
    (isPort ? cause.location : cause.originalLocation) = locate(shader, pass, waiting->place);
    return cause;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Cause> findGaps(const InputSpace& space, ExploredSide original, ExploredSide port) {
  std::vector<Cause> gaps;
  if (!space.unpairedUniforms.empty()) {
    gaps.push_back({"unpaired-uniform",
                    fmt::format("No uniform of the port could be paired with the original's {}, so only the "
                                "usual value was compared.",
                                fmt::join(space.unpairedUniforms, ", ")),
                    "Give the uniform the same name in both, or fix its value with --set."});
  }
  const Shader& first = original.side.compiled->shader;
  const Shader& second = port.side.compiled->shader;
  if (first.traits.isCrossCompiled != second.traits.isCrossCompiled)
    return gaps;  // No code would look alike.
  std::optional<Cause> untested = findUntestedCode(port, first, true);
  if (!untested) untested = findUntestedCode(original, second, false);
  if (untested) gaps.push_back(*untested);
  return gaps;
}

}  // namespace mainimage::compare
