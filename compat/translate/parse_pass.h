#pragma once

#include <vector>

#include "compat/shader.h"
#include "compat/translate/hosted_stage.h"

namespace mainimage {

/// A pass's code before any rewrite: its fragment shader, then its vertex shader if it has one. For one of
/// the site's passes, `entry` is mainImage or its kin. Throws ShaderError.
[[nodiscard]] std::vector<HostedStage> parseStages(const Shader& shader, const Pass& pass,
                                                   bool isTraced = false);

[[nodiscard]] ShaderError blameAuthor(const glsl::CodeError& error, const Shader& shader, const Pass& pass);

}  // namespace mainimage
