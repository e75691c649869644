// Gets a shader's pictures ready for a port. It needs the decoders, which the targets themselves do not have.
#pragma once

#include "compat/formats/common/format.h"

namespace mainimage {

/// With our own likenesses embedded in place of the site's stock pictures and volumes.
[[nodiscard]] Shader withStandInFiles(Shader shader);

/// With each picture that `media` finds embedded in that form, and stock files under their readable names.
/// It draws the same. Throws InputError for a damaged picture.
[[nodiscard]] Shader withImagesAs(ImageEncoding form, const Shader& shader, const MediaLibrary& media);

/// A warning if a port would hold copies of the site's stock files.
[[nodiscard]] Diagnostics warnOfStockMedia(const Shader& shader, const MediaLibrary& media);

}  // namespace mainimage
