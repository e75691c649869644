#pragma once

#include <string>
#include <vector>

#include "runtime/compiled_shader.h"

namespace mainimage {

/// A uniform of the shader's own that a person can adjust: a scalar, a vector, or a short array of them.
struct Knob {
  enum class Kind { Float, Integer, Boolean };

  std::string name;
  Kind kind = Kind::Float;
  int components = 1;    // Of one element.
  UniformValue initial;  // Of all elements.
  UniformHint hint;
};

/// Those that the code makes use of, in the order of their declarations.
[[nodiscard]] std::vector<Knob> knobsOf(const CompiledShader& shader);

/// After an edit: all of `values` but those whose uniform has another type or another initial value now.
[[nodiscard]] UniformValues valuesThatSurvive(UniformValues values, const std::vector<Knob>& before,
                                              const std::vector<Knob>& after);

}  // namespace mainimage
