// Every port starts from Shadertoy code, so a shader in another dialect is converted to that first.
#pragma once

#include <string>
#include "compat/glsl/parse/program.h"
#include "compat/model/shader.h"

namespace mainimage::porting {

enum class Destination {
  Shadertoy,  // It sets only its built-in uniforms, and has no hover.
  CustomHost  // It also sets constant uniforms, and kPointerUniform.
};

/// Gives each pass that is a whole fragment shader a mainImage(), which computes the dialect's uniforms from
/// Shadertoy's and calls the author's main(). The notes of the result say what will differ. Buffers and
/// channels stay as they are; see rejectBeyondShadertoy(). Throws Error.
[[nodiscard]] Shader asShadertoyShader(const Shader& shader, Destination destination);

/// Returns Shadertoy's current name for a uniform with that binding, or an empty string.
[[nodiscard]] std::string shadertoyNameOf(const UniformBinding& binding);

/// Returns the Shadertoy uniform that can replace `variable` unchanged, or an empty string.
[[nodiscard]] std::string shadertoyNameOf(const glsl::Variable& variable, const UniformTable& table);

/// Returns the binding's value as a GLSL expression of `type`, which is not a struct. Without `hasHover`,
/// iMouse stands for the pointer.
[[nodiscard]] std::string valueInGlsl(const UniformBinding& binding, const glsl::Type& type, bool hasHover);

/// Explains a Shadertoy uniform, for a comment. Returns an empty string for any other name.
[[nodiscard]] std::string_view explainUniform(std::string_view name);

}  // namespace mainimage::porting
