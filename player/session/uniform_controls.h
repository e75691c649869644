#pragma once

#include <string>
#include <vector>

#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// A custom uniform that the user can adjust: a scalar, a vector, or a short array of either.
struct UniformControl {
  enum class Kind { Float, Integer, Boolean };

  std::string name;
  Kind kind = Kind::Float;
  int components = 1;    // This counts the components of one array element.
  UniformValue initial;  // This holds the components of all elements.
  UniformHint hint;
};

/// Returns the custom uniforms that the code uses, in the order of their declarations.
[[nodiscard]] std::vector<UniformControl> uniformControlsOf(const CompiledShader& shader);

/// Returns `values` without those whose uniform got another type or initial value in an edit.
[[nodiscard]] UniformValues valuesKeptAfterEdit(UniformValues values,
                                                const std::vector<UniformControl>& before,
                                                const std::vector<UniformControl>& after);

}  // namespace mainimage
