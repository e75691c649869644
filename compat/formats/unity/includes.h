#pragma once

#include <filesystem>
#include <vector>

#include <optional>
#include <string_view>
#include "compat/model/shader.h"

namespace mainimage::unity {

/// `program` as one translation unit: Unity's own files give way to our stand-ins, and others are read
/// from within `folder` and added to `files`. Each comes in once. Throws ShaderError.
[[nodiscard]] Code resolveIncludes(const Code& program, const std::filesystem::path& folder,
                                   std::vector<std::filesystem::path>& files);

/// The HLSL that Unity gives every program: Cg's types and look-ups, the time, the screen and the matrices.
[[nodiscard]] std::string_view implicitHlsl();

/// Nothing if `path` is not one of Unity's files.
[[nodiscard]] std::optional<std::string_view> builtinInclude(std::string_view path);

}  // namespace mainimage::unity
