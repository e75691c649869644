#pragma once

#include <string_view>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

struct Repair {
  std::string_view what;  // It is a string literal such as "Decoded HTML entities."
  int line = 0;           // It is a line of the original text.

  auto operator<=>(const Repair&) const = default;
};

/// Makes notes for the repairs that are inside `code`. If one kind has many, the later lines share a note.
[[nodiscard]] Diagnostics describeRepairs(const std::vector<Repair>& repairs, const Code& code);

/// Reports each place where code that does not compile has lost text that cannot be restored.
[[nodiscard]] Diagnostics findLostText(const Code& code);

struct Restoration {
  Code code;
  std::vector<Repair> repairs;  // It is empty if the errors could just as well be typos.
  bool isCertain = false;       // Asterisks were certainly lost, whether or not the code now compiles.
  Diagnostics ambiguities;      // These are errors for places with more than one possible reading.
};

/// Markdown takes a pair of asterisks for emphasis, and shows "sin(x*10.) * .25" as "sin(x10.) .25". This
/// restores such asterisks and underscores. `provided` is the code that the host declares.
[[nodiscard]] Restoration restoreAsterisks(const Code& code, std::string_view provided);

/// Does the same for the JavaScript of a sketch. A script without a syntax error stays as it is.
[[nodiscard]] Restoration restoreScriptAsterisks(const Code& script);

}  // namespace mainimage
