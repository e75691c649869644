// A downloaded shader may name any file as code. These checks stop files that are not shader code from
// leaking into ports and error messages.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// Whether the file has a fragment shader or generic shader extension, such as .frag or .glsl.
[[nodiscard]] bool hasShaderExtension(const std::filesystem::path& file);

/// Whether the text consists of GLSL declarations, directives and comments, and of nothing else.
[[nodiscard]] bool looksLikeShaderCode(std::string_view text);

/// Returns the text of `file`, which a shader calls `name`. `file` must have its links resolved, as by
/// confinedPath(). Throws InputError, which quotes nothing of the file, unless its extension or its content
/// shows it to be shader code.
[[nodiscard]] std::string readShaderCode(const std::filesystem::path& file, const std::string& name);

/// Reads a file that a source names, if it exists and is small enough, and adds its path to `files`. The
/// second form reads only shader code.
[[nodiscard]] std::optional<CodePiece> readTextBeside(const Origin& origin, const std::string& name,
                                                      std::vector<std::filesystem::path>& files);
[[nodiscard]] std::optional<CodePiece> readCodeBeside(const Origin& origin, const std::string& name,
                                                      std::vector<std::filesystem::path>& files);

}  // namespace mainimage
