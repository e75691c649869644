#include "tools/cli/terminal/help.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "tools/cli/manual/reference.h"
#include "tools/cli/terminal/report.h"

namespace mainimage {
namespace {

/// CLI11 formats an option's type as NAME, or as NAME:{a,b} with the choices of IsMember. The choices may
/// instead be listed in the option's help text.
manual::Value valueTakenBy(const CLI::Option& option) {
  static const Pattern choices(R"(\{(.*)\}$|^([a-z0-9-]+(?:\|[a-z0-9-]+)+)$)");
  manual::Value value{.name = option.get_type_name(), .defaultValue = option.get_default_str()};
  if (const std::optional<Match> match = choices.find(value.name)) {
    const bool hasBars = (*match)[1].empty();
    value.words = CLI::detail::split(std::string((*match)[hasBars ? 2 : 1]), hasBars ? '|' : ',');
    value.name.clear();
  }
  for (const Match& listed : Pattern("^  ([a-z0-9-]+)[: ]").findAll(option.get_description()))
    value.words.emplace_back(listed[1]);
  if (option.get_positional()) value.name = option.get_name(true);
  return value;
}

manual::Argument argumentOf(const CLI::Option& option) {
  manual::Argument argument{.takesValue = option.get_items_expected_max() > 0,
                            .isRequired = option.get_required(),
                            .repeats = option.get_expected_max() > 1,
                            .help = option.get_description()};
  if (argument.takesValue) argument.value = valueTakenBy(option);
  for (const std::string& name : option.get_snames()) argument.names.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) argument.names.push_back("--" + name);
  return argument;
}

manual::CommandHelp helpOf(const CLI::App& command) {
  manual::CommandHelp help{.name = command.get_name(), .summary = command.get_description()};
  help.readFooter(command.get_footer());
  for (const CLI::Option* option : command.get_options()) {
    const bool isHidden = option->get_group().empty();
    if (!isHidden) (option->get_positional() ? help.operands : help.options).push_back(argumentOf(*option));
  }
  return help;
}

/// Shows options as the man page does, in lines of at most 100 columns.
class HelpLayout : public CLI::Formatter {
 public:
  // Recent versions of CLI11 reflow the footer, which would break its examples.
  std::string make_footer(const CLI::App* /*command*/) const override { return ""; }

  std::string make_help(const CLI::App* command, std::string name, CLI::AppFormatMode mode) const override {
    return fmt::format("{}\n\n{}\n", trim(CLI::Formatter::make_help(command, std::move(name), mode)),
                       command->get_footer());
  }

  // CLI11's own layout of an option differs between its versions.
  std::string make_option(const CLI::Option* option, bool isOperand) const override {
    constexpr std::size_t kColumn = 30;
    const manual::Argument argument = argumentOf(*option);
    std::string text =
        "  " + (isOperand ? option->get_name(true) : fmt::to_string(fmt::join(argument.names, ", ")));
    if (argument.takesValue && !isOperand) text += ' ' + argument.value.label();
    const std::string newLine = '\n' + std::string(kColumn, ' ');
    text += text.size() < kColumn ? std::string(kColumn - text.size(), ' ') : newLine;

    static const Pattern line(R"((.{1,70})(?:$| ))");
    const std::string help = argument.fullHelp();
    std::vector<std::string_view> lines;
    for (const Match& match : line.findAll(help)) lines.push_back(match[1]);
    return fmt::format("{}{}\n", text, fmt::join(lines, newLine));
  }
};

}  // namespace

void setUpHelp(CLI::App& program) {
  program.formatter(std::make_shared<HelpLayout>());
  using Writer = std::string (*)(const manual::Reference&);
  const std::map<std::string, Writer> writers = {{"man", manual::manPage},
                                                 {"bash", manual::bashCompletion},
                                                 {"fish", manual::fishCompletion},
                                                 {"zsh", manual::zshCompletion}};
  const auto print = [&program, writers](const std::string& form) {
    manual::Reference reference = {MAINIMAGE_VERSION, helpOf(program)};
    for (const CLI::App* command : std::as_const(program).get_subcommands({}))
      reference.commands.push_back(helpOf(*command));
    printResult(writers.at(form)(reference));
    throw CLI::Success();
  };
  program.add_option_function<std::string>("--manual", print, "Print the man page, or a shell's completions")
      ->type_name("")
      ->trigger_on_parse()  // This runs it before CLI11 asks for a command.
      ->check(CLI::IsMember(writers));
}

}  // namespace mainimage
