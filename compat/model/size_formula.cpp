#include "compat/model/size_formula.h"

#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxSizeFormulaLength = 500;  // This also bounds the depth of recursion.

struct SizeFunction {
  std::string_view name;
  double (*apply)(double, double);
  bool isBinary = false;
};

constexpr auto kSizeFunctions = std::to_array<SizeFunction>({
    {"floor", [](double x, double) { return std::floor(x); }},
    {"ceil", [](double x, double) { return std::ceil(x); }},
    {"round", [](double x, double) { return std::round(x); }},
    {"abs", [](double x, double) { return std::abs(x); }},
    {"sqrt", [](double x, double) { return std::sqrt(x); }},
    {"log2", [](double x, double) { return std::log2(x); }},
    {"min", [](double x, double y) { return std::min(x, y); }, true},
    {"max", [](double x, double y) { return std::max(x, y); }, true},
    {"pow", [](double x, double y) { return std::pow(x, y); }, true},
    {"mod", [](double x, double y) { return std::fmod(x, y); }, true},
});

/// Evaluates as it parses, by recursive descent.
class SizeEvaluator {
 public:
  SizeEvaluator(std::string_view formula, const SizeVariables& variables)
      : formula_(formula), rest_(trim(formula)), variables_(variables) {}

  double evaluate() {
    if (formula_.size() > kMaxSizeFormulaLength) fail("it is too long");
    const double value = sum();
    if (!rest_.empty()) fail(fmt::format("an operator is missing before \"{}\"", rest_));
    return value;
  }

 private:
  double sum() {
    double value = product();
    while (rest_.starts_with('+') || rest_.starts_with('-')) value += product();
    return value;
  }

  double product() {
    for (double value = factor();;) {
      if (take('*')) {
        value *= factor();
      } else if (take('/')) {
        value /= factor();
      } else if (take('%')) {
        value = std::fmod(value, factor());
      } else {
        return value;
      }
    }
  }

  double factor() {
    if (take('+')) return factor();
    if (take('-')) return -factor();
    if (take('(')) return sumBefore(')');
    if (take('$')) {
      const std::string_view name = takeName();
      if (const std::optional<double> value = variables_(name)) return *value;
      fail(fmt::format("${} is neither $WIDTH, $HEIGHT nor a uniform with a value", name));
    }
    return !rest_.empty() && absl::ascii_isalpha(rest_.front()) ? call() : number();
  }

  double call() {
    const std::string_view name = takeName();
    const auto* function = std::ranges::find(kSizeFunctions, name, &SizeFunction::name);
    if (function == kSizeFunctions.end() || !take('('))
      fail(fmt::format("{0} is no known function. For a variable, write ${0}", name));
    const double first = sumBefore(function->isBinary ? ',' : ')');
    return function->apply(first, function->isBinary ? sumBefore(')') : 0);
  }

  double number() {
    double value = 0;
    const char* end = absl::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr;
    if (end == rest_.data()) fail("a number is missing");
    skip(end - rest_.data());
    return value;
  }

  double sumBefore(char end) {
    const double value = sum();
    if (!take(end)) fail(fmt::format("\"{}\" is missing", end));
    return value;
  }

  std::string_view takeName() {
    const auto isOther = [](char c) { return !absl::ascii_isalnum(c) && c != '_'; };
    const std::string_view name(rest_.begin(), std::ranges::find_if(rest_, isOther));
    skip(name.size());
    return name;
  }

  bool take(char symbol) {
    const bool isNext = rest_.starts_with(symbol);
    if (isNext) skip(1);
    return isNext;
  }

  void skip(std::size_t length) { rest_ = trim(rest_.substr(length)); }

  [[noreturn]] void fail(const std::string& reason) const {
    throw InputError("bad-buffer-size", fmt::format("The buffer size \"{}\" cannot be computed, because {}.",
                                                    printable(formula_, 80), printable(reason, 120)));
  }

  std::string_view formula_;
  std::string_view rest_;
  const SizeVariables& variables_;
};

}  // namespace

int evaluateSize(std::string_view formula, const SizeVariables& variables) {
  const double pixels = SizeEvaluator(formula, variables).evaluate();
  return pixels >= 1 && std::isfinite(pixels)
             ? static_cast<int>(std::min<double>(pixels, std::numeric_limits<int>::max()))
             : 1;
}

std::string replaceSizeUniforms(std::string_view formula,
                                const std::function<std::string(std::string_view)>& replacement) {
  static const Pattern variable(R"(\$\s*(\w+))");
  return variable.replace(formula, [&](const Match& match) {
    return match[1] == "WIDTH" || match[1] == "HEIGHT" ? std::string(match[0]) : replacement(match[1]);
  });
}

}  // namespace mainimage
