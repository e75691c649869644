#include <fmt/format.h>

#include "compat/base/limits.h"
#include "compat/glsl/parse/type.h"
#include "compat/glsl/rewrite/names.h"
#include "compat/glsl/rewrite/rewrites.h"

namespace mainimage::glsl {

std::string zeroValue(const Program& program, const Type& type, InitialValue initial) {
  if (!program.holdsOnlyNumbers(type)) return "";
  if (type.isNumeric() && initial == InitialValue::Garbage) return keywordOf(type) + "(13.37)";
  if (type.isScalar()) return spellLiteral({type.base, 0});
  if (type.isNumeric()) return keywordOf(type) + "(0)";

  std::string parts;
  const auto append = [&](const std::string& part) {
    checkLimit(parts.size(), limits::kMaxCodeBytes, "bytes of zero initializers");
    parts.append(parts.empty() ? "" : ", ").append(part);
  };
  if (type.isArray()) {
    const std::string element = zeroValue(program, type.element(), initial);
    for (int i = 0; i < type.arraySize; ++i) append(element);
  } else {
    for (const Field& field : program.structs[type.structure].fields)
      append(zeroValue(program, field.type, initial));
  }
  return fmt::format("{}({})", spellType(program, type), parts);
}

bool isZeroedByLoop(const Variable& variable) {
  constexpr int kMaxListLength = 256;
  const Storage storage = variable.storage;
  return variable.type.arraySize > kMaxListLength && !variable.isConst &&
         (storage == Storage::Global || storage == Storage::Local || storage == Storage::Parameter);
}

std::string zeroingStatement(const Program& program, const Variable& variable, InitialValue initial) {
  const bool loops = isZeroedByLoop(variable);
  const std::string zero = zeroValue(program, loops ? variable.type.element() : variable.type, initial);
  if (zero.empty()) return "";
  if (!loops) return fmt::format("{} = {};", mangledName(variable), zero);
  return fmt::format("for (int mi_i = 0; mi_i < {}; ++mi_i) {}[mi_i] = {};", variable.type.arraySize,
                     mangledName(variable), zero);
}

void zeroVariables(const Program& program, Edits& edits, InitialValue initial, const SkipMask& variables) {
  for (const Variable& variable : program.variables) {
    if (isSkipped(variables, &variable - program.variables.data())) continue;
    if (!variable.isPrivate() || variable.isConst || variable.initializer != kNone ||
        isZeroedByLoop(variable))
      continue;
    const std::string zero = zeroValue(program, variable.type, initial);
    if (!zero.empty()) edits.insertAfter(variable.declarator.last, "= " + zero);
  }
  // An anonymous struct needs a name for the constructor of its zero value.
  for (const Struct& structure : program.structs) {
    if (structure.isAnonymous)
      edits.insertAfter(structure.keyword, mangledName(Role::Struct, structure.name));
  }

  for (const Function& function : program.functions) {
    if (function.body == kNone) continue;
    for (const int index : function.parameters) {
      const Variable& parameter = program.variables[index];
      if (parameter.direction != Direction::Out || parameter.name.empty() || isSkipped(variables, index))
        continue;
      edits.insertAfter(program.statements[function.body].tokens.first,
                        zeroingStatement(program, parameter, initial));
    }
  }
}

std::vector<std::string> zeroLongArrays(const Program& program, Edits& edits, InitialValue initial,
                                        const SkipMask& variables) {
  std::vector<std::string> functions;
  for (const Variable& variable : program.variables) {
    if (isSkipped(variables, &variable - program.variables.data())) continue;
    if (!isZeroedByLoop(variable) || variable.storage == Storage::Parameter || variable.initializer != kNone)
      continue;
    std::string clearing = zeroingStatement(program, variable, initial);
    if (variable.storage == Storage::Global) {
      functions.push_back(fmt::format("mi_clear{}", variable.declarator.first));
      clearing = fmt::format("void {}() {{ {} }}", functions.back(), clearing);
    }
    edits.interruptDeclaration(variable, variable.declarator.last + 1, clearing);
  }
  return functions;
}

}  // namespace mainimage::glsl
