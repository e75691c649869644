#include "player/kiosk/control/request.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "compat/base/diagnostic.h"

namespace mainimage::kiosk {
namespace {

std::optional<bool> parseSwitch(const std::string& word) {
  if (word == "on" || word == "true" || word == "1") return true;
  return word == "off" || word == "false" || word == "0" ? std::optional(false) : std::nullopt;
}

/// Reads numbers and booleans, separated by spaces or commas. Returns an empty value for anything else.
UniformValue parseValue(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  UniformValue value;
  for (std::string word; words >> word;) {
    std::istringstream digits(word);
    if (const std::optional<bool> isOn = parseSwitch(word)) {
      value.push_back(*isOn ? 1 : 0);
    } else if (!(digits >> value.emplace_back()) || !digits.eof()) {
      return {};
    }
  }
  return value;
}

const RemoteCommand& findCommand(const std::string& word, RemoteAccess sender, PlayerCommand& command) {
  Words allowed;
  for (const CommandEntry& entry : allCommands()) {
    if (entry.remote.access < sender) continue;
    command = entry.command;
    if (word == entry.remote.word) return entry.remote;
    allowed.emplace_back(entry.remote.word);
  }
  throw InputError("bad-command", fmt::format("Unknown command \"{}\". The commands are {}.", word,
                                              fmt::join(allowed, ", ")));
}

}  // namespace

Request parseRequest(const Words& words, RemoteAccess sender) {
  Request request;
  const RemoteCommand& remote = findCommand(words.empty() ? "" : words.front(), sender, request.command);
  const std::string_view arguments = remote.arguments;
  if (words.size() > 1) request.text = words[1];
  bool isValid = words.size() == 1 ? arguments.empty() || arguments.starts_with('[')
                                   : words.size() == 2 && !arguments.empty();
  if (request.command == PlayerCommand::Set) {
    const std::string all = fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " "));
    const std::size_t end = std::min(all.find_first_of(" ="), all.size());
    request.text = all.substr(0, end);
    request.value = parseValue(all.substr(std::min(end + 1, all.size())));
    isValid = !request.value.empty();
  } else if (arguments == "[on|off]" && words.size() == 2) {
    request.isOn = parseSwitch(request.text);
    isValid = request.isOn.has_value();
  }
  if (isValid) return request;
  throw InputError("bad-command", fmt::format("Usage: {} {}", remote.word,
                                              arguments.empty() ? "(without arguments)" : arguments));
}

}  // namespace mainimage::kiosk
