// Describes how a port would run in the program that it was written for: its host.
#pragma once

#include <vector>

#include "compat/glsl/rewrite/guarantees.h"
#include "compat/model/shader.h"
#include "runtime/compare/measure/side_by_side.h"

namespace mainimage::compare {

/// Returns WebGL's guarantees for a dialect that only runs in a browser, and no guarantees otherwise.
[[nodiscard]] glsl::Guarantees guaranteesOfHost(const Shader& shader);

/// Returns the reasons why the host would reject the port's text as written, without mainimage's repairs and
/// rewrites. Throws ShaderError.
[[nodiscard]] std::vector<Cause> findHostErrors(const Shader& port);

/// A single file of code cannot say what its samplers read, so it inherits the original's media and keyboard
/// channels. Returns whether it inherited any.
bool inheritChannels(const Shader& original, Shader& port);

[[nodiscard]] Cause compileErrorCause(const Diagnostic& error);

/// Returns a cause for each of WebGL's guarantees that changes what the port draws. `guarded` is the port
/// compiled with all of them, and `unguarded` with none.
[[nodiscard]] std::vector<Cause> findWebglReliance(const Scenario& scenario, const Side& unguarded,
                                                   const Side& guarded);

}  // namespace mainimage::compare
