#pragma once

#include <string>
#include <string_view>

#include "compat/formats/common/program_source.h"

namespace mainimage {

struct Detection {
  std::string dialect;
  std::string reason;  // For the user; empty for ShaderToy's code, which needs no remark.
};

[[nodiscard]] Detection detectDialect(const ProgramSource& source);

/// "wgld", "sandbox" or "twigl" if the text names that site; else empty.
[[nodiscard]] std::string hostNamedIn(std::string_view text);

/// For code without comments.
[[nodiscard]] bool definesMain(std::string_view code);
[[nodiscard]] bool isDesktopGlsl(std::string_view code);
[[nodiscard]] bool holdsUnityProgram(std::string_view code);

}  // namespace mainimage
