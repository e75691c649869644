// Markdown takes a pair of asterisks for emphasis, and shows "sin(x*10.) * .25" as "sin(x10.)  .25".
#pragma once

#include <string_view>

#include "compat/paste/repair/repair_log.h"

namespace mainimage {

struct Restoration {
  Code code;
  std::vector<Repair> repairs;  // Empty if the faults may as well be slips of the author.
  bool isCertain = false;       // Asterisks were eaten, whether or not the code now compiles.
  Diagnostics doubts;           // Errors, where there is more than one reading.
};

/// Puts back the asterisks and underscores that Markdown ate. `provided` declares what the host does.
[[nodiscard]] Restoration restoreAsterisks(const Code& code, std::string_view provided);

}  // namespace mainimage
