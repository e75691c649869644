#include "compat/glsl/rewrite/names.h"

#include <fmt/format.h>

#include <cctype>

namespace mainimage::glsl {
namespace {

constexpr std::string_view kRoleLetters = " gvpiftm";  // These are in the order of Role.

}  // namespace

std::string mangledName(Role role, std::string_view name) {
  if (role == Role::None || (role == Role::Member && looksLikeSwizzle(name))) return std::string(name);
  return std::string{'_', kRoleLetters[static_cast<int>(role)]}.append(name);
}

std::string mangledName(const Variable& variable) {
  return mangledName(roleOf(variable), variable.name);
}

std::string mangledName(const Function& function) {
  return mangledName(Role::Function, function.name);
}

std::string withSourceNames(std::string_view text) {
  const auto isInName = [&](std::size_t at) { return at < text.size() && isWordCharacter(text[at]); };
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool startsName =
        text[at] == '_' && (at == 0 || !isInName(at - 1)) && isInName(at + 1) && isInName(at + 2);
    if (startsName && kRoleLetters.find(static_cast<char>(text[at + 1] | 0x20)) != std::string_view::npos)
      at += 2;
    result += text[at];
  }
  return result;
}

std::string withVertexNames(std::string text) {
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    if (at > 0 && isWordCharacter(text[at - 1])) continue;
    if (text[at] == '_' || text.compare(at, 3, "mi_") == 0)
      text[at + 1] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[at + 1])));
  }
  return text;
}

std::string spellType(const Program& program, const Type& type) {
  const std::string element = type.base == BaseType::Struct
                                  ? mangledName(Role::Struct, program.structs[type.structure].name)
                                  : keywordOf(type);
  if (type.arraySize == kNone) return element + "[]";
  return type.isArray() ? fmt::format("{}[{}]", element, type.arraySize) : element;
}

}  // namespace mainimage::glsl
