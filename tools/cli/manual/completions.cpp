#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compat/base/text.h"
#include "tools/cli/manual/reference.h"

namespace mainimage::manual {
namespace {

// Path completion is left to Readline, which quotes paths correctly.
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

constexpr const char* kFishHead = R"(# Completion of mainimage for fish.
function __mainimage_runs
    set -l first (commandline -opc)[2]
    contains -- "$first" {}; or set first {}
    test $first = $argv[1]
end
complete -c mainimage -n __fish_is_first_token -l version -d 'Print the version'
)";

std::string fishQuoted(const std::string& text) {
  return '\'' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}) + '\'';
}

std::string fishCompleterOf(const Value& value) {
  switch (value.completion()) {
    case Completion::Words: return fmt::format(" -f -a '{}'", fmt::join(value.words, " "));
    case Completion::Folders: return " -f -a '(__fish_complete_directories)'";
    case Completion::Paths: return " -F";
    default: return " -f";
  }
}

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

std::string zshEscaped(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
}

std::string zshCompleterOf(const Value& value) {
  const std::string message = ':' + absl::StrReplaceAll(value.label(), {{":", "\\:"}}) + ':';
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
                                               zshEscaped(option.briefHelp()),
                                               option.takesValue ? zshCompleterOf(option.value) : "")));
    }
  }
  for (const Argument& operand : command.operands)
    specs.push_back(singleQuoted((operand.repeats ? "*" : "") + zshCompleterOf(operand.value)));
  return fmt::format("  {})\n    _arguments -S \\\n      {} ;;\n", command.name,
                     fmt::join(specs, " \\\n      "));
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
