// A shader as files that name each other, in the convention of VS Code's Shader Toy extension.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "compat/formats/common/format.h"

namespace mainimage {

/// Whether the text has a directive such as #iChannel0, #iUniform or #include, or a "// @mainimage" note.
[[nodiscard]] bool usesFolderConvention(std::string_view text);

/// Reads the shader whose Image pass is `text`. Errors in a directive, or in a file that one names, go into
/// Shader::faults.
[[nodiscard]] Shader readFolderShader(std::string_view text, const Origin& origin);

/// Writes image.glsl, a file for each other pass and for Common, and a copy of each file that `media` finds.
[[nodiscard]] Port writeFolder(const Shader& original, const MediaLibrary& media,
                               const PortSettings& settings = {});

/// Removes the files that are only parts of a shader among `files`, such as its buffers and includes.
[[nodiscard]] std::vector<std::filesystem::path> withoutShaderParts(std::vector<std::filesystem::path> files);

}  // namespace mainimage
