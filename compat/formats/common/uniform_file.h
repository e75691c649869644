// A uniform file gives values to uniforms that nothing else sets. docs/reference/dialects.md has its format.
#pragma once

#include <span>
#include <string_view>

#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// Throws InputError unless the shader has a uniform of that name, and the value fits it.
void checkSettable(const UniformTable& table, std::span<const DeclaredUniform> declared,
                   const std::string& name, const UniformValue& value);

/// Puts the values of a JSON text into the shader's table. Throws InputError.
void applyUniformFile(Shader& shader, std::string_view json);

/// Whether the code reads a uniform, other than a sampler, that neither the shader nor `chosen` sets.
[[nodiscard]] bool isUnset(const Shader& shader, const DeclaredUniform& uniform, const UniformValues& chosen);

}  // namespace mainimage
