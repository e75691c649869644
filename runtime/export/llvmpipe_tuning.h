#pragma once

#include "runtime/export/job.h"
#include "runtime/gl/headless_context.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Says how much time may go into finding the fastest way to draw.
enum class TuningEffort {
  None,  // This undoes the tuning, after a TunedLoopCut.
  SuitsJob,
  Full,  // The shader is timed however short the job is.
};

/// Chooses how llvmpipe draws a job, of which `writtenFrames` are output. It sets the context's vector width,
/// so no GL object may exist, and returns the options to compile with. The pixels stay the same.
///
/// A short job is left as it is. A longer one gets wide vectors if they suit the driver and the shader's
/// estimated cost. For a long one, each way of drawing is timed and compared, and the winner is remembered.
[[nodiscard]] CompileOptions tuneForLlvmpipe(gl::HeadlessContext& context, const Shader& shader,
                                             const CompileOptions& options, const Job& job,
                                             std::int64_t writtenFrames, TuningEffort effort);

}  // namespace mainimage
