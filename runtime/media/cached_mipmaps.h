#pragma once

#include <span>

#include "compat/os/disk_cache.h"
#include "runtime/gl/device.h"
#include "runtime/gl/texture.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Texture::updateMipmaps for a texture that holds `faces`. A software driver compiles
/// code for that in every process, which takes longer than all the rest of a start. How it rounds
/// shows in pictures, so its own results are kept rather than worked out here.
void makeMipmaps(const gl::Device& device, const DiskCache& cache, const gl::Texture& texture,
                 std::span<const Image> faces);

}  // namespace mainimage
