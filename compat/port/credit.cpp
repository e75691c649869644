#include "compat/port/credit.h"

#include <fmt/core.h>

#include "compat/base/text.h"
#include "compat/licence.h"
#include "compat/scan/pattern.h"

namespace mainimage::porting {

std::string Credit::comment() const {
  std::string lines = commentLine(fmt::format("\"{}\"{}{}", title, author.empty() ? "" : " by ", author));
  if (!address.empty()) lines += commentLine(address);
  return lines + commentLine("Licence: " + licence);
}

Credit creditOf(const Shader& shader) {
  constexpr std::size_t kLongest = 200;
  static const Pattern siteId(R"(\A[0-9A-Za-z]{6}\z)");
  const ShaderInfo& info = shader.info;
  return {printable(info.title.empty() ? "Untitled" : info.title, kLongest), printable(info.author, kLongest),
          siteId.isIn(info.id) ? "https://www.shadertoy.com/view/" + info.id : "",
          describe(licenceOf(shader))};
}

std::string commentLine(std::string_view text) {
  // JavaScript and C# have line breaks of their own, and a backslash would carry a comment on.
  static const Pattern unsafe(R"([\x{85}\x{2028}\x{2029}]|[\\\s]+\z)");
  const std::string line = unsafe.replace(printable(text), [](const Match&) { return ""; });
  return line.empty() ? "//\n" : "// " + line + '\n';
}

}  // namespace mainimage::porting
