// docs/checking.md lists what these find.
#pragma once

#include "compat/portability/suspect.h"
#include "compat/translate/parse_pass.h"

namespace mainimage {

constexpr std::size_t kMostFindings = 200;

/// All the suspects of one stage of a pass. Needs no GL.
[[nodiscard]] glsl::Suspects findSuspects(const Shader& shader, const Pass& pass, const HostedStage& stage);

/// Only the "uninitialised-variable" and "missing-return" ones, of all stages, the certain ones as warnings
/// and the others as notes. Throws ShaderError.
[[nodiscard]] Diagnostics findRelianceOnZeros(const Shader& shader, const Pass& pass);

/// What is said of the suspect before any trial. It reads the whole text to find the line.
[[nodiscard]] Diagnostic diagnosticOf(const glsl::Suspect& suspect, const Shader& shader, const Pass& pass,
                                      glsl::Place place);

}  // namespace mainimage
