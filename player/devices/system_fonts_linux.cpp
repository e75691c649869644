// Linking fontconfig would slow the start of every command, so its fc-match program is run instead.
#include <fmt/format.h>

#include <string>

#include "compat/os/child_process.h"
#include "player/devices/system_fonts.h"

namespace mainimage {

std::optional<FontFile> findSystemFont(char32_t character) {
  const std::string pattern =
      fmt::format("sans-serif:charset={:x}:outline=true:color=false", static_cast<unsigned>(character));
  ChildProcess matcher({"fc-match", "--format=%{index} %{file}", pattern}, ChildProcess::Pipe::Stdout);
  const std::string answer = readAll(matcher.pipe(), "the output of fc-match");
  if (!matcher.wait().succeeded || answer.empty()) return std::nullopt;
  constexpr int kFaceBits = 0xFFFF;  // The upper bits select a variable font's instance.
  return FontFile{answer.substr(answer.find(' ') + 1), std::stoi(answer) & kFaceBits};
}

}  // namespace mainimage
