// Finds out which hazards matter, by making them behave as on another driver. See hazard.h.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "compat/glsl/rewrite/rewrites.h"
#include "runtime/render/renderer.h"

namespace mainimage {

/// A tester belongs to the GL context that is current when it is constructed.
class HazardTester {
 public:
  /// Analyses the code, and compiles nothing until a test is needed. `compiled` must outlive this.
  HazardTester(const CompiledShader& compiled, CompileOptions options, Size size);

  /// Reports the hazards found by analysing the code and by rendering `frames`. With no frames, it only reads
  /// the code.
  [[nodiscard]] Diagnostics report(std::span<const FrameInput> frames) const;

  /// Finds an operation that by itself puts a NaN into `target` by the last of `frames`.
  [[nodiscard]] std::optional<Diagnostic> traceNan(int target, std::span<const FrameInput> frames) const;

 private:
  /// Hazards with the same line and message, as in a macro or in Common, are tested together as one case.
  struct Case {
    glsl::Hazard hazard;  // It is the most severe of them.
    const Pass* pass = nullptr;
    glsl::SourceLine place;
  };

  /// The cases from `first` up to, but not including, `end`.
  struct Group {
    int first = 0;
    int end = 0;
  };

  /// Returns the share of the pixels that each case changes, leaving out cases that change none. Clears
  /// `isComplete` if some cases were not tested.
  [[nodiscard]] std::map<int, double> testCases(const std::vector<int>& cases,
                                                std::span<const FrameInput> frames, bool& isComplete) const;
  [[nodiscard]] std::vector<int> listCases(const std::function<bool(const glsl::Hazard&)>& isWanted) const;
  [[nodiscard]] Diagnostic diagnosticOfCase(int number) const;
  /// Compiles the shader with tests for those cases. With `tracesNan`, a hazard under test keeps this
  /// driver's behaviour, and the image holds floats.
  [[nodiscard]] Renderer prepare(const std::vector<int>& cases, bool tracesNan) const;
  /// Plays from the start with that group under test, and calls `afterFrame` after each frame.
  static void play(Renderer& renderer, Group tested, std::span<const FrameInput> frames,
                   const std::function<void(std::size_t frame)>& afterFrame);

  const CompiledShader& compiled_;
  CompileOptions options_;
  Size size_;
  std::vector<Case> cases_;
  // This maps a pass's name to its hazards. Each hazard's number is an index into `cases_`.
  std::map<std::string, std::vector<glsl::NumberedHazard>> hazards_;
};

}  // namespace mainimage
