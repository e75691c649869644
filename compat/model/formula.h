// Arithmetic on values that change from frame to frame. With it a dialect can define a uniform as "the mouse
// divided by the size, with y down" or "frameCount / 60", while the runtime knows no dialect.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace mainimage {

/// Every driver has this many texture units, though one pass may be able to sample only 16 of them.
constexpr int kMaxChannels = 32;

enum class Quantity {
  Width,  // The size of the pass's target.
  Height,
  WindowWidth,  // The size of the final image. It differs from the target's only in a sized buffer.
  WindowHeight,
  Seconds,
  SecondsSinceLastFrame,
  Frame,     // It counts from 0.
  PointerX,  // The mouse position, pressed or not, in pixels from the bottom left.
  PointerY,
  HasPointer,  // It is 0 until the mouse has been over the image, and then 1.
  IsPressed,
  Channel0Width,  // Its height follows, and then the sizes of the other channels.
};

constexpr std::size_t kQuantityCount = static_cast<std::size_t>(Quantity::Channel0Width) + 2 * kMaxChannels;
using Quantities = std::array<double, kQuantityCount>;

/// A formula is immutable and cheap to copy. Its constant parts are folded when it is built.
class Formula {
 public:
  struct Operation {
    double (*apply)(double, double, double);
    const char* glsl;  // The same operation in GLSL, with {0}, {1} and {2} for the operands.
  };

  Formula(double constant = 0) : constant_(constant) {}
  Formula(Quantity quantity);
  Formula(Operation operation, const Formula& a, const Formula& b = {}, const Formula& c = {});

  [[nodiscard]] double evaluate(const Quantities& quantities) const;
  [[nodiscard]] std::optional<double> constant() const;
  [[nodiscard]] bool reads(Quantity quantity) const { return reads_[static_cast<std::size_t>(quantity)]; }
  /// The number of steps in one evaluation, which also bounds the depth of recursion.
  [[nodiscard]] std::size_t cost() const { return cost_; }

  /// Writes the formula as a GLSL float expression. Throws InputError if that would be very long.
  [[nodiscard]] std::string toGlsl(const std::function<std::string(Quantity)>& ofQuantity,
                                   const std::function<std::string(double)>& ofConstant) const;

 private:
  struct Step;

  double constant_ = 0;
  std::optional<Quantity> quantity_;
  std::shared_ptr<const Step> step_;
  std::bitset<kQuantityCount> reads_;
  std::size_t cost_ = 1;
};

[[nodiscard]] Formula operator+(const Formula& a, const Formula& b);
[[nodiscard]] Formula operator-(const Formula& a, const Formula& b);
[[nodiscard]] Formula operator*(const Formula& a, const Formula& b);
[[nodiscard]] Formula operator/(const Formula& a, const Formula& b);
/// Returns `condition != 0 ? a : b`.
[[nodiscard]] Formula choose(const Formula& condition, const Formula& a, const Formula& b);

[[nodiscard]] Quantity channelWidth(int channel);
[[nodiscard]] Quantity channelHeight(int channel);

}  // namespace mainimage
