#include "compat/formats/port/credit.h"

#include <fmt/format.h>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/model/licence.h"

namespace mainimage::porting {

std::string Credit::comment() const {
  std::string lines = commentLine(fmt::format("\"{}\"{}{}", title, author.empty() ? "" : " by ", author));
  if (!address.empty()) lines += commentLine(address);
  return lines + commentLine("Licence: " + licence);
}

Credit creditOf(const Shader& shader) {
  constexpr std::size_t kMaxCreditLength = 200;
  static const Pattern shaderId(R"(\A[0-9A-Za-z]{6}\z)");
  const ShaderInfo& info = shader.info;
  return {printable(info.title.empty() ? "Untitled" : info.title, kMaxCreditLength),
          printable(info.author, kMaxCreditLength),
          shaderId.isIn(info.id) ? "https://www.shadertoy.com/view/" + info.id : "",
          describe(licenceOf(shader))};
}

std::string commentLine(std::string_view text) {
  // JavaScript and C# have line breaks of their own, and a backslash would carry a comment on.
  static const Pattern unsafe(R"([\x{85}\x{2028}\x{2029}]|[\\\s]+\z)");
  const std::string line = unsafe.replace(printable(text), [](const Match&) { return ""; });
  return line.empty() ? "//\n" : "// " + line + '\n';
}

}  // namespace mainimage::porting
