#pragma once

#include <filesystem>
#include <vector>

namespace mainimage {

/// `files`, in their order, without those that are only part of a shader among them: its buffers, what it
/// includes, and all else in a folder whose image.glsl has a format note. A broken shader keeps its parts.
[[nodiscard]] std::vector<std::filesystem::path> withoutShaderParts(std::vector<std::filesystem::path> files);

}  // namespace mainimage
