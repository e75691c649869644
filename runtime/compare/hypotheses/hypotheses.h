// The mistakes that ports commonly make, from the most to the least likely.
#pragma once

#include "runtime/compare/experiment/scorer.h"

namespace mainimage::compare {

using Hypotheses = std::vector<Hypothesis>;

/// Returns flips, offsets and scales of fragCoord.
[[nodiscard]] Hypotheses coordinateHypotheses(const Experiment& original);
/// Returns mistakes in gamma, blending and channel order.
[[nodiscard]] Hypotheses colorHypotheses();
/// Returns mistakes in the mouse, common time scales, and uniforms that stay 0. `port` is null for a capture.
[[nodiscard]] Hypotheses inputHypotheses(const Experiment& original, const CompiledShader* port);
/// Returns mistakes in mod(), atan() and matrix products, at all call sites together and at each one alone.
[[nodiscard]] Hypotheses codeHypotheses(const Experiment& original);
/// Returns mistakes in sampler settings and in the precision of buffers.
[[nodiscard]] Hypotheses textureHypotheses(const Experiment& original, const CompiledShader* port);

[[nodiscard]] Hypothesis timeScale(double factor);
[[nodiscard]] Hypothesis timeOffset(double seconds);
/// Returns time scales or offsets that are round numbers. Testing them is 20 times cheaper than fitTime().
[[nodiscard]] Hypotheses roundTimes(const Scorer& scorer);
/// Searches for the time offset or scale that gives the best match when added to `combination`. Call
/// scorer.focusOn(combination) first. Returns that value at increasing precisions, for the caller to test.
[[nodiscard]] Hypotheses fitTime(Scorer& scorer, const Combination& combination);

/// Returns every hypothesis above that can apply. One that affects all passes is also offered for
/// `firstTarget` alone, and for the Image pass alone.
[[nodiscard]] Hypotheses allHypotheses(const Experiment& original, const CompiledShader* port,
                                       int firstTarget);

/// These hypotheses are applied to the port. They give its unset uniforms the values of the original's
/// uniforms and constants.
[[nodiscard]] Hypotheses missingValueHypotheses(const CompiledShader& port, const Shader& original,
                                                const UniformValues& given);

/// Returns a note for each uniform that the port reads but nothing sets.
[[nodiscard]] Diagnostics describeUnsetUniforms(const CompiledShader& port, const UniformValues& given);

/// Returns a mistake that gives `value` to every uniform with that semantic.
[[nodiscard]] std::function<void(Mistakes&)> rebinding(const Shader& shader, UniformSemantic semantic,
                                                       const UniformValue& value);

[[nodiscard]] const Pass* findPass(const Shader& shader, int target);

}  // namespace mainimage::compare
