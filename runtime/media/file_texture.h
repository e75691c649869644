#pragma once

#include <vector>

#include "compat/media/media_library.h"
#include "compat/os/disk_cache.h"
#include "runtime/gl/device.h"
#include "runtime/gl/texture.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Returns whether the channel shows a file that never changes: a texture, a cubemap or a volume.
[[nodiscard]] bool isStaticMedia(ChannelKind kind);

/// Decodes the faces of such a channel, flipped as its sampler asks. Returns none if a file is missing and
/// has no stand-in. It needs no GL context. Throws InputError for a damaged file.
[[nodiscard]] std::vector<Image> decodeChannel(const MediaLibrary& library, const Shader& shader,
                                               const Channel& channel, PixelBudget* sharedBudget = nullptr);

[[nodiscard]] gl::Texture uploadChannel(const gl::Device& device, const DiskCache& cache,
                                        const Channel& channel, const std::vector<Image>& faces);

}  // namespace mainimage
