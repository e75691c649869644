#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "compat/model/shader.h"
#include "runtime/compare/measure/comparison.h"
#include "runtime/input/frame_input.h"
#include "runtime/render/pass_plan.h"

namespace mainimage::compare {

/// The kinds of expression that a port can get wrong at a single call site.
enum class Construct { Mod, Atan, Product, Hash };
constexpr std::size_t kConstructCount = 4;

/// Mistakes::sites selects one call site by its number, counted from 1, or holds one of these values.
constexpr int kEverySite = -1;
constexpr int kEveryProductWithVector = -2;

enum class Curve { Power, ToSrgb, FromSrgb };
enum class Blend { None, OverBlack, OverWhite, AddedToWhite };

/// Maps one axis of fragCoord to `scale * value + shift`.
struct Mapping {
  double scale = 1;
  double shift = 0;
};

/// The mistakes to inject into one pass. The defaults change nothing. All except `channels` are set through
/// uniforms, so one compilation serves thousands of experiments.
struct Mistakes {
  int target = 0;  // This is the render target of the pass.
  Mapping x;
  Mapping y;
  Curve curve = Curve::Power;
  double exponent = 1;
  Blend blend = Blend::None;
  bool swapsRedAndBlue = false;
  bool keepsEightBits = false;
  std::array<int, kConstructCount> sites{};
  double hashFactor = 1;        // This scales the factor in fract(sin(x) * 43758.5).
  bool disablesHashes = false;  // The hash becomes fract(sin(x)), which does not amplify rounding errors.
  std::vector<std::function<void(FrameInput&)>> inputChanges;
  UniformTable bindings;  // These override the shader's own uniform bindings.
  std::map<int, Channel> channels;

  /// Applies these mappings after the current ones.
  void remap(Mapping ofX, Mapping ofY) {
    x = {ofX.scale * x.scale, ofX.scale * x.shift + ofX.shift};
    y = {ofY.scale * y.scale, ofY.scale * y.shift + ofY.shift};
  }
};

/// A mistake that the port may have made.
struct Hypothesis {
  Cause cause;
  std::function<void(Mistakes&)> apply;
  TargetSet passes = TargetSet().set();
  bool movesPixels = false;  // The order of two such mistakes changes the image.
  bool hasEvidence = false;  // The port's declarations suggest this mistake.
  bool isSlow = false;       // It needs a recompilation, or is one of many similar hypotheses.
};

/// Hypotheses that are applied together, in this order.
using Combination = std::vector<Hypothesis>;

[[nodiscard]] inline Combination operator+(Combination combination, Hypothesis more) {
  combination.push_back(std::move(more));
  return combination;
}

[[nodiscard]] inline Combination operator+(Combination combination, const Combination& more) {
  combination.insert(combination.end(), more.begin(), more.end());
  return combination;
}

}  // namespace mainimage::compare
