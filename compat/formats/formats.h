// Each dialect is an importer to the one model. docs/reference/dialects.md has their conventions.
#pragma once

#include <string>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/formats/common/detect.h"
#include "compat/formats/common/program_source.h"

namespace mainimage {

/// What --dialect takes.
[[nodiscard]] std::vector<std::string> dialectNames();

/// The dialect that the origin names, or else the one detected.
[[nodiscard]] Detection chooseDialect(const ProgramSource& source, const Origin& origin);

struct ImportResult {
  Shader shader;
  Diagnostics errors;  // What translating it throws. A driver may still find errors of type.
};

/// Imports in the chosen dialect, and notes which. Throws InputError for a dialect that there is not.
[[nodiscard]] ImportResult importProgram(const ProgramSource& source, const Origin& origin);

}  // namespace mainimage
