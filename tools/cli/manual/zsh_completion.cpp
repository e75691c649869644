#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compat/base/text.h"
#include "tools/cli/manual/reference.h"

namespace mainimage::manual {
namespace {

constexpr const char* kZshScript = R"(#compdef mainimage
local -a subcommands=(
{}
)
local chosen={}
if ((CURRENT == 2)); then
  _describe command subcommands
  [[ $PREFIX == -* ]] && compadd -- --version
elif ((${{subcommands[(I)${{(b)words[2]}}:*]}})); then
  chosen=$words[2]
  shift words
  ((CURRENT--))
fi
case $chosen in
{}esac
)";

std::string zshCompleterOf(const Value& value) {
  const std::string message = ':' + withBackslashes(value.label(), "\\:") + ':';
  switch (value.completion()) {
    case Completion::Words: return message + fmt::format("({})", fmt::join(value.words, " "));
    case Completion::Folders: return message + "_files -/";
    case Completion::Paths: return message + "_files";
    default: return message + ' ';
  }
}

std::string zshCaseOf(const CommandHelp& command) {
  std::vector<std::string> specs;
  for (const Argument& option : command.options) {
    for (const std::string& name : option.names) {
      const char* separator = option.takesValue && name.starts_with("--") ? "=" : "";
      specs.push_back(singleQuoted(fmt::format("{}{}{}[{}]{}", option.repeats ? "*" : "", name, separator,
                                               withBackslashes(option.briefHelp(), "\\[]:"),
                                               option.takesValue ? zshCompleterOf(option.value) : "")));
    }
  }
  for (const Argument& operand : command.operands)
    specs.push_back(singleQuoted((operand.repeats ? "*" : "") + zshCompleterOf(operand.value)));
  return fmt::format("  {})\n    _arguments -S \\\n      {} ;;\n", command.name,
                     fmt::join(specs, " \\\n      "));
}

}  // namespace

std::string zshCompletion(const Reference& reference) {
  std::vector<std::string> summaries;
  std::string cases;
  for (const CommandHelp& command : reference.commands) {
    summaries.push_back("  " + singleQuoted(command.name + ':' + command.summary));
    cases += zshCaseOf(command);
  }
  return fmt::format(kZshScript, fmt::join(summaries, "\n"), reference.commands.front().name, cases);
}

}  // namespace mainimage::manual
