// Helpers that the writers of all formats share.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <utility>
#include "compat/media/media_library.h"
#include "compat/model/shader.h"

namespace mainimage {

/// Returns the shader's id, or else its title, as a file name.
[[nodiscard]] std::string fileStemOf(const Shader& shader);

/// Embeds every file that `media` finds, so that the shader needs no folder. A stock file gets Shadertoy's
/// path, and any other gets media/NAME, where NAME is safe and unique.
[[nodiscard]] Shader withMediaInside(const Shader& shader, const MediaLibrary& media);

/// Joins the pieces so that __LINE__ counts as before.
[[nodiscard]] std::string joinedText(const Code& code);

/// Describes a channel for a comment, as in "Buffer A: linear, clamp".
[[nodiscard]] std::string describeChannel(const Channel& channel);

using TemplateValues = std::map<std::string, std::string, std::less<>>;

/// Replaces each {{name}} by its value, or by nothing if it has none. The values are not searched again.
[[nodiscard]] std::string fillTemplate(std::string_view text, const TemplateValues& values);

/// Throws InputError for a part of the shader that a target cannot express.
template <typename... Arguments>
[[noreturn]] void failPort(const Pass& pass, fmt::format_string<Arguments...> reason,
                           Arguments&&... arguments) {
  const std::string text = fmt::format(reason, std::forward<Arguments>(arguments)...);
  throw InputError(
      {{.id = "cannot-port", .message = "This shader cannot be ported. " + text, .pass = nameOf(pass)}});
}

/// Throws InputError that names the first channel or buffer that Shadertoy's model has no place for.
void rejectBeyondShadertoy(const Shader& shader);

/// Throws InputError if the uniform has a list of per-frame values, which a port cannot express.
void rejectPerFrameUniform(const Pass& pass, const std::string& name, const UniformBinding& binding);

/// The attribution of a port. Each text is one line without control characters, but otherwise untrusted.
struct Credit {
  std::string title;
  std::string author;
  std::string url;  // The shader's page on Shadertoy, if it has one. It needs no escaping.
  std::string licence;

  /// Returns "//" comments, which suit GLSL, HLSL, JavaScript and C#.
  [[nodiscard]] std::string comment() const;
};

[[nodiscard]] Credit creditOf(const Shader& shader);

/// Turns untrusted text into one "//" comment line that the text cannot break out of.
[[nodiscard]] std::string commentLine(std::string_view text);

}  // namespace mainimage
