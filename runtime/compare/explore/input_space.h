// Describes the inputs that either shader reads, and the values that are worth trying.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "runtime/export/job.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage::compare {

/// The user has chosen these inputs, so they keep the job's values. So do the job's uniforms.
struct FixedInputs {
  bool size = false;
  bool date = false;
  bool frameRate = false;
};

struct VariedUniform {
  std::vector<std::string> names;  // The original's name comes first. The port may have another.
  std::vector<UniformValue> values;
};

struct InputSpace {
  Job job;
  FixedInputs fixed;
  bool hasFeedback = false;
  bool hasScript = false;
  bool variesSize = false;
  bool variesTime = false;
  bool variesFrameRate = false;
  bool accumulatesTime = false;  // Feedback may add up iTimeDelta, so skipping ahead does not advance it.
  bool variesDate = false;
  bool variesMouse = false;
  bool originalSeesPointer = false;
  bool variesHover = false;  // The pointer moves without a button only if both sides can see that.
  bool variesKeys = false;
  std::vector<VariedUniform> uniforms;

  /// The code compares its inputs with these values. The most certain come first.
  std::vector<double> seconds;
  std::vector<double> soundSeconds;
  std::vector<double> frameRates;
  std::array<std::vector<double>, 2> sides;      // These are widths and heights.
  std::array<std::vector<double>, 2> positions;  // These are pixels of the image.
  std::array<std::vector<double>, 2> pointerFractions;
  std::array<std::vector<double>, 2> pointerPixels;
  std::array<std::vector<double>, 4> dateParts;  // These are the components of iDate.
  std::vector<int> keys;

  /// These uniforms of the original keep their values, because the port has no counterpart to set.
  std::vector<std::string> unpairedUniforms;
  std::vector<std::string> constantUniforms;  // So do these, because the port's host has no custom uniforms.
};

[[nodiscard]] InputSpace inputSpaceOf(const CompiledShader& original, const CompiledShader& port,
                                      const Job& job, FixedInputs fixed);

}  // namespace mainimage::compare
