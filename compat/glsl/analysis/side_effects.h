// What each piece of code can change, including through the functions that it calls.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

class SideEffects {
 public:
  /// What a function does, together with its callees.
  struct Summary {
    std::set<int> usedGlobals;  // Uniforms and fixed globals are not listed.
    std::set<int> writtenGlobals;
    bool readsUniforms = false;
    bool discards = false;
    bool takesDerivatives = false;
  };

  /// The answers hold only for code that can run, given the function `entry`.
  SideEffects(const Program& program, int entry);

  [[nodiscard]] const Summary& of(int function) const { return functions_[function]; }

  /// Whether evaluating the expression can write to a variable or discard.
  [[nodiscard]] bool areIn(int expression) const { return expressions_[expression]; }

  /// Returns the variables that the code in `span` can write to. A declaration is not a write.
  [[nodiscard]] std::set<int> writtenIn(Span span) const;

  /// Whether the variable is a global that keeps its constant initial value.
  [[nodiscard]] bool isFixed(int variable) const { return isFixed_[variable]; }

 private:
  void summarizeFunctions(const Program& program, int entry, const std::vector<std::vector<int>>& writes);

  std::vector<Summary> functions_;
  std::vector<bool> expressions_;
  std::vector<bool> isFixed_;
  std::vector<std::pair<int, int>> writes_;  // Each is a token and a variable, and they are sorted.
  std::vector<std::pair<int, int>> calls_;   // Each is a token and a function, and they are sorted.
};

/// Whether the variable is declared outside all functions, and is not a uniform.
[[nodiscard]] inline bool isGlobal(const Variable& variable) {
  return variable.storage == Storage::Global || variable.storage == Storage::Input ||
         variable.storage == Storage::Output;
}

}  // namespace mainimage::glsl
