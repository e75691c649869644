// Reads back the reports that passes write when a loop is cut short. See compat/glsl/emit/loop_check.h.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "runtime/gl/object.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// If loops are cut short in more than this fraction of a pass's pixels, the pass stops with an error.
constexpr double kMaxCutPixelFraction = .01;

struct LoopOverrun {
  std::size_t pass = 0;  // An index into Shader::passes.
  std::int64_t frame = 0;
  int x = 0;  // This is the first pixel whose loop was cut short, measured from the bottom left.
  int y = 0;
  /// This is an "endless-loop" or "loop-limit" error if the pass has stopped, or else a "loop-limit" warning.
  Diagnostic diagnostic;
};

/// Detects loop overruns in the passes of one compiled shader. Passes without a LoopCheck have no overhead.
class LoopMonitor {
 public:
  enum class Mode {
    StopEarly,
    DrawAll,
    MarkCuts  // This draws all pixels, and alters the output of those whose loops were cut short.
  };

  /// Call this before drawing that many pixels of a pass, with its program in use.
  void watch(const CompiledShader& shader, std::size_t pass, std::int64_t pixels, std::int64_t frame);

  /// Returns the most severe overrun since the last call, waiting for the draws if any were watched. A pass
  /// that has stopped is reported once, and draws nothing until reset().
  [[nodiscard]] std::optional<LoopOverrun> take(const CompiledShader& shader);

  void reset() { passes_.clear(); }

  Mode mode = Mode::StopEarly;

 private:
  struct WatchedPass {
    gl::Object<gl::Kind::Buffer> report;
    double pixels = 0;  // This counts the pixels drawn since the report was last read.
    std::int64_t frame = 0;
    bool hasStopped = false;
  };

  std::map<std::size_t, WatchedPass> passes_;
};

}  // namespace mainimage
