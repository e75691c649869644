#pragma once

#include <functional>
#include <memory>

#include "runtime/export/sinks.h"
#include "runtime/export/stop_gate.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Takes the number of steps that are done, and the total. A step is a frame, even one that is drawn only to
/// update feedback buffers, or else one band of a tiled image.
using ProgressCallback = std::function<void(std::int64_t done, std::int64_t total)>;

/// Draws `range` of the job into the sink, after any earlier frames that it depends on. Drawing, readback and
/// encoding overlap, with a bounded number of frames in memory. The caller finishes the sink.
/// `options` are those that the shader was compiled with. With `isTiled`, the sink gets bands of rows, which
/// only an image's does. Returns warnings about the frames.
Diagnostics exportFrames(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& options,
                         const Job& job, Range range, FrameSink& sink, StopGate& gate,
                         const ProgressCallback& onProgress = {}, bool isTiled = false);

}  // namespace mainimage
