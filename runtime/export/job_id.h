#pragma once

#include <string>

#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Returns a hash of everything that determines a frame with a given number: the code, the media, the job,
/// and the caller's `otherSettings`. It leaves out the length of a job that is no loop, the paths of files
/// and the GPU, so that a job can be extended, moved, and shared among machines.
[[nodiscard]] std::string jobIdOf(const CompiledShader& compiled, const Job& job,
                                  const std::string& otherSettings);

}  // namespace mainimage
