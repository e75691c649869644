#pragma once

#include <memory>
#include <optional>

#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

struct LoopRequest {
  bool hasLength = false;  // Otherwise the job's length is only a default.
  std::optional<double> fadeSeconds;
};

[[nodiscard]] CrossFade crossFadeFor(const Job& job, const LoopRequest& request);

/// Makes the job loop, and returns a note that says how. The shader must be compiled with `allowsTiles`.
[[nodiscard]] Diagnostic makeSeamless(Job& job, const std::shared_ptr<const CompiledShader>& shader,
                                      const LoopRequest& request);

}  // namespace mainimage
