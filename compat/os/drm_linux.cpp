#include "compat/os/drm_linux.h"

#include <fstream>

#include "compat/os/system.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr const char* kDrmFolder = "/sys/class/drm";

}  // namespace

std::set<std::string> connectedDisplays() {
  return connectedDisplaysIn(kDrmFolder);
}

std::set<std::string> connectedDisplaysIn(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    std::string status;
    std::ifstream(entry.path() / "status") >> status;
    if (status == "connected") names.insert(entry.path().filename());
  }
  return names;
}

bool isDiscreteGpu(const fs::path& node) {
  std::error_code ignored;
  const fs::path folder = fs::canonical(kDrmFolder / node.filename() / "device", ignored);
  const fs::path driver = fs::read_symlink(folder / "driver", ignored).filename();
  // Intel's integrated GPUs are on PCI bus 0, and amdgpu has mem_busy_percent only for discrete GPUs.
  const bool isIntelCard =
      (driver == "i915" || driver == "xe") && !folder.filename().string().starts_with("0000:00:");
  return isIntelCard || driver == "nouveau" || fs::exists(folder / "mem_busy_percent", ignored);
}

}  // namespace mainimage
