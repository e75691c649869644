// Finds out which suspects matter, by letting them behave as on another driver. See suspect.h.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "compat/glsl/rewrite/instrument_hazards.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// It belongs to the context that is current when it is made.
class HazardTester {
 public:
  /// Reads the code, and compiles nothing until a trial is asked for. `compiled` must outlive this.
  HazardTester(const CompiledShader& compiled, CompileOptions options, Size size);

  /// What reading the code and playing `frames` show. With no frames, what reading alone shows.
  [[nodiscard]] Diagnostics judge(std::span<const FrameInput> frames) const;

  /// An operation that alone puts a NaN into `target` by the last of `frames`.
  [[nodiscard]] std::optional<Diagnostic> traceNan(int target, std::span<const FrameInput> frames) const;

 private:
  /// Suspects that would be reported alike, as those of a macro or of Common are, are tried together.
  struct Case {
    glsl::Hazard hazard;  // The gravest.
    const Pass* pass = nullptr;
    glsl::SourceLine place;
  };

  /// The cases from `first` up to `end`.
  struct Group {
    int first = 0;
    int end = 0;
  };

  /// The share of the pixels that each of those cases decides, if it decides any. Clears `isComplete` if some
  /// were left untried.
  [[nodiscard]] std::map<int, double> tryCases(const std::vector<int>& cases,
                                               std::span<const FrameInput> frames, bool& isComplete) const;
  [[nodiscard]] std::vector<int> listCases(const std::function<bool(const glsl::Hazard&)>& isWanted) const;
  [[nodiscard]] Diagnostic diagnosticOfCase(int number) const;
  /// With `tracesNan`, a suspect that is on trial behaves as this driver has it, and the picture holds
  /// floats.
  [[nodiscard]] Renderer prepare(const std::vector<int>& cases, bool tracesNan) const;
  /// Plays from the start with that group on trial, and calls `look` after each frame.
  static void play(Renderer& renderer, Group tried, std::span<const FrameInput> frames,
                   const std::function<void(std::size_t frame)>& look);

  const CompiledShader& compiled_;
  CompileOptions options_;
  Size size_;
  std::vector<Case> cases_;
  std::map<std::string, std::vector<glsl::NumberedHazard>> hazards_;  // By pass; numbered by case.
};

}  // namespace mainimage
