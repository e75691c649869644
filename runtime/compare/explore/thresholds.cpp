#include "runtime/compare/explore/thresholds.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compat/glsl/analysis/ranges.h"
#include "compat/glsl/analysis/syntax.h"
#include "compat/glsl/parse/builtins.h"
#include "runtime/input/keyboard.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxForms = 16;
constexpr std::size_t kMaxConstants = 48;
constexpr int kPropagationRounds = 5;  // A value passes through about one call or assignment in each round.
constexpr int kAnyComponent = -1;
constexpr int kFirstRealKey = 8;

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Stands for `input * scale + offset`, where the input is a variable.
struct LinearForm {
  int input = glsl::kNone;
  int component = kAnyComponent;
  double scale = 1;
  double offset = 0;
  int guesses = 0;
};

/// Some of the values that an expression may have.
struct PossibleValues {
  std::vector<LinearForm> forms;
  std::vector<double> constants;

  void add(const LinearForm& form) {
    if (form.scale == 0 || !std::isfinite(form.scale + form.offset)) return;
    const auto isSame = [&](const LinearForm& known) {
      return known.input == form.input && known.component == form.component && known.scale == form.scale &&
             known.offset == form.offset;
    };
    if (std::ranges::any_of(forms, isSame)) return;
    forms.insert(std::ranges::upper_bound(forms, form.guesses, {}, &LinearForm::guesses), form);
    if (forms.size() > kMaxForms) forms.pop_back();
  }
  void add(double constant) {
    if (constants.size() < kMaxConstants && std::isfinite(constant) &&
        std::ranges::count(constants, constant) == 0)
      constants.push_back(constant);
  }
  void add(const PossibleValues& other) {
    if (&other == this) return;
    for (const LinearForm& form : other.forms) add(form);
    for (const double constant : other.constants) add(constant);
  }
};

PossibleValues negated(PossibleValues values) {
  for (LinearForm& form : values.forms) {
    form.scale = -form.scale;
    form.offset = -form.offset;
  }
  for (double& constant : values.constants) constant = -constant;
  return values;
}

PossibleValues combined(char operation, const PossibleValues& left, PossibleValues right) {
  if (operation == '-') right = negated(right);
  if (operation == '/') {
    for (double& constant : right.constants) constant = 1 / constant;
  }
  const bool isSum = operation == '+' || operation == '-';
  PossibleValues result;
  const auto addForms = [&](const PossibleValues& varying, const PossibleValues& other) {
    for (LinearForm form : varying.forms) {
      for (std::size_t i = 0; i < std::min(other.constants.size(), kMaxForms); ++i) {
        LinearForm changed = form;
        changed.scale *= isSum ? 1 : other.constants[i];
        changed.offset = isSum ? form.offset + other.constants[i] : form.offset * other.constants[i];
        changed.guesses += other.constants.size() > 1 ? 1 : 0;
        result.add(changed);
      }
      // An unknown term is taken as 0. An unknown divisor is taken as 1, which makes a position a fraction.
      ++form.guesses;
      if ((isSum || operation == '/') && (other.constants.empty() || !other.forms.empty())) result.add(form);
    }
  };
  addForms(left, right);
  if (operation != '/') addForms(right, left);
  for (const double b : right.constants) {
    for (const double a : left.constants) result.add(isSum ? a + b : a * b);
    if (result.constants.size() == kMaxConstants) break;
  }
  return result;
}

class ThresholdFinder {
 public:
  explicit ThresholdFinder(const ParsedStage& stage)
      : program_(stage.program),
        ranges_(program_),
        reachable_(program_.reachableFrom({stage.entry})),
        expressions_(program_.expressions.size()),
        variables_(program_.variables.size()),
        results_(program_.functions.size()) {
    const glsl::Function& entry = program_.functions[stage.entry];
    if (!entry.parameters.empty()) position_ = entry.parameters[entry.parameters.size() > 1 ? 1 : 0];
    for (int index = 0; index < std::ssize(variables_); ++index) {
      const glsl::Variable& variable = program_.variables[index];
      if (variable.storage == glsl::Storage::Uniform || variable.name == kPositionInput || index == position_)
        variables_[index].add(LinearForm{index, variable.type.isScalar() ? 0 : kAnyComponent});
    }
    for (int round = 0; round < kPropagationRounds; ++round) propagate();
  }

