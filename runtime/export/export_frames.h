#pragma once

#include <functional>

#include "runtime/export/frame_sink.h"
#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Told how many frames are behind us, and how many there are to go through. Returns whether to go on.
using ProgressCallback = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Draws `range` of the job into the sink, after replaying whatever earlier frames it depends on.
/// Drawing, readback and the sink's work overlap, with a fixed number of frames in memory.
/// `options` are those that the shader was compiled with. Returns false if the watcher stopped it.
bool exportFrames(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& options,
                  const Job& job, FrameRange range, FrameSink& sink, const ProgressCallback& watcher = {});

}  // namespace mainimage
