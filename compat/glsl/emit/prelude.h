#pragma once

#include <string>

#include "compat/glsl/parse/preprocessor.h"
#include "compat/model/shader.h"

namespace mainimage {

/// What a pass may use without declaring it, as GLSL that goes through the translator like the rest.
[[nodiscard]] std::string preludeOf(const Pass& pass);

/// The macros and the line numbering that the pass would meet on the site.
[[nodiscard]] glsl::PreprocessorOptions shadertoyPreprocessorOptions(PassKind kind);

}  // namespace mainimage
