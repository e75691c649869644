// A place in the code that another driver may run differently. Reading the code settles some. For the
// others, a trial lets that one place behave the other way, and looks whether the picture changes.
#pragma once

#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/glsl/parse/program.h"

namespace mainimage::glsl {

/// What is said of a suspect if no trial shows it in the picture.
enum class ReportPolicy {
  Warning,  // These two need no trial.
  Note,
  NoteUnlessShown,
  NothingUnlessShown,
  SourceOfNan,  // Drivers agree on it, so it is tried only to trace a NaN.
};

/// GLSL that stands between an operation and its operand `x`. It sees one component at a time, unless
/// `isWhole`.
struct OperandWrapper {
  std::string isUndefined;
  std::string usual = "x";  // What goes on in its place, outside a trial and in one.
  std::string whenTested;
  bool isWhole = false;
  int sampler = kNone;  // A variable that it sees as `s`.
};

struct Hazard {
  std::string id;
  std::string message;
  int token = kNone;
  ReportPolicy policy = ReportPolicy::Warning;
  int variable = kNone;  // A trial starts it from other values than 0.
  int operand = kNone;   // A trial puts `guard` around this expression.
  OperandWrapper guard;
  bool canMakeNan = false;
};

using Hazards = std::vector<Hazard>;

/// Names that other compilers have taken, globals that start from no constant, and low precisions.
[[nodiscard]] Hazards findDeclarationHazards(const Program& program);

/// Operations whose result GLSL may leave undefined, in the code that `entry` can lead to.
[[nodiscard]] Hazards findOperationHazards(const Program& program, int entry);

}  // namespace mainimage::glsl
