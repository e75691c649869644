// A shader as files that name each other, in the convention of VS Code's Shader Toy extension.
#pragma once

#include <string_view>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// Whether the text has a directive such as #iChannel0, #iUniform or #include, or one of our notes.
[[nodiscard]] bool usesFolderConvention(std::string_view text);

/// The shader whose Image pass is `text`. Shader::files lists the other files, and
/// Shader::faults has what is wrong with a directive or with a file that it names.
[[nodiscard]] Shader readFolderShader(std::string_view text, const Origin& origin);

}  // namespace mainimage
