#pragma once

#include "compat/os/disk_cache.h"
#include "runtime/gl/device.h"

namespace mainimage {

enum class Backend { Auto, Fragment, Compute };

/// The stage for CompileOptions. Auto times both on the current context, the first time that it
/// meets a driver, and keeps the answer in `cache`. Data-centre GPUs run fragment shaders on a
/// small part of the chip; elsewhere the two are close, and fragment shaders stay.
[[nodiscard]] Stage chooseStage(Backend backend, const gl::Device& device, const DiskCache& cache);

}  // namespace mainimage
