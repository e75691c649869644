#pragma once

#include "compat/dialect/dialects.h"
#include "compat/paste/repair/repair_log.h"

namespace mainimage {

/// Whether the attempt ran into a limit. No repair helps then, and each would take as long again.
[[nodiscard]] bool isPastLimit(const Attempt& attempt);

/// Imports a draft, and if it fails tries the repairs that need the whole program, or says what is lost.
/// The notes list those repairs and the `earlier` ones that lie in the draft.
[[nodiscard]] Attempt attemptWithRepairs(Draft draft, const Origin& origin, std::vector<Repair> earlier);

}  // namespace mainimage
