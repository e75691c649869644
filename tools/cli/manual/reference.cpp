#include "tools/cli/manual/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "compat/base/text.h"

namespace mainimage::manual {

Completion Value::completion() const {
  constexpr std::array kPaths = {"FILE", "OUT", "SOURCE", "ORIGINAL", "PORT", "PLAYLIST"};
  if (!words.empty()) return Completion::Words;
  if (name == "DIR") return Completion::Folders;
  const bool isPath =
      std::ranges::any_of(kPaths, [&](const char* word) { return name.find(word) != std::string::npos; });
  return isPath ? Completion::Paths : Completion::Nothing;
}

std::string Value::label() const {
  return name.empty() ? fmt::to_string(fmt::join(words, "|")) : name;
}

std::string Argument::fullHelp() const {
  const std::string remark = isRequired && !names.empty() ? " (required)"
                             : value.defaultValue.empty() ? ""
                                                          : " (default: " + value.defaultValue + ')';
  return briefHelp() + remark + help.substr(briefHelp().size());
}

void CommandHelp::readFooter(const std::string& footer) {
  constexpr std::string_view kHeading = "Examples:\n";
  const std::size_t heading = footer.find(kHeading);
  remarks = trim(std::string_view(footer).substr(0, heading));
  if (heading == std::string::npos) return;
  for (const std::string_view line : splitLines(std::string_view(footer).substr(heading + kHeading.size())))
    examples.emplace_back(trim(line));
}

}  // namespace mainimage::manual
