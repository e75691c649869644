#pragma once

#include <filesystem>
#include <vector>

#include "compat/model/shader.h"

namespace mainimage::unity {

/// `program` as one translation unit: Unity's own files give way to our stand-ins, and others are read
/// from within `folder` and added to `files`. Each comes in once. Throws ShaderError.
[[nodiscard]] Code resolveIncludes(const Code& program, const std::filesystem::path& folder,
                                   std::vector<std::filesystem::path>& files);

}  // namespace mainimage::unity
