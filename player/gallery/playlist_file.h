#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compat/shader_summary.h"

namespace mainimage {

/// Returns the text of a kiosk playlist that is to be saved in `folder`. The paths of shaders below that
/// folder are relative, so that they can be moved together. Throws InputError.
[[nodiscard]] std::string playlistTextOf(const std::vector<ShaderAddress>& shaders,
                                         const std::filesystem::path& folder);

}  // namespace mainimage
