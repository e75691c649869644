// Finds the files of a p5.js sketch, and the vertex shader beside a fragment shader. It never reads outside
// the source's folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "compat/formats/common/collection.h"
#include "compat/formats/common/format.h"

namespace mainimage {

/// If the folder is one sketch, returns the script that loads or contains its shaders.
[[nodiscard]] std::optional<std::filesystem::path> findSketchIn(const std::filesystem::path& folder);

/// Returns the scripts of the sketch that `text` is a script or the page of. The result has no fragment
/// shader, since running the sketch finds that.
[[nodiscard]] std::optional<ProgramSource> wholeSketchOf(const std::string& text, const Origin& origin);

/// Returns the program of the script's last loadShader() call, if its files exist.
[[nodiscard]] std::optional<ProgramSource> sourceLoadedBy(const Code& script, const Origin& origin);

/// Adds the p5.js sketch in the same folder that loads this shader, or else the same-named vertex shader.
void addCompanions(ProgramSource& source, const Origin& origin);

}  // namespace mainimage
