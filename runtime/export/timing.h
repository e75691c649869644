#pragma once

#include <array>
#include <chrono>
#include <utility>

#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

class Stopwatch {
 public:
  /// Returns the milliseconds since the start or the last lap.
  double lap() {
    const auto start = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(start_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Waits for the driver to finish, and returns the milliseconds of CPU time that the process has used.
[[nodiscard]] double cpuTimeAfterDrawing();

/// Times in milliseconds. All but the first are means over the job's frames.
struct FrameTimes {
  double firstFrame = 0;  // Many drivers finish compiling here.
  double frame = 0;
  double frameCpu = 0;                        // This is the CPU time of all threads together.
  std::array<double, kTargetCount> passes{};  // These are indexed by target. A skipped pass counts as 0.
  double delivered = 0;                       // This includes the readback, as `render` does it.
  double plainReadback = 0;                   // This includes a glReadPixels after each frame instead.
};

[[nodiscard]] FrameTimes timeFrames(const std::shared_ptr<const CompiledShader>& shader,
                                    const CompileOptions& options, const Job& job);

}  // namespace mainimage
