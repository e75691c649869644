// Decides which GPU a headless context is made on. It makes no EGL call, so tests can simulate any set of
// GPUs.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mainimage::gl {

/// In order of preference.
enum class GpuKind { Discrete, Integrated, Software };

struct Gpu {
  GpuKind kind = GpuKind::Discrete;
  bool isNvidia = false;  // CUDA_VISIBLE_DEVICES applies only to devices of NVIDIA's driver.
  std::string uuid;       // As nvidia-smi shows it, "GPU-1a2b3c4d-...". It is empty if the driver has none.
  /// These two may have to start a driver, so they are called only when the choice depends on them.
  std::function<std::string()> name;
  std::function<bool()> isFirstCudaDevice;
};

struct GpuRequest {
  std::string gpu;  // The value of --gpu: an index, a part of a name, or the start of a UUID.
  const char* cudaVisibleDevices = nullptr;  // Null if the variable is not set, which differs from empty.
  bool prefersSoftware = false;
};

/// Returns the indices of the devices to try, best first. `gpus` must be sorted by kind.
/// Throws InputError, with a list of the devices and `advice`, if the request matches none.
[[nodiscard]] std::vector<std::size_t> chooseGpus(std::span<const Gpu> gpus, const GpuRequest& request,
                                                  std::string_view advice = "Choose one with --gpu.");

/// Returns a sentence that lists the devices with their indices, for error messages.
[[nodiscard]] std::string describeGpus(std::span<const Gpu> gpus);

}  // namespace mainimage::gl
