// A shader as files that name each other, in the convention of VS Code's Shader Toy extension.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <set>
#include <utility>
#include "compat/formats/common/format.h"

namespace mainimage {

/// Whether the text has a directive such as #iChannel0, #iUniform or #include, or a "// @mainimage" note.
[[nodiscard]] bool usesFolderConvention(std::string_view text);

/// The file and line of each #include to follow even though its branch seems inactive.
using ForcedIncludes = std::set<std::pair<std::string, int>>;

/// Reads the shader whose Image pass is `text`. Errors in a directive, or in a file that one names, go into
/// Shader::faults. An #include that is inactive under Shadertoy's macros is not read, and becomes an #error
/// line.
[[nodiscard]] Shader readFolderShader(std::string_view text, const Origin& origin,
                                      const ForcedIncludes& forced = {});

/// If translating stopped at such an #error line, because the dialect has other macros, adds that #include to
/// `forced`. Returns whether the shader should be read again.
bool forceSkippedInclude(const Diagnostics& errors, ForcedIncludes& forced);

/// Writes image.glsl, a file for each other pass and for Common, and a copy of each file that `media` finds.
[[nodiscard]] Port writeFolder(const Shader& original, const MediaLibrary& media,
                               const PortSettings& settings = {});

/// Whether the file is an image.glsl that writeFolder() wrote.
[[nodiscard]] bool isUnpackedShader(const std::filesystem::path& file);

/// Removes the files that are only parts of a shader among `files`, such as its buffers and includes.
[[nodiscard]] std::vector<std::filesystem::path> withoutShaderParts(std::vector<std::filesystem::path> files);

}  // namespace mainimage
