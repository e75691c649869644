#pragma once

#include "compat/formats/port/port.h"

namespace mainimage {

/// One JSON in the layout of the site's export. The shader's own media is embedded; stock media that
/// only `media` has is named.
[[nodiscard]] Port writeShadertoyJson(const Shader& original, const MediaLibrary& media,
                                      const PortSettings& choices = {});

}  // namespace mainimage
