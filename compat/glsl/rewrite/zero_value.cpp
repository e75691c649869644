#include "compat/glsl/rewrite/rewrites.h"

#include <fmt/format.h>

#include "compat/base/limits.h"
#include "compat/glsl/parse/literal.h"
#include "compat/glsl/rewrite/names.h"

namespace mainimage::glsl {

std::string zeroValue(const Program& program, const Type& type, InitialValue unset) {
  if (!program.holdsOnlyNumbers(type)) return "";
  if (type.isNumeric() && unset == InitialValue::Garbage) return keywordOf(type) + "(13.37)";
  if (type.isScalar()) return spellLiteral({type.base, 0});
  if (type.isNumeric()) return keywordOf(type) + "(0)";

  std::string parts;
  const auto append = [&](const std::string& part) {
    if (parts.size() > limits::kMaxCodeBytes)
      throw CodeError("too-large", "a variable is too large to be set to zero", {});
    parts.append(parts.empty() ? "" : ", ").append(part);
  };
  if (type.isArray()) {
    const std::string element = zeroValue(program, type.element(), unset);
    for (int i = 0; i < type.arraySize; ++i) append(element);
  } else {
    for (const Field& field : program.structs[type.structure].fields)
      append(zeroValue(program, field.type, unset));
  }
  return fmt::format("{}({})", spellType(program, type), parts);
}

bool isZeroedByLoop(const Variable& variable) {
  constexpr int kMaxListLength = 256;
  const Storage storage = variable.storage;
  return variable.type.arraySize > kMaxListLength && !variable.isConst &&
         (storage == Storage::Global || storage == Storage::Local || storage == Storage::Parameter);
}

std::string zeroingStatement(const Program& program, const Variable& variable, InitialValue unset) {
  const bool loops = isZeroedByLoop(variable);
  const std::string zero = zeroValue(program, loops ? variable.type.element() : variable.type, unset);
  if (zero.empty()) return "";
  if (!loops) return fmt::format("{} = {};", mangledName(variable), zero);
  return fmt::format("for (int mi_i = 0; mi_i < {}; ++mi_i) {}[mi_i] = {};", variable.type.arraySize,
                     mangledName(variable), zero);
}

}  // namespace mainimage::glsl
