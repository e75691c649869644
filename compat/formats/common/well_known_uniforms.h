// Code that passed through several hosts mixes their names for the time, the resolution and the mouse.
#pragma once

#include <span>

#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// Feeds each uniform, or member of a named block, that has no value yet but a well-known name and a type
/// that fits it, such as `float uTime` or `vec2 screenSize`.
void bindWellKnownUniforms(Shader& shader, std::span<const DeclaredUniform> declared);

}  // namespace mainimage
