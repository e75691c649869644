// What the targets that run in a browser share.
#pragma once

#include <string>
#include <string_view>

#include "compat/port/wiring.h"

namespace mainimage::porting {

/// Throws Error for a missing file, and for an input that a page cannot have.
[[nodiscard]] Wiring wireForBrowser(const Shader& shader, const MediaLibrary& media);

[[nodiscard]] std::string escapedForHtml(std::string_view text);

}  // namespace mainimage::porting
