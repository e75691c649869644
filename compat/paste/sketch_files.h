// The files of a p5.js sketch, and the vertex shader that lies beside a fragment shader. None is read from
// outside the source's folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compat/formats/common/collection.h"
#include "compat/formats/common/format.h"

namespace mainimage {

/// The file to open for a folder that is one sketch: the script that loads or holds its shaders.
[[nodiscard]] std::optional<std::filesystem::path> findSketchIn(const std::filesystem::path& folder);

/// A draft for each loadShader() of the script whose files are there.
[[nodiscard]] std::vector<ProgramSource> draftsLoadedBy(const std::string& script,
                                                        const std::filesystem::path& folder);

/// Gives a draft that has neither the sketch beside it that runs it, or else the vertex shader of its name.
void addCompanions(ProgramSource& draft, const Origin& origin);

}  // namespace mainimage
