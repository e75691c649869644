#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/glsl/analysis/hazard.h"
#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"

namespace mainimage::glsl {
namespace {

constexpr const char* kPowAdvice =
    "pow of a negative number is NaN on some drivers, and uses the absolute value on others. Multiply it "
    "out, or pass abs(x) or max(x, 0.).";
constexpr const char* kSmoothstepAdvice = "Write 1. - smoothstep(low, high, x).";

// exp(2 * x) overflows a float above this value.
constexpr double kMaxTanhArgument = 44;
// The error of sin differs between GPUs, and becomes visible when it is multiplied by this much.
constexpr double kMinHashFactor = 1000;

class OperationChecker {
 public:
  explicit OperationChecker(const Program& program)
      : program_(program), ranges_(program), writes_(findWrites(program)) {}

  void read(const Expression& expression) {
    node_ = &expression;
    if (expression.isUndefinedFold) return readFolded();
    if (expression.isConstant) return;
    switch (expression.kind) {
      case ExpressionKind::BuiltinCall: return readBuiltin(expression.builtin->name);
      case ExpressionKind::Index: return readIndex();
      case ExpressionKind::Constructor: return readConversion();
      case ExpressionKind::Binary:
      case ExpressionKind::Assignment: return readOperator(program_.keyText(expression));
      default: return;
    }
  }

  Hazards hazards;

 private:
  [[nodiscard]] const Expression& operand(std::size_t i) const { return program_.operand(*node_, i); }
  [[nodiscard]] Range rangeOf(std::size_t i) const { return ranges_.of(node_->operands[i]); }
  [[nodiscard]] bool isInUserCode() const { return program_.tokens[node_->keyToken].place.piece > 0; }

  void add(const char* id, std::string message, ReportPolicy policy = ReportPolicy::Warning) {
    hazards.push_back({id, std::move(message), node_->keyToken, policy});
  }

  /// Adds a hazard to be tested, unless operand `i` always lies within `defined`. If it never does, the
  /// hazard is a warning.
  void addUnlessWithin(Range defined, std::size_t i, const char* id, std::string message,
                       OperandWrapper wrapper) {
    const Range range = rangeOf(i);
    if (range.isWithin(defined.lowest, defined.highest)) return;
    const bool isCertain = range.highest < defined.lowest || range.lowest > defined.highest;
    addTested(i, id, std::move(message), std::move(wrapper),
              isCertain ? ReportPolicy::Warning : ReportPolicy::SilentUnlessImageChanges);
  }

  void addTested(std::size_t i, const char* id, std::string message, OperandWrapper wrapper,
                 ReportPolicy policy) {
    if (!operand(i).type.isScalar() && !operand(i).type.isVector()) return;
    const bool canMakeNan = policy == ReportPolicy::SourceOfNan || wrapper.usual != "x";
    hazards.push_back({id, std::move(message), node_->keyToken, policy, kNone, node_->operands[i],
                       std::move(wrapper), canMakeNan});
  }

  void readFolded() {
    const std::string& name = program_.keyText(*node_);
    const std::string value = fmt::format("{}", fmt::join(*node_->value, ", "));
    if (name == "smoothstep") {
      add("reversed-smoothstep", fmt::format("WebGL folds this constant smoothstep to {} because its edges "
                                             "are not in order, but drivers compute the curve. {}",
                                             value, kSmoothstepAdvice));
    } else if (name == "pow" && rangeOf(0).lowest < 0) {
      add("negative-pow", fmt::format("WebGL folds this constant to {}. Elsewhere, {}", value, kPowAdvice));
    } else {
      add("undefined-constant",
          fmt::format("GLSL does not define '{}' for these constants. WebGL folds it to {}, and drivers to "
                      "something else. Write the value that you mean.",
                      name, value));
    }
  }

