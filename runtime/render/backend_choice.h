#pragma once

#include <span>

#include "runtime/render/compiled_shader.h"

namespace mainimage {

enum class Backend { Auto, Fragment, Compute };

/// Returns the stage for CompileOptions. Auto benchmarks fragment and compute shaders on the current context,
/// once for each GPU driver, and caches the result. Compute is faster on data-centre GPUs, which run fragment
/// shaders on a small part of the chip.
[[nodiscard]] Stage chooseStage(Backend backend, const gl::Device& device, const DiskCache& cache);

/// Identifies the driver, the code and the channels, to remember what a probe of the shader has found.
[[nodiscard]] std::string probeCacheKey(const gl::Device& device, const Shader& shader,
                                        std::span<const TranslatedPass> passes);

/// Returns whether the compute back end draws the same image as the fragment back end. A driver may round
/// differently in the two stages, which can change a hash function's result, and the source code does not
/// reveal this. So a few small frames are drawn both ways, once for each shader and driver.
[[nodiscard]] bool computeMatchesFragment(const gl::Device& device, const Shader& shader,
                                          CompileOptions options);

/// Returns the fraction of the RGBA8 pixels that are more than 3 levels apart in some channel.
[[nodiscard]] double shareOfVisibleDifferences(std::span<const std::uint8_t> a,
                                               std::span<const std::uint8_t> b);

}  // namespace mainimage
