// Each dialect is an importer to the one model. docs/dialects.md has their conventions.
#pragma once

#include <string>
#include <vector>

#include "compat/dialect/detect.h"
#include "compat/dialect/draft.h"
#include "compat/import/collection.h"

namespace mainimage {

/// What --dialect takes.
[[nodiscard]] std::vector<std::string> dialectNames();

/// The dialect that the origin names, or else the one detected.
[[nodiscard]] Detection chooseDialect(const Draft& draft, const Origin& origin);

struct Attempt {
  Shader shader;
  Diagnostics errors;  // What translating it throws. A driver may still find errors of type.
};

/// Imports in the chosen dialect, and notes which. Throws InputError for a dialect that there is not.
[[nodiscard]] Attempt attemptDraft(const Draft& draft, const Origin& origin);

}  // namespace mainimage
