// What the targets share.
#pragma once

#include <map>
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

/// For people: "Buffer A: linear, clamp".
[[nodiscard]] std::string describeChannel(const Channel& channel);

using TemplateValues = std::map<std::string, std::string, std::less<>>;

/// `form` with each {{name}} replaced, by nothing if it has no filling. Fillings are not searched in turn.
[[nodiscard]] std::string fillTemplate(std::string_view form, const TemplateValues& fillings);

/// Throws InputError for a part of the shader that a target cannot express.
[[noreturn]] void refuse(const Pass& pass, const std::string& reason);

/// Refuses a uniform that has a list of values, one for each frame.
void requireFormula(const Pass& pass, const std::string& name, const UniformBinding& binding);

}  // namespace mainimage
