// float buffer; vec2 fma(vec2 p)   ->   float _vbuffer; vec2 _ffma(vec2 _pp)
//
// With a prefix on every name, no keyword, built-in or macro of any driver can clash with one, and
// nothing that we add can be hidden by one. Each role has its own, so that a type stays usable
// where a variable has its name.
#pragma once

#include <string>
#include <string_view>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

[[nodiscard]] std::string mangledName(Role role, std::string_view name);
[[nodiscard]] std::string mangledName(const Variable& variable);
[[nodiscard]] std::string mangledName(const Function& function);

/// A driver's message, or its name for a uniform, with the names as the author wrote them.
[[nodiscard]] std::string withSourceNames(std::string_view text);

/// _fmain(_vuv)   ->   _Fmain(_Vuv), so that a translated vertex shader can stand beside a fragment shader.
[[nodiscard]] std::string withVertexNames(std::string text);

/// The type as the driver knows it: "_tRay[3]".
[[nodiscard]] std::string spellType(const Program& program, const Type& type);

}  // namespace mainimage::glsl
