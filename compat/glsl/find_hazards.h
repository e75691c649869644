// docs/reference/findings.md lists what these functions find.
#pragma once

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage {

constexpr std::size_t kMaxFindings = 200;

/// Finds all hazards in one stage of a pass. Needs no GL.
[[nodiscard]] glsl::Hazards findHazards(const Shader& shader, const Pass& pass, const ParsedStage& stage);

/// Reports only "uninitialised-variable" and "missing-return", for all stages. Certain findings are warnings,
/// and the others are notes. Throws ShaderError.
[[nodiscard]] Diagnostics findRelianceOnZeros(const Shader& shader, const Pass& pass);

/// Returns the diagnostic for a hazard whose effect on the image has not been tested.
[[nodiscard]] Diagnostic diagnosticOf(const glsl::Hazard& hazard, const Shader& shader, const Pass& pass,
                                      glsl::SourceLine place);

}  // namespace mainimage
