// Finds the files of a p5.js sketch, and the vertex shader beside a fragment shader. It never reads outside
// the source's folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/formats/common/format.h"

namespace mainimage {

/// If the folder is one sketch, returns the script that loads or contains its shaders.
[[nodiscard]] std::optional<std::filesystem::path> findSketchIn(const std::filesystem::path& folder);

/// Returns a program for each loadShader() call of the script whose files exist.
[[nodiscard]] std::vector<ProgramSource> sourcesLoadedBy(const Code& script,
                                                         const std::filesystem::path& folder);

/// Adds the p5.js sketch in the same folder that loads this shader, or else the same-named vertex shader.
void addCompanions(ProgramSource& source, const Origin& origin);

}  // namespace mainimage
