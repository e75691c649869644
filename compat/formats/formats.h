// The table of formats. CONTRIBUTING.md shows how to add one.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compat/formats/common/format.h"

namespace mainimage {

[[nodiscard]] std::span<const Format* const> allFormats();

/// Returns null for an unknown name.
[[nodiscard]] const Format* findFormat(std::string_view name);

/// The values that --dialect takes.
[[nodiscard]] std::vector<std::string> dialectNames();

/// Returns the name of the format whose website the text mentions first, or else an empty string.
[[nodiscard]] std::string hostNamedIn(std::string_view text);

/// Reads text that is a whole document of some format. Returns nothing for other text. Throws InputError.
[[nodiscard]] std::optional<Collection> openDocument(std::string_view text, const Origin& origin);

struct Detection {
  const Format* format = nullptr;
  Guess guess;
};

/// Returns the dialect that `origin` names, or else detects one. Throws InputError for an unknown name.
[[nodiscard]] Detection chooseDialect(const ProgramSource& source, const Origin& origin);

struct ImportResult {
  Shader shader;
  Diagnostics errors;  // The errors of translating it. A driver may still find type errors.
};

/// Translates the shader, and gives a value to the uniforms that its code declares. Returns the errors.
Diagnostics bindDeclaredUniforms(Shader& shader);

/// Reads the code in the dialect that chooseDialect() gives, and adds a note that says why.
[[nodiscard]] ImportResult importProgram(const ProgramSource& source, const Origin& origin);

/// The declarations that the shader's code may use without writing them.
[[nodiscard]] std::string implicitCodeOf(const Shader& shader);

}  // namespace mainimage
