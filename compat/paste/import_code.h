// Imports any text other than Shadertoy's JSON. docs/guides/pasting.md describes this for users.
#pragma once

#include <string>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// Imports code in any dialect, clean or damaged, alone or inside a page of text, Markdown, HTML or
/// JavaScript. Code that translates is never changed. Errors in the code are reported when it is compiled;
/// only an unknown dialect throws InputError.
[[nodiscard]] Collection importCode(std::string text, const Origin& origin);

}  // namespace mainimage
