// This format stores a shader as files that refer to each other, as VS Code's Shader Toy extension does.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <set>
#include <utility>
#include "compat/formats/common/format.h"
#include "compat/formats/folder/tabs.h"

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

/// Reads tabs as one shader. Errors go into Shader::faults.
[[nodiscard]] Shader readTabs(const folder::Tabs& tabs, const Origin& origin);

/// Expands the #include lines of code that has no other directives, such as a vertex shader, and adds the
/// files to `read`. Throws InputError.
[[nodiscard]] Code withIncludes(const Code& code, const Origin& origin, const ForcedIncludes& forced,
                                std::vector<std::filesystem::path>& read);

/// Adds a skipped #include to `forced` if translation stopped at the #error line that replaced it. That
/// happens when the dialect's macros differ from Shadertoy's. Returns whether to read the shader again.
bool forceSkippedInclude(const Diagnostics& errors, ForcedIncludes& forced);

/// Writes image.glsl, a file for each other pass and for Common, and a copy of each file that `media` finds.
[[nodiscard]] Port writeFolder(const Shader& original, const MediaLibrary& media,
                               const PortSettings& settings = {});

/// Whether the file is an image.glsl that writeFolder() wrote.
[[nodiscard]] bool isUnpackedShader(const std::filesystem::path& file);

/// Returns `files` without those that belong to another shader in the list, such as its buffers and includes.
[[nodiscard]] std::vector<std::filesystem::path> withoutShaderParts(std::vector<std::filesystem::path> files);

}  // namespace mainimage
