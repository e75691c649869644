#pragma once

#include <optional>
#include <string>

#include "compat/glsl/editing/code_range.h"
#include "compat/glsl/emit/translate.h"

namespace mainimage {

/// The alpha of a pixel in which the expression was not evaluated. Its colour is black.
constexpr float kNotEvaluated = -1.25e-30F;

struct PreviewPass {
  std::size_t pass = 0;  // This is an index into Shader::passes.
  TranslatedPass translated;
  std::string type;  // For example "vec2".
  int components = 0;
};

/// o = vec4(sin(a * b));   ->   o = vec4(sin(mi_record((a * b))));
///
/// Translates the first pass that runs the expression or declares the variable in `range`, so that it outputs
/// that value in place of its colour. The last evaluation in each pixel counts, and the target of an
/// assignment has its new value. Returns nothing unless the range is a whole expression with at most four
/// components.
[[nodiscard]] std::optional<PreviewPass> translatePreview(const Shader& shader, const CodeRange& range,
                                                          LoopCheck loopCheck = LoopCheck::None);

}  // namespace mainimage
