// Prepares a shader's images for a port. This needs decoders and encoders, which compat/ does not have.
#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// Embeds generated stand-ins in place of Shadertoy's stock textures, cubemaps and volumes.
[[nodiscard]] Shader withStandInFiles(Shader shader);

/// Embeds each image that `media` finds in that encoding, and gives stock files readable names. The result
/// draws the same. Throws InputError for a damaged image.
[[nodiscard]] Shader withImagesAs(ImageEncoding encoding, const Shader& shader, const MediaLibrary& media);

/// Returns a warning if a port would contain copies of Shadertoy's stock files.
[[nodiscard]] Diagnostics warnOfStockMedia(const Shader& shader, const MediaLibrary& media);

/// Returns a note for each media file that a port contains, and for each file of code if there are several.
[[nodiscard]] Diagnostics listContents(const Shader& shader, const MediaLibrary& media,
                                       bool copiesStockMedia);

}  // namespace mainimage
