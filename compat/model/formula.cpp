#include "compat/model/formula.h"

#include <fmt/format.h>

#include "compat/base/diagnostic.h"

namespace mainimage {

struct Formula::Step {
  Operation operation;
  std::array<Formula, 3> operands;
};

Formula::Formula(Quantity quantity) : quantity_(quantity) {
  reads_.set(static_cast<std::size_t>(quantity));
}

Formula::Formula(Operation operation, const Formula& a, const Formula& b, const Formula& c)
    : reads_(a.reads_ | b.reads_ | c.reads_) {
  if (reads_.none()) {
    constant_ = operation.apply(a.constant_, b.constant_, c.constant_);
  } else {
    step_ = std::make_shared<const Step>(Step{operation, {a, b, c}});
    cost_ += a.cost_ + b.cost_ + c.cost_;
  }
}

double Formula::evaluate(const Quantities& quantities) const {
  if (quantity_) return quantities[static_cast<std::size_t>(*quantity_)];
  if (!step_) return constant_;
  const auto& [a, b, c] = step_->operands;
  return step_->operation.apply(a.evaluate(quantities), b.evaluate(quantities), c.evaluate(quantities));
}

std::optional<double> Formula::constant() const {
  return reads_.none() ? std::optional(constant_) : std::nullopt;
}

std::string Formula::toGlsl(const std::function<std::string(Quantity)>& ofQuantity,
                            const std::function<std::string(double)>& ofConstant) const {
  constexpr std::size_t kMaxGlslLength = 1 << 16;  // Repeated operands can blow up the text.
  if (quantity_) return ofQuantity(*quantity_);
  if (!step_) return ofConstant(constant_);
  const auto operand = [&](int i) { return step_->operands[i].toGlsl(ofQuantity, ofConstant); };
  std::string text = fmt::format(fmt::runtime(step_->operation.glsl), operand(0), operand(1), operand(2));
  if (text.size() <= kMaxGlslLength) return text;
  throw InputError("too-large", "The formula of a uniform is too long to be written as GLSL.");
}

Formula operator+(const Formula& a, const Formula& b) {
  return {{[](double x, double y, double) { return x + y; }, "({0} + {1})"}, a, b};
}

Formula operator-(const Formula& a, const Formula& b) {
  return {{[](double x, double y, double) { return x - y; }, "({0} - {1})"}, a, b};
}

Formula operator*(const Formula& a, const Formula& b) {
  return {{[](double x, double y, double) { return x * y; }, "({0} * {1})"}, a, b};
}

Formula operator/(const Formula& a, const Formula& b) {
  return {{[](double x, double y, double) { return x / y; }, "({0} / {1})"}, a, b};
}

Formula choose(const Formula& condition, const Formula& a, const Formula& b) {
  return {{[](double x, double y, double z) { return x != 0 ? y : z; }, "({0} != 0.0 ? {1} : {2})"},
          condition,
          a,
          b};
}

Quantity channelWidth(int channel) {
  return static_cast<Quantity>(static_cast<int>(Quantity::Channel0Width) + 2 * channel);
}

Quantity channelHeight(int channel) {
  return static_cast<Quantity>(static_cast<int>(channelWidth(channel)) + 1);
}

}  // namespace mainimage
