#pragma once

#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "runtime/compare/coverage/branch_probes.h"
#include "runtime/compare/measure/evidence.h"
#include "runtime/compare/measure/scenario.h"

namespace mainimage::compare {

/// Records which branches of one side have run, and what its pixels cost. It draws a probed copy of each
/// pass with the inputs that the real pass has just had, so the compared images never come from altered code.
class Coverage {
 public:
  /// If the probed code exceeds a limit of ours or of the driver, nothing is measured.
  Coverage(const Side& side, const glsl::Guarantees& guarantees);

  /// Call this right after `renderer` has drawn the step, while its textures are bound. A `cellSize` above 2
  /// measures only 2x2 pixels at the corner of each cell.
  void measure(Renderer& renderer, const Step& step, const FrameInput& input, int cellSize);
  /// Measures one draw call of a script, whose passes measure() leaves out.
  void measureCall(const gl::Canvas& canvas, std::size_t pass, const Redraw& redraw);
  /// Measures short stretches of the Sound pass that begin at these samples.
  void measureSound(const std::vector<std::int64_t>& starts, const FrameInput& input);

  [[nodiscard]] bool isMeasured() const { return probed_ != nullptr; }
  /// Returns whether the pass has a probe that was not reached yet. Here and in operationsOf(), a script's
  /// Image pass stands for all that it draws.
  [[nodiscard]] bool isIncomplete(std::size_t pass) const;
  /// This grows whenever new code is reached.
  [[nodiscard]] std::size_t reachedCount() const { return reachedCount_; }
  /// Estimates the operations for a pixel or a sample of the pass. They are counted and not timed, so that
  /// a comparison does the same work on every run.
  [[nodiscard]] double operationsOf(std::size_t pass) const;

  /// Returns the probes of the pass that no pass has reached. Passes share their Common code.
  [[nodiscard]] std::vector<Probe> unreached(std::size_t pass) const;
  void addTo(Evidence& evidence, bool isPort) const;

 private:
  using ProbeKey = std::tuple<std::string, int, int>;  // These are the file, the line and the ordinal.

  struct PassRecord {
    std::vector<Probe> probes;
    std::vector<bool> isReached;
    double operations = 0;  // This is the sum of `measurements` means.
    int measurements = 0;
  };

  void shapeTarget(Size size);
  /// Returns the first words of the draws that are needed, if each draw outputs `stride` words.
  [[nodiscard]] std::vector<int> wordsToDraw(std::size_t pass, int stride) const;
  void record(std::size_t pass, int firstWord, int stride, std::span<const float> outputs);
  [[nodiscard]] std::span<const PassRecord> recordsOf(std::size_t pass) const;
  [[nodiscard]] ProbeKey keyOf(std::size_t pass, const Probe& probe) const;
  [[nodiscard]] std::set<ProbeKey> reachedKeys() const;

  std::shared_ptr<const CompiledShader> shader_;
  std::shared_ptr<const CompiledShader> probed_;
  std::vector<PassRecord> passes_;
  std::size_t reachedCount_ = 0;
  std::optional<gl::Texture> target_;
};

}  // namespace mainimage::compare