  void readBuiltin(std::string_view name) {
    const std::size_t count = node_->operands.size();
    if (count == 3) readThreeArguments(name);
    if (count == 0 || operand(0).type.base != BaseType::Float) return;
    const OperandWrapper notNegative = {"x < 0.", "-x", "mi_nan"};
    if (name == "pow") {
      addUnlessWithin({0, kUnbounded}, 0, "negative-pow", kPowAdvice, notNegative);
    } else if (name == "sqrt" || name == "inversesqrt" || name == "log" || name == "log2") {
      addUnlessWithin(
          {0, kUnbounded}, 0, "outside-domain",
          fmt::format("{} of a negative number is undefined. It usually gives NaN, which min, max and clamp "
                      "also treat differently on each driver. Test for it, or pass max(x, {}).",
                      name, name == "sqrt" ? "0." : "1e-30"),
          notNegative);
    } else if (name == "asin" || name == "acos") {
      addUnlessWithin(
          {-1, 1}, 0, "outside-domain",
          fmt::format("{} of a number beyond 1 or -1 is undefined, and usually NaN. Pass clamp(x, -1., 1.).",
                      name),
          {"abs(x) > 1.", "sign(x)", "mi_nan"});
    } else if (name == "tanh") {
      addUnlessWithin(
          {-kMaxTanhArgument, kMaxTanhArgument}, 0, "tanh-overflow",
          "tanh of a large number is NaN on drivers that compute it from exp. Pass clamp(x, -20., 20.).",
          {fmt::format("abs(x) > {:.1f}", kMaxTanhArgument), "x", "mi_nan"});
    } else if (name == "normalize") {
      addTested(
          0, "nan", "normalize gets a vector of length 0. Test for that.",
          {.isUndefined = "dot(x, x) == 0.", .usual = "x + 1.", .whenTested = "x", .takesWholeVector = true},
          ReportPolicy::SourceOfNan);
    } else if (name == "mod" && count == 2) {
      readDivisor();
    } else if (name == "fract" && !hasHash_ && isInUserCode() && magnifiesSine(node_->operands[0])) {
      hasHash_ = true;
      add("sin-hash",
          "This hash magnifies the rounding error of sin, so each GPU draws different noise. Use an integer "
          "hash.",
          ReportPolicy::Note);
    }
  }

  void readThreeArguments(std::string_view name) {
    if (name == "smoothstep" && rangeOf(0).lowest >= rangeOf(1).highest) {
      add("reversed-smoothstep",
          fmt::format(
              "GLSL leaves smoothstep undefined unless its edges are in order, though most drivers draw the "
              "falling curve. {}",
              kSmoothstepAdvice),
          ReportPolicy::Note);
    } else if (name == "clamp" && rangeOf(1).lowest > rangeOf(2).highest) {
      add("reversed-clamp",
          "The minimum of this clamp is above its maximum, and drivers differ in which one they return. The "
          "order is clamp(x, minimum, maximum).");
    } else if (name == "texelFetch" && operand(0).kind == ExpressionKind::Variable &&
               operand(0).type == Type{BaseType::Sampler2D} && rangeOf(2).isWithin(0, 0)) {
      const char* inside = "clamp(x, ivec2(0), textureSize(s, 0) - 1)";
      addTested(1, "fetch-out-of-range",
                "texelFetch reads outside the texture. WebGL returns 0 there, but other drivers may return "
                "anything. Test or clamp the position.",
                {fmt::format("x != {}", inside), "x", inside, true, operand(0).symbol},
                ReportPolicy::SilentUnlessImageChanges);
    }
  }

  [[nodiscard]] bool magnifiesSine(int expression) const {
    const Expression& product = program_.expressions[withoutParentheses(program_, expression)];
    if (product.kind != ExpressionKind::Binary || program_.keyText(product) != "*") return false;
    const auto isMagnified = [&](int sine, int factor) {
      const Builtin* builtin =
          program_.expressions[withoutParentheses(program_, product.operands[sine])].builtin;
      return builtin != nullptr && (builtin->name == "sin" || builtin->name == "cos") &&
             ranges_.of(product.operands[factor]).lowest >= kMinHashFactor;
    };
    return isMagnified(0, 1) || isMagnified(1, 0);
  }

