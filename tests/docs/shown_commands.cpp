#include "tests/docs/shown_commands.h"

#include <algorithm>

#include "compat/base/pattern.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

std::string replaced(const std::string& text, const std::string& pattern, const std::string& replacement) {
  return Pattern(pattern).replace(text, [&](const Match&) { return replacement; });
}

std::vector<ShownCommand> commandsInBlock(std::string_view block, bool canRun) {
  static const std::vector<std::string> names = commandNames();
  const std::string joined = replaced(std::string(block), R"(\\\n\s*)", "");
  std::vector<ShownCommand> commands;
  for (const Match& line :
       Pattern(R"(^ *(mainimage(?: +(\S+).*?)??)(?: +#.*?(?:status (\d+).*)?)?$)").findAll(joined)) {
    const bool isNamed = std::ranges::count(names, line[2]) > 0;
    const bool isForProgram = Pattern("^--(help|version|manual)").isIn(line[2]);
    commands.push_back({.line = std::string(line[1]),
                        .name = isNamed        ? std::string(line[2])
                                : isForProgram ? ""
                                               : "play",
                        .status = line[3].empty() ? 0 : std::stoi(std::string(line[3])),
                        .canRun = canRun && !Pattern(" (--allow|mic|system)( |$)").isIn(line[1])});
  }
  return commands;
}

}  // namespace

bool ShownCommand::opensWindow() const {
  return (name == "play" || name == "kiosk") && !line.ends_with("--help");
}

std::vector<std::string> commandNames() {
  const std::string help = helpOf("");
  std::vector<std::string> names;
  for (const Match& row : Pattern("^  ([a-z]+)  ").findAll(help)) names.emplace_back(row[1]);
  return names;
}

std::string helpOf(const std::string& name) {
  return runMainimage(name.empty() ? Words{"--help"} : Words{name, "--help"}).out;
}

std::vector<ShownCommand> commandsInPage(const std::string& markdown) {
  std::vector<ShownCommand> commands;
  for (const Match& block : Pattern(R"((<!-- not run: .*\s*)?^ *```sh\n((?s:.*?))^ *```)").findAll(markdown))
    std::ranges::copy(commandsInBlock(block[2], block[1].empty()), std::back_inserter(commands));
  return commands;
}

std::vector<ShownCommand> commandsInHelp(const std::string& help) {
  const std::size_t heading = help.find("\nExamples:\n");
  return commandsInBlock(heading == std::string::npos ? "" : help.substr(heading), true);
}

std::string quickVersionOf(const ShownCommand& command) {
  std::string line = command.line;
  if (command.name.empty() || line.ends_with("--help")) return line;
  const std::string help = helpOf(command.name);
  const auto lacks = [&](const std::string& option) {
    return help.find("\n  " + option + ' ') != std::string::npos && line.find(option) == std::string::npos;
  };
  std::string added = lacks("--size") && command.name != "check" ? " --size 0" : "";  // Its default is small.
  if (lacks("--frames") && !Pattern("--duration|--replay").isIn(line)) added += " --frames 0";
  line = replaced(line, "^mainimage( " + command.name + "\\b)?", "mainimage " + command.name + added);
  line = replaced(line, R"(--size \S+)", "--size 64x36");
  line = replaced(line, R"(--frames \S+)", "--frames 8");
  return command.opensWindow() ? line : replaced(line, R"(--duration \S+)", "--duration 0.14");
}

std::vector<std::filesystem::path> manualPages() {
  std::vector<std::filesystem::path> pages = {projectFile("README.md"), projectFile("CONTRIBUTING.md"),
                                              projectFile("CHANGELOG.md")};
  for (const std::filesystem::path& page :
       std::filesystem::recursive_directory_iterator(projectFile("docs"))) {
    if (page.extension() == ".md") pages.push_back(page);
  }
  return pages;
}

}  // namespace mainimage::test
