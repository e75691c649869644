#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <mutex>

#include "runtime/export/sinks.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Lets another thread take over an export's output, even while the drawing thread is stuck in the driver.
class StopGate {
 public:
  /// Hold the result while using the output. Throws Error once the gate is closed.
  [[nodiscard]] std::shared_ptr<void> enter();
  /// Closes the gate, and returns whether every result of enter() was released within `timeout`.
  [[nodiscard]] bool close(std::chrono::seconds timeout);

 private:
  std::mutex mutex_;
  std::promise<void> everyoneLeft_;
  std::shared_ptr<void> ticket_{this, [this](void*) { everyoneLeft_.set_value(); }};
};

/// Takes the number of frames that are done, and the total, both including frames that are drawn only to
/// update feedback buffers.
using ProgressCallback = std::function<void(std::int64_t done, std::int64_t total)>;

/// Draws `range` of the job into the sink, after any earlier frames that it depends on. Drawing, readback and
/// encoding overlap, with a bounded number of frames in memory. The caller finishes the sink.
/// `options` are those that the shader was compiled with. Returns warnings about the frames.
Diagnostics exportFrames(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& options,
                         const Job& job, FrameRange range, FrameSink& sink, StopGate& gate,
                         const ProgressCallback& onProgress = {});

}  // namespace mainimage
