// The way in for any text that is not the site's JSON. docs/guides/pasting.md tells users what it does.
#pragma once

#include <string>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// Code in any dialect, clean or damaged, alone or within a page of text, Markdown, HTML or JavaScript.
/// Code that translates as it stands is left as it is. Errors in the code wait for whoever compiles it;
/// only a dialect that there is not throws InputError.
[[nodiscard]] Collection importCode(std::string text, const Origin& origin);

}  // namespace mainimage
