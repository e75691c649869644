#include "compat/glsl/parse/program.h"

#include <fmt/format.h>

#include <algorithm>

namespace mainimage::glsl {

std::int64_t Program::componentCount(const Type& type) const {
  if (type.isArray()) return std::max(type.arraySize, 0) * componentCount(type.element());
  if (type.base == BaseType::Struct) return structs[type.structure].componentCount;
  return type.isNumeric() ? type.rows * type.columns : 0;
}

bool Program::holdsOnlyNumbers(const Type& type) const {
  return componentCount(type) > 0 &&
         (type.base != BaseType::Struct || structs[type.structure].holdsOnlyNumbers);
}

std::string Program::describe(const Type& type) const {
  const std::string element = type.base == BaseType::Struct ? structs[type.structure].name : keywordOf(type);
  if (type.arraySize == kNone) return element + "[]";
  return type.isArray() ? fmt::format("{}[{}]", element, type.arraySize) : element;
}

int Program::findDefinition(std::string_view name, const std::vector<std::string_view>& types) const {
  const auto hasType = [&](int parameter, std::string_view type) {
    return type.empty() || variables[parameter].type == builtinType(type);
  };
  const auto found = std::ranges::find_if(functions, [&](const Function& function) {
    return function.name == name && function.body != kNone &&
           std::ranges::equal(function.parameters, types, hasType);
  });
  return found == functions.end() ? kNone : static_cast<int>(found - functions.begin());
}

std::vector<bool> Program::findUsedVariables() const {
  std::vector<bool> isUsed(variables.size());
  for (const Expression& expression : expressions) {
    if (expression.kind == ExpressionKind::Variable) isUsed[expression.symbol] = true;
  }
  return isUsed;
}

std::set<int> Program::reachableFrom(std::vector<int> roots) const {
  for (const Expression& expression : expressions) {
    if (expression.kind == ExpressionKind::Call && expression.function == kNone)
      roots.push_back(expression.symbol);
  }
  std::set<int> reached = {kNone};
  while (!roots.empty()) {
    const int function = roots.back();
    roots.pop_back();
    const std::set<int>& callees = functions[function].callees;
    if (reached.insert(function).second) roots.insert(roots.end(), callees.begin(), callees.end());
  }
  return reached;
}

Role roleOf(const Variable& variable) {
  if (variable.storage == Storage::Parameter) return Role::Parameter;
  if (variable.storage == Storage::LoopVariable) return Role::LoopVariable;
  return variable.isFromPrelude ? Role::Provided : Role::Variable;
}

}  // namespace mainimage::glsl
