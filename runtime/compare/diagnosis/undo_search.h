// Finds the fewest differences in the code whose undoing makes the port match. Each trial compiles the port.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/compare/align/code_diff.h"
#include "runtime/compare/experiment/scorer.h"

namespace mainimage::compare {

/// Returns 0 if a variant of the port matches the original, and more the further it is from that.
using Mismatch = std::function<double(const std::shared_ptr<const CompiledShader>& port)>;

/// Tells whether a few wrong pixels in the frame with that index are only rounding errors.
using RoundingTest = std::function<bool(std::size_t index, const Image& drawn)>;

/// Returns a Mismatch with the `expected` frames: the number of frames after the first wrong one, plus that
/// frame's distance. `isRounding` may be empty. The other arguments must outlive the result.
[[nodiscard]] Mismatch mismatchWith(const Scenario& scenario, const FrameSet& expected,
                                    RoundingTest isRounding = {});

enum class UndoEffort {
  Typos,  // Tries only the likeliest typos, each alone.
  Full,
};

struct Undone {
  std::vector<Edit> edits;  // This is empty if nothing helped.
  bool matches = false;     // Otherwise the edits only remove most of the mismatch.
  bool isTypo = false;      // See CodeDiff::isTypo.
  bool isOneWord = false;
};

[[nodiscard]] Undone findUndo(const align::CodeDiff& diff, const Side& port, const Mismatch& mismatch,
                              UndoEffort effort, Deadline deadline);

}  // namespace mainimage::compare
