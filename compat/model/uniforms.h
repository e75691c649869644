// What uniforms mean. A dialect is an importer and one of these tables; the runtime knows only meanings.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compat/model/formula.h"

namespace mainimage {

enum class UniformSemantic {
  Constant,
  Resolution,  // (width, height, 1) of the pass's target.
  Seconds,
  SecondsSinceLastFrame,
  Frame,
  FrameRate,
  ShadertoyMouse,  // iMouse.
  Date,            // iDate.
  ChannelSampler,
  ChannelSize,
  ChannelSeconds,
  ChannelLoaded,
  AllChannelSizes,
  AllChannelSeconds,
  Pointer,   // The hover, in pixels from the bottom left.
  CubeFace,  // From 0 to 5, in a Cubemap pass.
  Formula,
  PerFrame,
};

/// A uniform's components, those of array elements one after another. Missing ones are 0.
using UniformValue = std::vector<double>;

/// How the author wants a uniform to be adjusted by hand.
struct UniformHint {
  double lowest = 0;  // Equal ends mean that no range was given.
  double highest = 0;
  double step = 0;
  bool isColor = false;
};

/// A value for each frame, from frame 0.
struct UniformTrack {
  std::map<std::size_t, UniformValue> changes;  // A value holds until the next.
  std::size_t period = 0;                       // After so many frames it starts again; 0 for never.
};

struct UniformBinding {
  UniformSemantic semantic = UniformSemantic::Constant;
  int channel = 0;        // For the meanings of one channel.
  UniformValue constant;  // For Constant.
  UniformHint hint;
  std::vector<Formula> formulas;              // For Formula: one for each component.
  std::shared_ptr<const UniformTrack> track;  // For PerFrame.
};

/// A Formula binding, or a Constant one if no component ever changes.
[[nodiscard]] UniformBinding bindingOf(std::vector<Formula> components);

/// Whether the binding has that meaning, or is worked out from it.
[[nodiscard]] bool dependsOn(const UniformBinding& binding, UniformSemantic semantic);

/// By the name that the author wrote. A uniform that is not here reads 0.
using UniformTable = std::map<std::string, UniformBinding, std::less<>>;
using UniformValues = std::map<std::string, UniformValue, std::less<>>;

constexpr int kSampleRate = 44100;

/// The site's uniforms, under their present and former names.
[[nodiscard]] UniformTable shadertoyUniforms();

}  // namespace mainimage
