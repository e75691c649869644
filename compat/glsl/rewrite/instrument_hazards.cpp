#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {
namespace {

/// Writes the functions of one wrapper on one line, so that line numbers do not change.
std::string defineWrapper(const std::string& name, const Type& type, const NumberedHazard& numbered) {
  const OperandWrapper& wrapper = numbered.hazard.wrapper;
  const std::string whole = keywordOf(type);
  const std::string operandType = wrapper.takesWholeVector ? whole : keywordOf({type.base});
  std::string text = fmt::format("{0} {1}({2}{0} x) {{ return !({3}) ? x : mi_tests({4}) ? {5} : {6}; }} ",
                                 operandType, name, wrapper.sampler == kNone ? "" : "sampler2D s, ",
                                 wrapper.isUndefined, numbered.number, wrapper.whenTested, wrapper.usual);
  if (operandType == whole) return text;
  std::vector<std::string> components(type.rows);
  for (int i = 0; i < type.rows; ++i) components[i] = fmt::format("{}(x[{}])", name, i);
  return text +
         fmt::format("{0} {1}({0} x) {{ return {0}({2}); }} ", whole, name, fmt::join(components, ", "));
}

/// Returns the token before which a statement can initialize the variable, or kNone.
int findInitializationPoint(const Program& program, int entry, int variable) {
  const auto bodyOf = [&](const Function& function) {
    return program.statements[function.body].tokens.first + 1;
  };
  const Variable& declared = program.variables[variable];
  if (declared.storage == Storage::Global || declared.storage == Storage::Output) {
    const int start = bodyOf(program.functions[entry]);
    return declared.declarator.last < start ? start : kNone;
  }
  for (const Function& function : program.functions) {
    if (function.body != kNone && std::ranges::count(function.parameters, variable) > 0)
      return bodyOf(function);
  }
  for (const Statement& block : program.statements) {
    if (block.kind != StatementKind::Block) continue;
    for (const int child : block.children) {
      const Statement& declaration = program.statements[child];
      if (declaration.kind == StatementKind::Declaration &&
          std::ranges::count(declaration.variables, variable) > 0)
        return declaration.tokens.last + 1;
    }
  }
  return kNone;
}

void addGarbageValue(const Program& program, int entry, const NumberedHazard& numbered, Edits& edits) {
  const Variable& variable = program.variables[numbered.hazard.variable];
  const bool isLocal = variable.storage == Storage::Local || variable.storage == Storage::LoopVariable;
  if (isLocal && variable.type.isNumeric() && variable.type.base != BaseType::Bool) {
    // The garbage goes into the initializer, because a later variable in the same declaration may read it.
    edits.insertBefore(variable.declarator.last + 1,
                       fmt::format("+ {}(mi_tests({}))", keywordOf({variable.type.base}), numbered.number));
  } else if (const int start = findInitializationPoint(program, entry, numbered.hazard.variable);
             start != kNone && !variable.name.empty()) {
    edits.insertBefore(start, fmt::format("if (mi_tests({})) {{ {} }}", numbered.number,
                                          zeroingStatement(program, variable, InitialValue::Garbage)));
  }
}

}  // namespace

void instrumentHazards(const Program& program, int entry, std::span<const NumberedHazard> hazards,
                       Edits& edits) {
  edits.insertBefore(0,
                     fmt::format("uniform ivec2 {0}; uniform float {1}; "
                                 "bool mi_tests(int number) {{ return number >= {0}.x && number < {0}.y; }}",
                                 kTestedHazardsUniform, kNanUniform));
  std::vector<const NumberedHazard*> wrapped;
  for (const NumberedHazard& numbered : hazards) {
    if (numbered.hazard.variable != kNone) addGarbageValue(program, entry, numbered, edits);
    if (numbered.hazard.operand != kNone) wrapped.push_back(&numbered);
  }
  // Where two operands begin at the same token, the outer one must come first.
  std::ranges::sort(wrapped, std::greater(),
                    [](const NumberedHazard* numbered) { return numbered->hazard.operand; });
  for (std::size_t i = 0; i < wrapped.size(); ++i) {
    const Expression& operand = program.expressions[wrapped[i]->hazard.operand];
    const int sampler = wrapped[i]->hazard.wrapper.sampler;
    const std::string name = fmt::format("mi_wrap{}", i);
    edits.insertBefore(0, defineWrapper(name, operand.type, *wrapped[i]));
    edits.insertBefore(
        operand.tokens.first,
        fmt::format("{}({}(", name, sampler == kNone ? "" : mangledName(program.variables[sampler]) + ", "));
    edits.insertAfter(operand.tokens.last, "))");
  }
}

}  // namespace mainimage::glsl
