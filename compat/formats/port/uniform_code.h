// What uniforms mean, said in GLSL in terms of the site's own.
#pragma once

#include <string>

#include "compat/glsl/parse/program.h"
#include "compat/model/shader.h"

namespace mainimage::porting {

/// The site's present name for a uniform with that binding; empty if the site has none.
[[nodiscard]] std::string shadertoyNameOf(const UniformBinding& binding);

/// The site's uniform that can simply stand for `variable`; empty if there is none.
[[nodiscard]] std::string shadertoyNameOf(const glsl::Variable& variable, const UniformTable& table);

/// An expression of that type, which is no struct. Without `hasHover`, iMouse stands for the pointer.
[[nodiscard]] std::string valueInGlsl(const UniformBinding& binding, const glsl::Type& type, bool hasHover);

/// What a host must put in the site's uniform of that name, for a comment; empty for any other name.
[[nodiscard]] std::string_view explainUniform(std::string_view name);

}  // namespace mainimage::porting
