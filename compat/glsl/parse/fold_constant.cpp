#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numeric>

#include "compat/glsl/parse/builtins.h"
#include "compat/glsl/parse/parser.h"
#include "compat/glsl/parse/type.h"

namespace mainimage::glsl {
namespace {

// Larger constants are data tables, which are too costly to copy at each use.
constexpr std::int64_t kMaxFoldedComponents = 256;

bool isConstantExpression(const Program& program, const Expression& expression) {
  switch (expression.kind) {
    case ExpressionKind::Variable: return program.variables[expression.symbol].isConst;
    case ExpressionKind::Length: return true;
    case ExpressionKind::Call:
    case ExpressionKind::Postfix:
    case ExpressionKind::Assignment: return false;
    default: break;
  }
  if (expression.kind == ExpressionKind::Binary && program.keyText(expression) == ",") return false;
  if (expression.builtin != nullptr && expression.builtin->isDerivative) return false;
  return std::ranges::all_of(expression.operands,
                             [&](int operand) { return program.expressions[operand].isConstant; });
}

std::optional<bool> foldPredicate(const std::string& op, double a, double b) {
  if (op == "<") return a < b;
  if (op == ">") return a > b;
  if (op == "<=") return a <= b;
  if (op == ">=") return a >= b;
  if (op == "&&") return a != 0 && b != 0;
  if (op == "||") return a != 0 || b != 0;
  if (op == "^^") return (a != 0) != (b != 0);
  return std::nullopt;
}

double determinantOf(const Components& matrix, std::size_t size) {
  if (size == 1) return matrix[0];
  double sum = 0;
  for (std::size_t row = 0; row < size; ++row) {
    Components submatrix;
    for (std::size_t i = size; i < matrix.size(); ++i) {
      if (i % size != row) submatrix.push_back(matrix[i]);
    }
    sum += (row % 2 == 0 ? 1 : -1) * matrix[row] * determinantOf(submatrix, size - 1);
  }
  return sum;
}

/// Folds one expression whose operands all have values. An empty result means that the value is unknown.
class ConstantFolder {
 public:
  ConstantFolder(const Program& program, Expression& expression)
      : program_(program), expression_(expression) {}

  Components fold() {
    switch (expression_.kind) {
      case ExpressionKind::Parenthesized: return valueOf(0);
      case ExpressionKind::Ternary: return valueOf(valueOf(0)[0] != 0 ? 1 : 2);
      case ExpressionKind::Constructor: return construct();
      case ExpressionKind::Index: return slice(valueOf(1)[0] * static_cast<double>(count()));
      case ExpressionKind::Member: return member();
      case ExpressionKind::Swizzle:
        return eachComponent([&](std::size_t i) { return at(0, swizzleIndex(key()[i])); });
      case ExpressionKind::Prefix: return eachComponent([&](std::size_t i) { return prefix(at(0, i)); });
      case ExpressionKind::Binary: return binary();
      case ExpressionKind::BuiltinCall: return call();
      default: return {};
    }
  }

 private:
  [[nodiscard]] const std::string& key() const { return program_.keyText(expression_); }
  [[nodiscard]] std::size_t count() const { return program_.componentCount(expression_.type); }
  [[nodiscard]] const Type& typeOf(std::size_t operand) const {
    return program_.operand(expression_, operand).type;
  }
  [[nodiscard]] const Components& valueOf(std::size_t operand) const {
    return *program_.operand(expression_, operand).value;
  }

  /// A scalar is broadcast to every component, and a missing operand reads as 1.
  [[nodiscard]] double at(std::size_t operand, std::size_t component) const {
    if (operand >= expression_.operands.size()) return 1;
    return valueOf(operand)[std::min(component, valueOf(operand).size() - 1)];
  }

  template <typename Compute>
  Components eachComponent(Compute compute) {
    Components result(count());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = convertTo(expression_.type.base, compute(i));
    return result;
  }

  double undefinedFold(double value) {
    expression_.isUndefinedFold = true;
    return value;
  }

  [[nodiscard]] Components slice(double first) const {
    const Components& whole = valueOf(0);
    if (!(first >= 0 && first + static_cast<double>(count()) <= static_cast<double>(whole.size()))) return {};
    const auto begin = whole.begin() + static_cast<std::ptrdiff_t>(first);
    return {begin, begin + static_cast<std::ptrdiff_t>(count())};
  }

  [[nodiscard]] Components member() const {
    const std::vector<Field>& fields = program_.structs[typeOf(0).structure].fields;
    std::int64_t first = 0;
    for (int i = 0; i < expression_.symbol; ++i) first += program_.componentCount(fields[i].type);
    return slice(static_cast<double>(first));
  }

  Components construct() {
    const Type& type = expression_.type;
    Components given;
    for (std::size_t i = 0; i < expression_.operands.size() && given.size() < count(); ++i) {
      given.insert(given.end(), valueOf(i).begin(), valueOf(i).end());
    }
    if (!type.isNumeric()) return given;
    if (given.empty()) return {};
    if (type.isMatrix() && (given.size() == 1 || typeOf(0).isMatrix())) {
      return eachComponent([&](std::size_t i) {
        const auto [column, row] = std::div(static_cast<int>(i), type.rows);
        if (given.size() == 1) return column == row ? given[0] : 0;
        if (column < typeOf(0).columns && row < typeOf(0).rows) return at(0, column * typeOf(0).rows + row);
        return column == row ? 1.0 : 0.0;
      });
    }
    return eachComponent([&](std::size_t i) {
      const double value = given[std::min(i, given.size() - 1)];
      const bool isNegativeToUint =
          type.base == BaseType::Uint && typeOf(0).base == BaseType::Float && value < 0;
      return isNegativeToUint ? undefinedFold(value) : value;
    });
  }

