// Each dialect is an importer to the one model. docs/dialects.md has their conventions.
#pragma once

#include <string>
#include <vector>

#include "compat/dialect/draft.h"
#include "compat/import/collection.h"

namespace mainimage {

/// What --dialect takes.
[[nodiscard]] std::vector<std::string> dialectNames();

struct Attempt {
  Shader shader;
  Diagnostics errors;  // What translating it throws. A driver may still find errors of type.
};

/// Imports in the dialect that the origin names, or else in the one detected, and notes which.
/// Throws InputError for a dialect that there is not.
[[nodiscard]] Attempt attemptDraft(const Draft& draft, const Origin& origin);

/// The same, leaving errors to whoever compiles the shader.
[[nodiscard]] Shader importDraft(const Draft& draft, const Origin& origin);

}  // namespace mainimage
