#pragma once

#include <string_view>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage {

struct Repair {
  std::string_view what;  // A literal: "decoded HTML entities".
  int line = 0;           // Of the text as it was given.

  auto operator<=>(const Repair&) const = default;
};

/// Notes for those of `repairs` that lie in `code`. Where one kind has many, the later lines share a note.
[[nodiscard]] Diagnostics describeRepairs(const std::vector<Repair>& repairs, const Code& code);

/// An error for each place where code that does not compile shows that text is gone for good.
[[nodiscard]] Diagnostics findLostText(const Code& code);

struct Restoration {
  Code code;
  std::vector<Repair> repairs;  // Empty if the faults may as well be slips of the author.
  bool isCertain = false;       // Asterisks were eaten, whether or not the code now compiles.
  Diagnostics doubts;           // Errors, where there is more than one reading.
};

/// Puts back the asterisks and underscores that Markdown ate. `provided` declares what the host does.
[[nodiscard]] Restoration restoreAsterisks(const Code& code, std::string_view provided);

}  // namespace mainimage
