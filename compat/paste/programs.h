#pragma once

#include <memory>

#include "compat/formats/common/collection.h"
#include "compat/formats/formats.h"
#include "compat/paste/page/page.h"
#include "compat/paste/repair/repairs.h"

namespace mainimage {

/// Whether the import exceeded a size limit. No repair helps then, and each would take as long again.
[[nodiscard]] bool exceededLimit(const ImportResult& result);

/// Imports a program. If that fails, it tries the repairs that need the whole program, or reports what text
/// is lost. The notes list those repairs, and the `earlier` ones that are inside the program.
/// `repaired` receives the source with the repairs.
[[nodiscard]] ImportResult importWithRepairs(ProgramSource source, const Origin& origin,
                                             std::vector<Repair> earlier, ProgramSource* repaired = nullptr);

/// Lists the complete programs of a page, leaving out excerpts. The last one that compiles is preferred.
[[nodiscard]] Collection listPrograms(std::shared_ptr<const page::Page> page, const Origin& origin);

}  // namespace mainimage
