// The mistakes that ports make, in the order in which to believe them. One file for each family.
#pragma once

#include "runtime/compare/experiment/experiment.h"

namespace mainimage::compare {

using Hypotheses = std::vector<Hypothesis>;

/// Flips, shifts and scales of fragCoord.
[[nodiscard]] Hypotheses coordinateHypotheses(const Experiment& original);
/// Gamma, blending and the like.
[[nodiscard]] Hypotheses colorHypotheses();
/// The mouse, the usual scales of time, and uniforms that stay 0. The port is null for a capture.
[[nodiscard]] Hypotheses inputHypotheses(const Experiment& original, const CompiledShader* port);
/// mod, atan and matrix products: everywhere, and at each place alone.
[[nodiscard]] Hypotheses codeHypotheses(const Experiment& original);
/// How channels are sampled, and buffers stored.
[[nodiscard]] Hypotheses textureHypotheses(const Experiment& original, const CompiledShader* port);

[[nodiscard]] Hypothesis timeScale(double factor);
[[nodiscard]] Hypothesis timeOffset(double seconds);

/// All of the above that can apply. Those for every pass are also made for `firstTarget` and the picture
/// alone.
[[nodiscard]] Hypotheses allHypotheses(const Experiment& original, const CompiledShader* port,
                                       int firstTarget);

/// These are tried on the port: values for its uniforms that nothing sets, from the original's uniforms and
/// constants.
[[nodiscard]] Hypotheses missingValueHypotheses(const CompiledShader& port, const Shader& original,
                                                const UniformValues& given);

/// The port's uniforms that are read and that nothing sets.
using UnsetUniforms = std::vector<std::pair<DeclaredUniform, Location>>;
[[nodiscard]] UnsetUniforms unsetUniformsOf(const CompiledShader& port, const UniformValues& given);

/// Overrides each uniform of the shader that has that meaning.
[[nodiscard]] std::function<void(Mistakes&)> rebinding(const Shader& shader, UniformSemantic semantic,
                                                       const UniformValue& value);

[[nodiscard]] const Pass* findPass(const Shader& shader, int target);

}  // namespace mainimage::compare
