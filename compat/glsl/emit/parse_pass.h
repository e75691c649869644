#pragma once

#include <vector>

#include "compat/glsl/emit/parsed_stage.h"
#include "compat/model/shader.h"

namespace mainimage {

/// A pass's code before any rewrite: its fragment shader, then its vertex shader if it has one. For one of
/// the site's passes, `entry` is mainImage or its kin. Throws ShaderError.
[[nodiscard]] std::vector<ParsedStage> parseStages(const Shader& shader, const Pass& pass,
                                                   bool isTraced = false);

[[nodiscard]] ShaderError toSourceErrors(const glsl::CodeError& error, const Shader& shader,
                                         const Pass& pass);

}  // namespace mainimage
