// Ties causes to lines of the port. Hypotheses are tested on the original, so they know none.
#pragma once

#include <vector>

#include "runtime/compare/align/code_diff.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage::compare {

/// Shares out the edits that make the port match among the causes. Without any cause, they become the cause
/// "code-differs".
void attachEdits(std::vector<Cause>& causes, const std::vector<Edit>& edits, const CompiledShader& port);

/// Gives a cause without a line in the port the one line that can have made that mistake, if there is only
/// one: it reads the input or calls the function in question, and is not the original's code.
void pointAtSuspectLine(Cause& cause, const CompiledShader& port, const align::CodeDiff& diff);

/// Returns the last line of the port's Image pass that sets the colour to output, or none.
[[nodiscard]] Location findOutputLine(const CompiledShader& port);

/// Whether one wrong word on this line of the port could amount to a known mistake.
[[nodiscard]] bool mayHoldKnownMistake(const Location& line, const CompiledShader& port);

/// Whether one of the edits is on a line that reads the time, on either side.
[[nodiscard]] bool touchesTime(const std::vector<Edit>& edits, const Shader& port);

}  // namespace mainimage::compare
