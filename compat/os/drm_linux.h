// What Linux says about GPUs and their connectors.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace mainimage {

/// Returns connectedDisplays() from a folder in the form of /sys/class/drm.
[[nodiscard]] std::set<std::string> connectedDisplaysIn(const std::filesystem::path& folder);

/// `node` is a GPU's device file, such as /dev/dri/card0.
[[nodiscard]] bool isDiscreteGpu(const std::filesystem::path& node);

}  // namespace mainimage
