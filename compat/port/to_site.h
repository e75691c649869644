#pragma once

#include "compat/port/port.h"

namespace mainimage {

/// One JSON in the layout of the site's export. The shader's own media is embedded; stock media that
/// only `media` has is named.
[[nodiscard]] Port portToSite(const Shader& original, const MediaLibrary& media,
                              const PortChoices& choices = {});

}  // namespace mainimage
