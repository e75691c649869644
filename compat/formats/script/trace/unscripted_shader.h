#pragma once

#include "compat/formats/script/run/script_package.h"

namespace mainimage {

/// This starts the prelude of each of a script's passes.
constexpr std::string_view kScriptVertexData = "vec3 hostPosition, hostNormal;\nvec4 hostColor;\n";

/// Returns a shader that draws with passes and formulas what `shader` draws with the package's script. Each
/// shape of a frame becomes a pass. Throws InputError, which names what only a script can do.
[[nodiscard]] Shader unscriptedShader(const Shader& shader, const ScriptPackage& package);

}  // namespace mainimage
