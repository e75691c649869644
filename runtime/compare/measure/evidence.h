// What a comparison of two shaders looked at, and what it did not.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"

namespace mainimage::compare {

/// A branch that was never taken, or a function that was never called.
struct UnreachedCode {
  bool isInPort = false;
  std::string pass;
  Location location;   // This is the condition, the label, the loop or the function.
  std::string reason;  // For example, "never true".
  int firstLine = 0;   // These lines never ran. They are 0 for the missing `else` of an `if`.
  int lastLine = 0;
};

struct Evidence {
  bool isIdentical = false;  // Both sides have the same code and inputs, so nothing had to be drawn.
  bool isExplored = false;
  bool hasCoverage = false;
  int branches = 0;  // These count both sides together.
  int reachedBranches = 0;
  std::int64_t frames = 0;
  double soundSeconds = 0;
  std::vector<std::string> varied;  // Each names an input and its range, such as "time to 3600 s".
  std::vector<UnreachedCode> unreached;
};

/// Two `mainimage render` commands, for sh, whose outputs show the difference.
struct RenderCommands {
  std::string original;
  std::string port;
};

}  // namespace mainimage::compare
