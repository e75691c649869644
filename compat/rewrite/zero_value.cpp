#include "compat/rewrite/zero_value.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/parse/literal.h"
#include "compat/rewrite/names.h"

namespace mainimage::glsl {

std::string zeroValue(const Program& program, const Type& type) {
  if (program.componentCount(type) == 0) return "";
  if (type.isScalar()) return spellLiteral({type.base, 0});
  if (type.isNumeric()) return keywordOf(type) + "(0)";

  std::string parts;
  const auto append = [&](const std::string& part) {
    if (parts.size() > limits::kCodeBytes)
      throw CodeError("too-large", "a variable is too large to be set to zero", {});
    parts.append(parts.empty() ? "" : ", ").append(part);
    return !part.empty();
  };
  if (type.isArray()) {
    const std::string element = zeroValue(program, type.element());
    for (int i = 0; i < type.arraySize; ++i) {
      if (!append(element)) return "";
    }
  } else {
    for (const Field& field : program.structs[type.structure].fields) {
      if (!append(zeroValue(program, field.type))) return "";
    }
  }
  return fmt::format("{}({})", spellType(program, type), parts);
}

}  // namespace mainimage::glsl