  TestedValues find(const std::function<bool(const std::string&)>& mayBeKeyboard) {
    for (const glsl::Expression& expression : program_.expressions) {
      if (!reachable_.contains(expression.function)) continue;
      const std::string_view name = nameOf(expression);
      if (isOneOf(name, {"abs", "sign", "length"})) addThresholds(operand(expression, 0), {{}, {0}});
      if (isOneOf(name, {"fract", "floor", "int"})) addThresholds(operand(expression, 0), {{}, {1}});
      if (name.starts_with("lessThan") || name.starts_with("greaterThan") ||
          isOneOf(name, {"<", ">", "<=", ">=", "==", "!=", "%", "equal", "notEqual", "step", "smoothstep",
                         "clamp", "min", "max", "mod", "distance"})) {
        for (const int a : expression.operands) {
          for (const int b : expression.operands) {
            if (a != b) addThresholds(expressions_[a], expressions_[b]);
          }
        }
      }
      if (name.starts_with("tex") && name != "textureSize" && expression.operands.size() > 1) {
        const int sampler = variableBehind(program_, expression.operands[0]);
        const bool isUniform =
            sampler != glsl::kNone && program_.variables[sampler].storage == glsl::Storage::Uniform;
        if (mayBeKeyboard(isUniform ? program_.variables[sampler].name : "")) addKeys(expression);
      }
    }
    for (const glsl::Statement& statement : program_.statements) {
      if (statement.kind == glsl::StatementKind::Switch) addCases(statement);
    }
    return std::move(found_);
  }

 private:
  /// Returns the operator, or the name of the built-in function or the constructor.
  [[nodiscard]] std::string_view nameOf(const glsl::Expression& expression) const {
    if (expression.operands.empty()) return "";
    if (expression.builtin != nullptr) return expression.builtin->name;
    using Kind = glsl::ExpressionKind;
    const bool isNamed = expression.kind == Kind::Binary || expression.kind == Kind::Assignment ||
                         expression.kind == Kind::Prefix || expression.kind == Kind::Constructor;
    return isNamed ? std::string_view(program_.keyText(expression)) : "";
  }

  [[nodiscard]] const PossibleValues& operand(const glsl::Expression& expression, std::size_t index) const {
    return expressions_[expression.operands[index]];
  }

  void propagate() {
    std::map<int, int> initialized;  // Maps an initializer to its variable.
    for (int index = 0; index < std::ssize(variables_); ++index)
      initialized[program_.variables[index].initializer] = index;
    std::set<int> returned;
    for (const glsl::Statement& statement : program_.statements) {
      if (statement.kind == glsl::StatementKind::Return)
        returned.insert(statement.expressions.begin(), statement.expressions.end());
    }
    for (int index = 0; index < std::ssize(expressions_); ++index) {
      const glsl::Expression& expression = program_.expressions[index];
      if (!reachable_.contains(expression.function)) continue;
      const PossibleValues& values = expressions_[index] = evaluate(index);
      if (initialized.contains(index)) variables_[initialized[index]].add(values);
      if (returned.contains(index)) results_[expression.function].add(values);
      if (expression.kind == glsl::ExpressionKind::Assignment) {
        const int variable = variableBehind(program_, expression.operands[0]);
        if (variable != glsl::kNone) variables_[variable].add(values);
      }
      for (std::size_t i = 0; expression.kind == glsl::ExpressionKind::Call && i < expression.operands.size();
           ++i)
        variables_[program_.functions[expression.symbol].parameters[i]].add(operand(expression, i));
    }
  }