  [[nodiscard]] double prefix(double x) const {
    if (key() == "-") return -x;
    if (key() == "!") return x == 0 ? 1 : 0;
    return key() == "~" ? -x - 1 : x;
  }

  Components binary() {
    const std::string& op = key();
    if (op == "==" || op == "!=") return {(valueOf(0) == valueOf(1)) == (op == "==") ? 1.0 : 0.0};
    if (const std::optional<bool> truth = foldPredicate(op, at(0, 0), at(1, 0))) return {*truth ? 1.0 : 0.0};
    if (op == "*" && (typeOf(0).isMatrix() || typeOf(1).isMatrix()) && !typeOf(0).isScalar() &&
        !typeOf(1).isScalar())
      return matrixProduct();
    return eachComponent([&](std::size_t i) {
      const double a = at(0, i);
      const double b = at(1, i);
      if (op == "+" || op == "-") return op == "+" ? a + b : a - b;
      if (expression_.type.base == BaseType::Float) return op == "*" ? a * b : a / b;
      return integerOperation(static_cast<std::int64_t>(convertTo(expression_.type.base, a)),
                              static_cast<std::int64_t>(convertTo(expression_.type.base, b)));
    });
  }

  /// A vector is one row on the left, and one column on the right.
  Components matrixProduct() {
    const std::size_t inner = typeOf(1).rows;
    const std::size_t rows = typeOf(0).isMatrix() ? typeOf(0).rows : 1;
    return eachComponent([&](std::size_t i) {
      float sum = 0;
      for (std::size_t k = 0; k < inner; ++k)
        sum += static_cast<float>(at(0, k * rows + i % rows) * at(1, i / rows * inner + k));
      return sum;
    });
  }

  double integerOperation(std::int64_t a, std::int64_t b) {
    const std::string& op = key();
    if (op == "/" || op == "%") {
      const bool isUnsigned = expression_.type.base == BaseType::Uint;
      if (b == 0) return undefinedFold(isUnsigned ? UINT32_MAX : INT32_MAX);
      if (op == "%" && (a < 0 || b < 0)) return undefinedFold(0);
      const std::int64_t result = op == "/" ? a / b : a % b;
      return static_cast<double>(result);
    }
    if ((op == "<<" || op == ">>") && (b < 0 || b > 31)) return undefinedFold(0);
    if (op == ">>") return static_cast<double>(a >> b);
    const auto x = static_cast<std::uint32_t>(a);
    const auto y = static_cast<std::uint32_t>(b);
    return op == "*" ? x * y : op == "<<" ? x << y : op == "&" ? x & y : op == "|" ? x | y : x ^ y;
  }

  [[nodiscard]] float dot(std::size_t left, std::size_t right) const {
    float sum = 0;
    for (std::size_t i = 0; i < valueOf(left).size(); ++i)
      sum += static_cast<float>(at(left, i) * at(right, i));
    return sum;
  }

  Components call() {
    const Builtin& builtin = *expression_.builtin;
    if (builtin.name == "dot") return {dot(0, 1)};
    if (builtin.name == "length") return {std::sqrt(dot(0, 0))};
    if ((builtin.name == "determinant" || builtin.name == "inverse") && typeOf(0).rows == typeOf(0).columns) {
      const double determinant = determinantOf(valueOf(0), typeOf(0).rows);
      if (builtin.name == "determinant") return {convertTo(BaseType::Float, determinant)};
      return determinant == 0 ? Components(count(), undefinedFold(0)) : Components();
    }
    if (builtin.name == "normalize") {
      const float length = std::sqrt(dot(0, 0));
      return eachComponent([&](std::size_t i) { return length == 0 ? undefinedFold(0) : at(0, i) / length; });
    }
    if (builtin.fold == nullptr || !fitsFloats()) return {};
    return eachComponent([&](std::size_t i) -> double {
      const auto x = static_cast<float>(at(0, i));
      const std::optional<float> result =
          builtin.fold(x, static_cast<float>(at(1, i)), static_cast<float>(at(2, i)));
      if (!result) return undefinedFold(0);
      // WebGL rounds a constant half away from zero, and drivers round it to even.
      return builtin.name == "round" && *result != std::nearbyint(x) ? undefinedFold(*result) : *result;
    });
  }

  /// Built-ins are folded in floats, which cannot hold every integer.
  [[nodiscard]] bool fitsFloats() const {
    return expression_.type.base == BaseType::Float ||
           std::ranges::all_of(expression_.operands, [&](int operand) {
             return std::ranges::all_of(*program_.expressions[operand].value,
                                        [](double value) { return std::abs(value) <= 0x1p24; });
           });
  }

  const Program& program_;
  Expression& expression_;
};

}  // namespace

void foldConstant(const Program& program, Expression& expression) {
  expression.isConstant = isConstantExpression(program, expression);
  if (!expression.isConstant || expression.kind == ExpressionKind::Literal) return;
  if (expression.kind == ExpressionKind::Variable) {
    expression.value = program.variables[expression.symbol].value;
    return;
  }
  const std::int64_t count = program.componentCount(expression.type);
  const auto hasValue = [&](int operand) { return program.expressions[operand].value != nullptr; };
  Components value;
  if (expression.kind == ExpressionKind::Length) {
    if (const int length = program.operand(expression, 0).type.length(); length != kNone)
      value = {1.0 * length};
  } else if (count > 0 && count <= kMaxFoldedComponents &&
             std::ranges::all_of(expression.operands, hasValue)) {
    value = ConstantFolder(program, expression).fold();
  }
  if (count > 0 && std::ssize(value) == count)
    expression.value = std::make_shared<const Components>(std::move(value));
}

}  // namespace mainimage::glsl
