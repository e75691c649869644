#pragma once

#include "compat/formats/formats.h"
#include "compat/paste/repair/repairs.h"

namespace mainimage {

/// Whether the attempt ran into a limit. No repair helps then, and each would take as long again.
[[nodiscard]] bool isPastLimit(const ImportResult& attempt);

/// Imports a draft, and if it fails tries the repairs that need the whole program, or says what is lost.
/// The notes list those repairs and the `earlier` ones that lie in the draft.
[[nodiscard]] ImportResult importWithRepairs(ProgramSource draft, const Origin& origin,
                                             std::vector<Repair> earlier);

}  // namespace mainimage
