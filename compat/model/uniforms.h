// What uniforms mean. Each dialect maps its uniform names to semantics, and the runtime knows only the
// semantics.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compat/model/formula.h"

namespace mainimage {

enum class UniformSemantic {
  Constant,
  Resolution,  // It is (width, height, 1) of the pass's target.
  Seconds,
  SecondsSinceLastFrame,
  Frame,
  FrameRate,
  ShadertoyMouse,  // It behaves like iMouse.
  Date,            // It behaves like iDate.
  ChannelSampler,
  ChannelSize,
  ChannelSeconds,
  ChannelLoaded,
  AllChannelSizes,
  AllChannelSeconds,
  Pointer,   // The mouse position, pressed or not, in pixels from the bottom left.
  CubeFace,  // It runs from 0 to 5 in a Cubemap pass.
  Formula,
  PerFrame,
};

/// A uniform's components, with array elements one after another. Missing components are 0.
using UniformValue = std::vector<double>;

/// One entry of a uniform's menu.
struct UniformChoice {
  double value = 0;
  std::string label;
};

/// Describes the control for a uniform, such as a slider or a colour picker. Labels are untrusted text.
struct UniformHint {
  double lowest = 0;  // If `lowest` equals `highest`, no range was given.
  double highest = 0;
  double step = 0;
  bool isColor = false;
  std::string label;                   // If it is empty, the control shows the uniform's name.
  std::vector<UniformChoice> choices;  // If there are any, the control is a menu.
  bool isEvent = false;                // The control is a button, which sets the uniform for one frame.
};

/// Holds a uniform's value for each frame, starting at frame 0.
struct UniformTrack {
  std::map<std::size_t, UniformValue> changes;  // The key is the frame from which the value applies.
  std::size_t period = 0;  // The track repeats after this many frames, or never if it is 0.
};

/// `channel` belongs to the Channel... semantics, `constant` to Constant, `formulas` (one for each component)
/// to Formula, and `track` to PerFrame.
struct UniformBinding {
  UniformSemantic semantic = UniformSemantic::Constant;
  int channel = 0;
  UniformValue constant;
  UniformHint hint;
  std::vector<Formula> formulas;
  std::shared_ptr<const UniformTrack> track;
};

/// Makes a Formula binding, or a Constant one if no component ever changes.
[[nodiscard]] UniformBinding bindingOf(std::vector<Formula> components);

/// Whether the binding has that semantic, or is computed from it.
[[nodiscard]] bool dependsOn(const UniformBinding& binding, UniformSemantic semantic);

/// The key is the name in the source. A uniform that is not in the table reads 0.
using UniformTable = std::map<std::string, UniformBinding, std::less<>>;
using UniformValues = std::map<std::string, UniformValue, std::less<>>;

constexpr int kSampleRate = 44100;

/// Shadertoy's uniforms, under their current and former names.
[[nodiscard]] UniformTable shadertoyUniforms();

}  // namespace mainimage
