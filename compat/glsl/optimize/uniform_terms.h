#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// A value that is the same for all pixels, with the GLSL that computes it.
struct UniformTerm {
  Type type;
  std::string name;  // This expression stands for the value.
  std::string code;  // These statements declare the name, if it needs that.
  std::vector<int> inputs;
  double cost = 0;  // This estimates the instructions for the term and the inputs that change as often.
  bool isConstant = true;
  int loop = kNone;  // If there is one, the value depends on that loop's iteration, which is `mi_element`.
};

/// Builds terms from earlier ones, and keeps each only once. A term is an index, and kNone stands for a value
/// that may differ between pixels. The functions return kNone if any input is kNone.
class UniformTerms {
 public:
  /// The program must outlive this.
  explicit UniformTerms(const Program& program);

  [[nodiscard]] const UniformTerm& operator[](int term) const { return terms_[term]; }

  /// The value of a uniform, or of a global that never changes.
  [[nodiscard]] int named(const Variable& variable);
  [[nodiscard]] int zero(const Type& type);
  /// The value of an expression without side effects, other than a variable or a call of a user's function.
  [[nodiscard]] int apply(const Expression& expression, const std::vector<int>& operands);
  /// The result of a call without side effects, given the values of the globals that it uses.
  [[nodiscard]] int call(const Expression& expression, const std::vector<int>& arguments,
                         const std::map<int, int>& globals, bool readsUniforms, double cost);
  [[nodiscard]] int select(int condition, int ifTrue, int ifFalse);
  /// The value of `whole` after a statement such as `whole.xy *= value`, where `change` is ".xy *=".
  [[nodiscard]] int update(int whole, const std::string& change, int value);
  /// The value that starts at `first`, and has changed by `stride` in each iteration of `loop`.
  [[nodiscard]] int counter(int loop, const Type& type, double first, double stride);

  /// Returns the statements that compute these terms.
  [[nodiscard]] std::string codeOf(const std::set<int>& wanted) const;

 private:
  /// In `code`, a '$' stands for the term's name.
  int add(UniformTerm term);
  int define(const Type& type, const std::string& value, std::vector<int> inputs, double cost);

  const Program& program_;
  std::vector<bool> isLocalStruct_;
  std::vector<UniformTerm> terms_;
  std::map<std::string, int> known_;
};

/// Estimates the instructions that llvmpipe needs for an expression, without its operands.
[[nodiscard]] double costOf(const Program& program, const Expression& expression);

}  // namespace mainimage::glsl
