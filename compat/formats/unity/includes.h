#pragma once

#include <filesystem>
#include <vector>

#include <optional>
#include <string_view>
#include "compat/model/shader.h"

namespace mainimage::unity {

/// Makes one translation unit of `program`. Unity's own includes are replaced by ours, and others are read
/// from within `folder` and added to `files`. Each is included once. Throws ShaderError.
[[nodiscard]] Code resolveIncludes(const Code& program, const std::filesystem::path& folder,
                                   std::vector<std::filesystem::path>& files);

/// The HLSL that Unity gives every program: Cg's types and texture functions, the time, the screen and
/// matrices.
[[nodiscard]] std::string_view implicitHlsl();

/// Returns our replacement for one of Unity's include files. It assumes a unit quad that fills the view of an
/// orthographic camera, OpenGL's conventions, gamma space and no fog.
[[nodiscard]] std::optional<std::string_view> builtinInclude(std::string_view path);

}  // namespace mainimage::unity