  void readIndex() {
    const int last = operand(0).type.length() - 1;
    if (last < 0 || operand(1).isConstant) return;
    addUnlessWithin({0, 1.0 * last}, 1, "index-out-of-range",
                    fmt::format("This index leaves the range from 0 to {}. WebGL clamps it, but other "
                                "drivers access other memory. Clamp it.",
                                last),
                    {fmt::format("uint(x) > {}u", last), "x",
                     fmt::format("{}(int(x) < 0 ? {} : 0)", keywordOf(operand(1).type), last)});
  }

  void readConversion() {
    if (node_->type.base != BaseType::Uint || node_->type.isArray()) return;
    for (std::size_t i = 0; i < node_->operands.size(); ++i) {
      if (operand(i).type.base != BaseType::Float) continue;
      addUnlessWithin({-1, kUnbounded}, i, "negative-to-uint",
                      "Converting a negative float to uint wraps around on some GPUs, and gives 0 on others. "
                      "Convert it to int first.",
                      {"x <= -1.", "x", "-x"});
    }
  }

  void readOperator(const std::string& op) {
    if (op != "=" && op != "," && op != "&&" && op != "||") readOrder();
    if (!op.starts_with('%') && !op.starts_with('/')) return;
    readDivisor();
    if (op == "%" && node_->type.base == BaseType::Int) {
      addUnlessWithin({0, kUnbounded}, 0, "negative-remainder",
                      "% of a negative number is undefined, and differs between GPUs. Add a multiple of the "
                      "divisor first.",
                      {"x < 0", "x", "-x"});
    }
  }

  void readDivisor() {
    const BaseType base = operand(1).type.base;
    if (rangeOf(1).lowest > 0 || rangeOf(1).highest < 0) return;
    if (base == BaseType::Float) {
      addTested(1, "nan", "This divides by 0. Keep the divisor away from 0.", {"x == 0.", "1.", "x"},
                ReportPolicy::SourceOfNan);
    } else if (node_->type.base != BaseType::Float) {
      addTested(1, "division-by-zero",
                "This divides an integer by 0, and the result differs between GPUs. Test for 0.",
                {"int(x) == 0", "x", base == BaseType::Uint ? "3u" : "3"},
                ReportPolicy::SilentUnlessImageChanges);
    }
  }

  /// Finds `a *= (a += 1.)` and `a + a++`. GLSL ES reads the left side first, but Mesa and Direct3D do not.
  void readOrder() {
    const Expression& left = program_.expressions[withoutParentheses(program_, node_->operands[0])];
    if (left.kind != ExpressionKind::Variable) return;
    const Span right = operand(1).tokens;
    const std::vector<int>& writes = writes_[left.symbol];
    const auto write = std::ranges::lower_bound(
        writes, right.first, {}, [&](int index) { return program_.expressions[index].tokens.last; });
    if (write == writes.end() || !contains(right, program_.expressions[*write].tokens.first)) return;
    add("evaluation-order", fmt::format("The right side of '{}' changes '{}', and drivers differ in whether "
                                        "the left side sees the change. Split it into two statements.",
                                        program_.keyText(*node_), program_.keyText(left)));
  }

  const Program& program_;
  Ranges ranges_;
  std::vector<std::vector<int>> writes_;
  const Expression* node_ = nullptr;
  bool hasHash_ = false;  // Only the first hash is reported.
};

}  // namespace

Hazards findOperationHazards(const Program& program, int entry) {
  const std::set<int> reachable = program.reachableFrom({entry});
  OperationChecker checker(program);
  for (const Expression& expression : program.expressions) {
    if (reachable.contains(expression.function)) checker.read(expression);
  }
  return std::move(checker.hazards);
}

}  // namespace mainimage::glsl
