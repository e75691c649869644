// A place in the code that another driver may run differently. Reading the code settles some. For the
// others, a trial lets that one place behave the other way, and looks whether the picture changes.
#pragma once

#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/glsl/program.h"

namespace mainimage::glsl {

/// What is said of a suspect if no trial shows it in the picture.
enum class Standing {
  Warning,  // These two need no trial.
  Note,
  NoteUnlessShown,
  NothingUnlessShown,
  SourceOfNan,  // Drivers agree on it, so it is tried only to trace a NaN.
};

/// GLSL that stands between an operation and its operand `x`. It sees one component at a time, unless
/// `isWhole`.
struct Guard {
  std::string isUndefined;
  std::string usual = "x";  // What goes on in its place, outside a trial and in one.
  std::string onTrial;
  bool isWhole = false;
  int sampler = kNone;  // A variable that it sees as `s`.
};

struct Suspect {
  std::string id;
  std::string message;
  int token = kNone;
  Standing standing = Standing::Warning;
  int variable = kNone;  // A trial starts it from other values than 0.
  int operand = kNone;   // A trial puts `guard` around this expression.
  Guard guard;
  bool canMakeNan = false;
};

using Suspects = std::vector<Suspect>;

}  // namespace mainimage::glsl
