// A hazard is a place in the code that another driver may run differently. Some are certain from the code
// alone. The others are tested by giving that one place another driver's behaviour and checking whether the
// image changes.
#pragma once

#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// How a hazard is reported. A test that changes the image turns the ...UnlessShown ones into warnings.
enum class ReportPolicy {
  Warning,  // Warnings and notes need no test.
  Note,
  NoteUnlessImageChanges,
  SilentUnlessImageChanges,
  SourceOfNan,  // Drivers agree on the result, so it is tested only to find the source of a NaN.
};

/// GLSL expressions of `x` that are wrapped around an operand. `x` is one component at a time, or the whole
/// operand with `takesWholeVector`.
struct OperandWrapper {
  std::string isUndefined;
  std::string usual = "x";  // This replaces an undefined operand. During its test, `whenTested` does.
  std::string whenTested;
  bool takesWholeVector = false;
  int sampler = kNone;  // The expressions can read this variable as `s`.
};

struct Hazard {
  std::string id;
  std::string message;
  int token = kNone;
  ReportPolicy policy = ReportPolicy::Warning;
  int variable = kNone;  // The test gives this variable a non-zero initial value.
  int operand = kNone;   // The test puts `wrapper` around this expression.
  OperandWrapper wrapper;
  bool canMakeNan = false;
};

using Hazards = std::vector<Hazard>;

struct NumberedHazard {
  Hazard hazard;
  int number = 0;
};

/// Finds names that other compilers reserve, globals with non-constant initializers, and low precisions.
[[nodiscard]] Hazards findDeclarationHazards(const Program& program);

/// Finds operations whose result GLSL may leave undefined, in the code that `entry` can reach.
[[nodiscard]] Hazards findOperationHazards(const Program& program, int entry);

}  // namespace mainimage::glsl
