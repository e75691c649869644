#include "player/kiosk/control/request.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/base/diagnostic.h"

namespace mainimage::kiosk {
namespace {

std::optional<bool> parseSwitch(const std::string& word) {
  if (word == "on" || word == "true" || word == "1") return true;
  return word == "off" || word == "false" || word == "0" ? std::optional(false) : std::nullopt;
}

/// Reads numbers and booleans, separated by spaces or commas. Returns an empty value for anything else.
UniformValue parseValue(const std::string& text) {
  UniformValue value;
  for (const std::string& word : Words(absl::StrSplit(text, absl::ByAnyChar(", \t"), absl::SkipEmpty()))) {
    double number = parseSwitch(word) == true ? 1 : 0;
    if (!parseSwitch(word) && !(absl::SimpleAtod(word, &number) && std::isfinite(number))) return {};
    value.push_back(number);
  }
  return value;
}

CommandEntry findCommand(const std::string& word, RemoteAccess sender) {
  Words allowed;
  for (const CommandEntry& entry : allCommands()) {
    if (entry.remote.access < sender) continue;
    if (word == entry.remote.word) return entry;
    allowed.emplace_back(entry.remote.word);
  }
  throw InputError("bad-command", fmt::format("Unknown command \"{}\". The commands are {}.", word,
                                              fmt::join(allowed, ", ")));
}

}  // namespace

Request parseRequest(const Words& words, RemoteAccess sender) {
  const CommandEntry entry = findCommand(words.empty() ? "" : words.front(), sender);
  Request request{entry.command, words.size() > 1 ? words[1] : ""};
  const std::string_view arguments = entry.remote.arguments;
  bool isValid = words.size() == 1 ? arguments.empty() || arguments.starts_with('[')
                                   : words.size() == 2 && !arguments.empty();
  if (request.command == PlayerCommand::Set) {
    const std::string all = fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " "));
    const std::size_t end = std::min(all.find_first_of(" ="), all.size());
    request.text = all.substr(0, end);
    request.value = parseValue(all.substr(std::min(end + 1, all.size())));
    isValid = !request.value.empty();
  } else if (request.command == PlayerCommand::Go && words.size() > 2) {  // A title needs no quotes.
    request.text = fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " "));
    isValid = true;
  } else if (arguments == "[on|off]" && words.size() == 2) {
    request.isOn = parseSwitch(request.text);
    isValid = request.isOn.has_value();
  }
  if (isValid) return request;
  throw InputError("bad-command", fmt::format("Usage: {} {}", entry.remote.word,
                                              arguments.empty() ? "(without arguments)" : arguments));
}

}  // namespace mainimage::kiosk
