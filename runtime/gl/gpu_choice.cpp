#include "runtime/gl/gpu_choice.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"

namespace mainimage::gl {
namespace {

using Indices = std::vector<std::size_t>;

Indices indicesWhere(std::span<const Gpu> gpus, const std::function<bool(const Gpu&)>& matches) {
  Indices indices;
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    if (matches(gpus[i])) indices.push_back(i);
  }
  return indices;
}

Indices chooseByOption(std::span<const Gpu> gpus, const std::string& text) {
  // A longer number, such as 4090, is part of a name.
  if (std::size_t index = 0; text.size() <= 2 && absl::SimpleAtoi(text, &index))
    return index < gpus.size() ? Indices{index} : Indices();
  return indicesWhere(gpus, [&](const Gpu& gpu) {
    if (absl::StartsWithIgnoreCase(text, "GPU-")) return absl::StartsWithIgnoreCase(gpu.uuid, text);
    return absl::StrContains(lowercase(gpu.name()), lowercase(text));
  });
}

/// Like a CUDA program, we use the first entry of the list.
Indices chooseByCudaList(std::span<const Gpu> gpus, Indices nvidia, std::string_view list) {
  const std::string first(trim(list.substr(0, list.find(','))));
  if (first.starts_with("GPU-") || first.starts_with("MIG-")) return chooseByOption(gpus, first);
  std::size_t index = 0;
  if (!absl::SimpleAtoi(first, &index))  // Values such as "", "-1" and Slurm's "NoDevFiles" hide NVIDIA GPUs.
    return indicesWhere(gpus, [](const Gpu& gpu) { return !gpu.isNvidia; });
  if (index >= nvidia.size()) return {};
  // EGL and CUDA may number GPUs differently, and inside a cgroup CUDA counts only those that it may open.
  const auto cudaDevice = std::ranges::find_if(
      nvidia, [&](std::size_t i) { return nvidia.size() == 1 || gpus[i].isFirstCudaDevice(); });
  if (cudaDevice != nvidia.end()) return {*cudaDevice};
  // Without the CUDA library, EGL's order is used. The other GPUs are fallbacks, in case a cgroup forbids
  // this one.
  std::rotate(nvidia.begin(), nvidia.begin() + static_cast<std::ptrdiff_t>(index), nvidia.end());
  return nvidia;
}

}  // namespace

Indices chooseGpus(std::span<const Gpu> gpus, const GpuRequest& request, std::string_view advice) {
  const Indices nvidia = indicesWhere(gpus, &Gpu::isNvidia);
  if (request.gpu.empty() &&
      (request.prefersSoftware || request.cudaVisibleDevices == nullptr || nvidia.empty())) {
    Indices all = indicesWhere(gpus, [](const Gpu&) { return true; });
    if (request.prefersSoftware)
      std::stable_partition(all.begin(), all.end(),
                            [&](std::size_t i) { return gpus[i].kind == GpuKind::Software; });
    return all;
  }
  Indices chosen = request.gpu.empty() ? chooseByCudaList(gpus, nvidia, request.cudaVisibleDevices)
                                       : chooseByOption(gpus, request.gpu);
  if (!chosen.empty()) return chosen;
  const std::string cause = request.gpu.empty()
                                ? fmt::format("CUDA_VISIBLE_DEVICES={}", request.cudaVisibleDevices)
                                : "--gpu " + request.gpu;
  throw InputError("no-such-gpu",
                   fmt::format("No device matches {}. {} {}", cause, describeGpus(gpus), advice));
}

std::string describeGpus(std::span<const Gpu> gpus) {
  std::string text = gpus.empty() ? "EGL lists no devices" : "The devices are";
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    const std::string uuid = gpus[i].isNvidia ? fmt::format(", {:.12}", gpus[i].uuid) : "";
    text += fmt::format("{} {}: \"{}\"{}", i == 0 ? "" : ";", i, gpus[i].name(), uuid);
  }
  return text + '.';
}

}  // namespace mainimage::gl
