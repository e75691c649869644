#pragma once

#include "compat/rewrite/guarantees.h"
#include "tools/compare/side_by_side.h"

namespace mainimage::compare {

[[nodiscard]] Side compileSide(const gl::Device& device, const Shader& shader, CompileOptions options,
                               const glsl::Guarantees& guarantees);

/// Which of WebGL's guarantees change what the port draws. `guarded` is the port with all of them.
[[nodiscard]] std::vector<Cause> findReliance(const Trial& trial, const Side& inHost, const Side& guarded);

}  // namespace mainimage::compare
