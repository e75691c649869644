// ISF, the Interactive Shader Format of VJ software. See docs/reference/isf.md.
#pragma once

#include <string_view>

#include "compat/formats/common/format.h"

namespace mainimage::isf {

/// An image input shows an embedded file whose name is this, and then the input's name.
constexpr std::string_view kTestCardPrefix = "test-card-";

[[nodiscard]] Port write(const Shader& original, const MediaLibrary& media, const PortSettings& settings);

}  // namespace mainimage::isf
