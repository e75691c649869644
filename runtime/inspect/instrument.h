#pragma once

#include <utility>

#include "compat/translate/translate.h"

namespace mainimage {

/// Translates a pass with one more rewrite, after the usual ones, of its fragment stage alone.
[[nodiscard]] inline TranslatedPass translateInstrumented(
    const Shader& shader, const Pass& pass,
    const std::function<void(const glsl::Program&, glsl::Edits&)>& rewrite) {
  bool isVertexNext = pass.host && !pass.host->vertex.empty();
  return translate(shader, pass, {.lastRewrite = [&](const glsl::Program& program, glsl::Edits& edits) {
                     if (!std::exchange(isVertexNext, false)) rewrite(program, edits);
                   }});
}

}  // namespace mainimage
