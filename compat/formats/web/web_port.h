// What the targets that run in a browser share.
#pragma once

#include <string>
#include <string_view>

#include "compat/formats/manifest/write_manifest.h"

namespace mainimage::porting {

/// Throws Error for a missing file, and for an input that a page cannot have.
[[nodiscard]] ManifestPort makeBrowserPort(const Shader& shader, const MediaLibrary& media);

[[nodiscard]] std::string escapedForHtml(std::string_view text);

}  // namespace mainimage::porting
