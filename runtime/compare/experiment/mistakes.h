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

/// Calls and products that a port can get wrong one by one.
enum class Construct { Mod, Atan, Product, Hash };
constexpr std::size_t kConstructCount = 4;

/// Which of those are wrong: the one with that number, from 1, or these.
constexpr int kEverySite = -1;
constexpr int kEveryProductWithVector = -2;

enum class Curve { Power, ToSrgb, FromSrgb };
enum class Blend { None, OverBlack, OverWhite, AddedToWhite };

/// One axis of fragCoord becomes `scale * it + shift`.
struct Mapping {
  double scale = 1;
  double shift = 0;
};

/// What is done wrong in one pass, on purpose. The defaults change nothing. All but `channels` are
/// uniforms, so one compile serves thousands of experiments.
struct Mistakes {
  int target = 0;  // The pass.
  Mapping x;
  Mapping y;
  Curve curve = Curve::Power;
  double exponent = 1;
  Blend blend = Blend::None;
  bool swapsRedAndBlue = false;
  bool keepsEightBits = false;
  std::array<int, kConstructCount> sites{};
  double hashFactor = 1;     // Within fract(sin(x) * 43758.5).
  bool tamesHashes = false;  // That becomes fract(sin(x)), which magnifies no rounding.
  std::vector<std::function<void(FrameInput&)>> inputChanges;
  UniformTable bindings;  // These override the shader's own.
  std::map<int, Channel> channels;

  /// The shader's code then sees what these make of the coordinates that it saw so far.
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
  bool movesPixels = false;  // Two of these give another picture in the other order.
  bool hasEvidence = false;  // The port's own declarations suggest it.
  bool isSlow = false;       // It takes a compile, or is one of very many.
};

/// Mistakes that are made together, in this order.
using Theory = std::vector<Hypothesis>;

[[nodiscard]] inline Theory operator+(Theory theory, Hypothesis more) {
  theory.push_back(std::move(more));
  return theory;
}

}  // namespace mainimage::compare