  [[nodiscard]] PossibleValues evaluate(int index) const {
    using Kind = glsl::ExpressionKind;
    const glsl::Expression& expression = program_.expressions[index];
    PossibleValues values;
    if (expression.value) {
      for (const double component : *expression.value) values.add(component);
      return values;
    }
    const std::string_view name = nameOf(expression);
    if (expression.kind == Kind::Variable) return valuesOfVariable(index);
    if (expression.kind == Kind::Call) return results_[expression.symbol];
    if (expression.kind == Kind::Swizzle)
      return swizzled(operand(expression, 0), program_.keyText(expression));
    if (expression.kind == Kind::Prefix && name == "-") return negated(operand(expression, 0));
    if (isOneOf(name, {"+", "-", "*", "/", "+=", "-=", "*=", "/="}) && expression.operands.size() == 2)
      return combined(name.front(), operand(expression, 0), operand(expression, 1));
    if (isOneOf(name, {"=", ","})) return operand(expression, 1);
    if (isOneOf(name, {"abs", "length"})) values = negated(operand(expression, 0));
    // These functions are taken as the identity, which finds a threshold within the first period.
    if (isOneOf(name,
                {"abs", "length", "mod", "%", "%=", "fract", "floor", "ceil", "round", "trunc", "clamp"}) ||
        expression.kind == Kind::Parenthesized || expression.kind == Kind::Index ||
        expression.kind == Kind::Member)
      values.add(operand(expression, 0));
    if (isOneOf(name, {"min", "max", "distance"}) || expression.kind == Kind::Constructor ||
        expression.kind == Kind::Ternary) {
      for (const int each : expression.operands) values.add(expressions_[each]);
    }
    return values;
  }

  [[nodiscard]] PossibleValues valuesOfVariable(int use) const {
    const int variable = program_.expressions[use].symbol;
    PossibleValues values = variables_[variable];
    const auto [lowest, highest] = ranges_.of(use);
    if (program_.variables[variable].storage == glsl::Storage::LoopVariable &&
        highest - lowest <= kMaxConstants) {
      for (int step = 0; step <= highest - lowest; ++step) values.add(lowest + step);
    }
    return values;
  }

  static PossibleValues swizzled(const PossibleValues& whole, const std::string& letters) {
    PossibleValues values{.constants = whole.constants};
    for (LinearForm form : whole.forms) {
      const bool isWhole = form.component == kAnyComponent;
      for (const char letter : letters) {
        if (isWhole) form.component = glsl::swizzleIndex(letter);
        values.add(form);
      }
    }
    return values;
  }

  void addThresholds(const PossibleValues& varying, const PossibleValues& limits) {
    for (const LinearForm& form : varying.forms) {
      const glsl::Variable& input = program_.variables[form.input];
      for (int component = 0; component < input.type.rows; ++component) {
        if (form.component != kAnyComponent && form.component != component) continue;
        for (const double limit : limits.constants) {
          found_.thresholds.push_back({form.input == position_ ? kPositionInput : input.name, component,
                                       (limit - form.offset) / form.scale,
                                       form.guesses + (limits.constants.size() > 1 ? 1 : 0)});
        }
      }
    }
  }

  void addCases(const glsl::Statement& choice) {
    for (const int child : program_.statements[choice.children.front()].children) {
      const glsl::Statement& label = program_.statements[child];
      if (label.kind == glsl::StatementKind::Label && !label.expressions.empty())
        addThresholds(expressions_[choice.expressions.front()], expressions_[label.expressions.front()]);
    }
  }

  void addKeys(const glsl::Expression& lookup) {
    const glsl::Expression& place = program_.operand(lookup, 1);
    const bool isSplit = place.kind == glsl::ExpressionKind::Constructor && !place.operands.empty();
    const double keysPerUnit = place.type.base == glsl::BaseType::Float ? kKeyCount : 1;
    for (const double x : (isSplit ? operand(place, 0) : operand(lookup, 1)).constants) {
      const double key = x * keysPerUnit;
      if (key >= kFirstRealKey && key < kKeyCount) found_.keys.insert(static_cast<int>(key));
    }
  }

  const glsl::Program& program_;
  glsl::Ranges ranges_;
  std::set<int> reachable_;
  int position_ = glsl::kNone;
  std::vector<PossibleValues> expressions_;
  std::vector<PossibleValues> variables_;
  std::vector<PossibleValues> results_;  // These are what the functions return.
  TestedValues found_;
};

}  // namespace

TestedValues findTestedValues(const ParsedStage& stage,
                              const std::function<bool(const std::string&)>& mayBeKeyboard) {
  return ThresholdFinder(stage).find(mayBeKeyboard);
}

}  // namespace mainimage::compare
