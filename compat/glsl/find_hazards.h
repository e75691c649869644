// docs/guides/checking.md lists what these find.
#pragma once

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage {

constexpr std::size_t kMaxFindings = 200;

/// All the suspects of one stage of a pass. Needs no GL.
[[nodiscard]] glsl::Hazards findHazards(const Shader& shader, const Pass& pass, const ParsedStage& stage);

/// Only the "uninitialised-variable" and "missing-return" ones, of all stages, the certain ones as warnings
/// and the others as notes. Throws ShaderError.
[[nodiscard]] Diagnostics findRelianceOnZeros(const Shader& shader, const Pass& pass);

/// What is said of the suspect before any trial. It reads the whole text to find the line.
[[nodiscard]] Diagnostic diagnosticOf(const glsl::Hazard& hazard, const Shader& shader, const Pass& pass,
                                      glsl::SourceLine place);

}  // namespace mainimage
