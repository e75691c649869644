// Arithmetic on what changes from frame to frame. It is how a dialect says "the pointer over the
// size, with y down" or "frameCount / 60" without the runtime knowing any dialect.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace mainimage {

enum class Quantity {
  Width,
  Height,
  Seconds,
  SecondsSinceLastFrame,
  Frame,     // From 0.
  PointerX,  // The hover, in pixels from the bottom left.
  PointerY,
  HasPointer,  // 0 until the pointer has been over the picture, then 1.
  IsPressed,
  Channel0Width,  // Then its height, and likewise for the other three.
};

constexpr std::size_t kQuantityCount = static_cast<std::size_t>(Quantity::Channel0Width) + 8;
using Quantities = std::array<double, kQuantityCount>;

/// Immutable, and cheap to copy. Parts that depend on no quantity are worked out at once.
class Formula {
 public:
  struct Operation {
    double (*apply)(double, double, double);
    const char* glsl;  // The same on floats, with {0}, {1} and {2} for the operands.
  };

  Formula(double constant = 0) : constant_(constant) {}
  Formula(Quantity quantity);
  Formula(Operation operation, const Formula& a, const Formula& b = {}, const Formula& c = {});

  [[nodiscard]] double evaluate(const Quantities& quantities) const;
  [[nodiscard]] std::optional<double> constant() const;
  [[nodiscard]] bool reads(Quantity quantity) const { return reads_[static_cast<std::size_t>(quantity)]; }
  /// The steps that one evaluation takes, which also bounds how deep it recurses.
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
/// `condition != 0 ? a : b`.
[[nodiscard]] Formula choose(const Formula& condition, const Formula& a, const Formula& b);

[[nodiscard]] Quantity channelWidth(int channel);
[[nodiscard]] Quantity channelHeight(int channel);

}  // namespace mainimage
