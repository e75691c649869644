#pragma once

#include <string>

#include "compat/base/disk_cache.h"
#include "runtime/gl/device.h"
#include "runtime/gl/texture.h"

namespace mainimage::gl {

/// Texture::updateMipmaps for an 8-bit texture whose faces hold `texels`. A software driver compiles
/// code for that in every process, which takes longer than all the rest of a start. How it rounds
/// shows in pictures, so its own results are kept rather than worked out here.
void makeMipmaps(const Device& device, const DiskCache& cache, const Texture& texture,
                 std::string_view texels);

}  // namespace mainimage::gl
