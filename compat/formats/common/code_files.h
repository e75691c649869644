// A downloaded shader may name any file as code. These checks stop files that are not shader code from
// leaking into ports and error messages.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mainimage {

/// Whether the file has a fragment shader or generic shader extension, such as .frag or .glsl.
[[nodiscard]] bool hasShaderExtension(const std::filesystem::path& file);

/// Whether the text consists of GLSL declarations, directives and comments, and of nothing else.
[[nodiscard]] bool looksLikeShaderCode(std::string_view text);

/// Returns the text of `file`, which a shader calls `name`. `file` must have its links resolved, as by
/// confinedPath(). Throws InputError, which quotes nothing of the file, unless its extension or its content
/// shows it to be shader code.
[[nodiscard]] std::string readShaderCode(const std::filesystem::path& file, const std::string& name);

}  // namespace mainimage
