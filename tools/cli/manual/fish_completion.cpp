#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/cli/manual/reference.h"

namespace mainimage::manual {
namespace {

constexpr const char* kFishHead = R"(# Completion of mainimage for fish.
function __mainimage_runs
    set -l first (commandline -opc)[2]
    contains -- "$first" {}; or set first {}
    test $first = $argv[1]
end
complete -c mainimage -n __fish_is_first_token -l version -d 'Print the version'
)";

std::string fishQuoted(const std::string& text) {
  return '\'' + withBackslashes(text, "\\'") + '\'';
}

std::string fishCompleterOf(const Value& value) {
  switch (value.completion()) {
    case Completion::Words: return fmt::format(" -f -a '{}'", fmt::join(value.words, " "));
    case Completion::Folders: return " -f -a '(__fish_complete_directories)'";
    case Completion::Paths: return " -F";
    default: return " -f";
  }
}

}  // namespace

std::string fishCompletion(const Reference& reference) {
  std::string lines;
  std::vector<std::string> names;
  for (const CommandHelp& command : reference.commands) {
    names.push_back(command.name);
    lines += fmt::format("\ncomplete -c mainimage -n 'test (count (commandline -opc)) = 1' -a {} -d {}\n",
                         command.name, fishQuoted(command.summary));
    const std::string start = fmt::format("complete -c mainimage -n '__mainimage_runs {}'", command.name);
    lines += start + fishCompleterOf(command.operands.empty() ? Value() : command.operands[0].value) + '\n';
    for (const Argument& option : command.options) {
      lines += start;
      for (const std::string& name : option.names)
        lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (option.takesValue) lines += " -r" + fishCompleterOf(option.value);
      lines += " -d " + fishQuoted(option.briefHelp()) + '\n';
    }
  }
  return fmt::format(kFishHead, fmt::join(names, " "), names.front()) + lines;
}

}  // namespace mainimage::manual
