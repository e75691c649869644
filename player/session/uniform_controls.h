#pragma once

#include <string>
#include <vector>

#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// A uniform of the shader's own that a person can adjust: a scalar, a vector, or a short array of them.
struct UniformControl {
  enum class Kind { Float, Integer, Boolean };

  std::string name;
  Kind kind = Kind::Float;
  int components = 1;    // Of one element.
  UniformValue initial;  // Of all elements.
  UniformHint hint;
};

/// Those that the code makes use of, in the order of their declarations.
[[nodiscard]] std::vector<UniformControl> uniformControlsOf(const CompiledShader& shader);

/// After an edit: all of `values` but those whose uniform has another type or another initial value now.
[[nodiscard]] UniformValues valuesKeptAfterEdit(UniformValues values,
                                                const std::vector<UniformControl>& before,
                                                const std::vector<UniformControl>& after);

}  // namespace mainimage
