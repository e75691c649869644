// What the targets share.
#pragma once

#include <string>
#include <string_view>

#include "compat/media/media_library.h"

namespace mainimage {

/// Untrusted text as the name of a file that is not hidden, on any system.
[[nodiscard]] std::string safeFileName(std::string_view text, std::string_view ifEmpty);

/// The shader's id, or else its title, as the name of a file.
[[nodiscard]] std::string fileStemOf(const Shader& shader);

/// The shader with every file that `media` finds embedded, and no tie to a folder. Each channel's path then
/// is the site's for a stock file, and else media/NAME, where NAME is safe and stands for one file only.
[[nodiscard]] Shader withMediaInside(const Shader& shader, const MediaLibrary& media);

/// The pieces as one text, in which __LINE__ counts as it did.
[[nodiscard]] std::string joinedText(const Code& code);

/// Throws Error if the shader could not be read whole, or is not written against the site's uniforms.
void requireSiteDialect(const Shader& shader);

}  // namespace mainimage
