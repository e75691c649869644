// float buffer; vec2 fma(vec2 p)   ->   float _vbuffer; vec2 _ffma(vec2 _pp)
//
// Name mangling. With a prefix on every name, none can clash with a driver's keywords, built-ins or macros,
// or hide code that we add. Each role has its own prefix, so a type stays usable where a variable has the
// same name.
#pragma once

#include <string>
#include <string_view>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

[[nodiscard]] std::string mangledName(Role role, std::string_view name);
[[nodiscard]] std::string mangledName(const Variable& variable);
[[nodiscard]] std::string mangledName(const Function& function);

/// The mangled name of a variable that the prelude declares.
[[nodiscard]] inline std::string preludeName(std::string_view name) {
  return mangledName(Role::Provided, name);
}

/// Removes the prefixes from a driver's message or uniform name.
[[nodiscard]] std::string withSourceNames(std::string_view text);

/// _fmain(_vuv)   ->   _Fmain(_Vuv), so that a vertex shader's names do not clash with a fragment shader's.
[[nodiscard]] std::string withVertexNames(std::string text);

/// Spells a type with its mangled name, as in "_tRay[3]".
[[nodiscard]] std::string spellType(const Program& program, const Type& type);

}  // namespace mainimage::glsl
