#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/cli/manual/reference.h"

namespace mainimage::manual {
namespace {

// Readline offers paths itself, and knows best how to quote them.
constexpr const char* kBashScript = R"(# Completion of mainimage for bash.
_mainimage() {{
  local word=$2 previous=$3 command=${{COMP_WORDS[1]}} words=
  # Bash cuts --option=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  ((COMP_CWORD > 1)) || command=
  case $command in
{}  esac
  if ((COMP_CWORD == 1)); then
    words+=" {}"
    [[ $word == -* ]] || {{ compopt -o filenames && mapfile -t COMPREPLY < <(compgen -f -- "$word"); }}
  fi
  mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _mainimage mainimage
)";

std::string bashCompleterOf(const Value& value) {
  switch (value.completion()) {
    case Completion::Words: return fmt::format("words='{}'", fmt::join(value.words, " "));
    case Completion::Folders: return "compopt -o dirnames";
    case Completion::Paths: return "compopt -o default";
    default: return ":";
  }
}

std::string bashCaseOf(const CommandHelp& command, const std::string& pattern) {
  std::string text = fmt::format("    {})\n      case $previous in\n", pattern);
  std::vector<std::string> names;
  for (const Argument& option : command.options) {
    names.insert(names.end(), option.names.begin(), option.names.end());
    if (option.takesValue)
      text +=
          fmt::format("        {}) {} ;;\n", fmt::join(option.names, " | "), bashCompleterOf(option.value));
  }
  return text +
         fmt::format("        *) if [[ $word == -* ]]; then words='{}'; else {}; fi ;;\n      esac ;;\n",
                     fmt::join(names, " "),
                     bashCompleterOf(command.operands.empty() ? Value() : command.operands[0].value));
}

}  // namespace

std::string bashCompletion(const Reference& reference) {
  std::string cases;
  std::vector<std::string> firstWords = {"--version"};
  for (const CommandHelp& command : reference.commands) {
    if (&command != &reference.commands.front()) cases += bashCaseOf(command, command.name);
    firstWords.push_back(command.name);
  }
  return fmt::format(kBashScript, cases + bashCaseOf(reference.commands.front(), "*"),
                     fmt::join(firstWords, " "));
}

}  // namespace mainimage::manual
