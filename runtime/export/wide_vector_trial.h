#pragma once

#include "compat/base/json.h"
#include "compat/os/disk_cache.h"
#include "runtime/gl/headless_context.h"

namespace mainimage {

/// What llvmpipe does with wide vectors on this machine. Mesa does not enable them by default, and some
/// versions round differently with them.
struct WideVectorSupport {
  bool isFaster = false;  // It also did not crash, and computed the same floats.
  bool filtersBytesAlike = false;
  bool storesHalfFloatsAlike = false;
};

/// Draws a small test shader with the default width, which the context must have, and with wide vectors in a
/// worker process. The answer is remembered for each driver.
[[nodiscard]] WideVectorSupport findWideVectorSupport(const gl::Device& device, const DiskCache& cache);

/// The program must serve this isolated task under this name.
constexpr const char* kWideVectorTask = "try-wide-vectors";
[[nodiscard]] Json wideVectorTask(const Json& input);

}  // namespace mainimage
