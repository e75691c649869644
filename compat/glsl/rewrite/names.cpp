#include "compat/glsl/rewrite/names.h"

#include <fmt/format.h>

#include <cctype>

#include "compat/base/pattern.h"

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
  static const Pattern prefix(fmt::format(R"(\b_(?i:[{}])(\w+))", kRoleLetters.substr(1)));
  return prefix.replace(text, [](const Match& match) { return std::string(match[1]); });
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
  const std::string name = program.describe(type);
  return type.base == BaseType::Struct ? mangledName(Role::Struct, name) : name;
}

}  // namespace mainimage::glsl
