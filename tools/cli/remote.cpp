#include <fmt/format.h>

#include "compat/base/text.h"
#include "compat/os/paths.h"
#include "player/kiosk/control/control_socket.h"
#include "player/session/saving.h"
#include "tools/cli/commands.h"

namespace mainimage {
namespace {

/// Returns lines that are safe to print on a terminal.
std::string describeStatus(const Json& status) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& line) {
    text += fmt::format("{:<12}{}\n", label, printable(line));
  };
  const auto integer = [](const Json& number) { return number.get<std::int64_t>(); };
  add("state", status["state"].get<std::string>() + (status["muted"] == true ? ", muted" : ""));
  add("source",
      fmt::format("{} ({} shaders)", status["source"].get<std::string>(), integer(status["count"])));
  if (const Json& shader = status["shader"]; !shader.is_null()) {
    const std::string author = shader["author"];
    add("shader",
        fmt::format("{}: {}{}, for {} s", integer(shader["number"]), shader["title"].get<std::string>(),
                    author.empty() ? "" : " by " + author, integer(shader["played"])));
    add("file", shader["file"]);
  }
  if (const Json& image = status["picture"]; !image.is_null() && status["state"] != "closed") {
    add("image",
        fmt::format("{}x{} (scale {:.2f}) at {:.0f} frames a second", integer(image["width"]),
                    integer(image["height"]), image["scale"].get<double>(), image["fps"].get<double>()));
  }
  const std::int64_t minutes = integer(status["uptime"]) / 60;
  add("running", fmt::format("{} d {} h {} min; changes: {}, faults: {}", minutes / 1440, minutes / 60 % 24,
                             minutes % 60, integer(status["changes"]), integer(status["faults"])));
  add("log", status["log"]);
  for (const Json& problem : status["problems"]) add("problem", problem);
  for (const Json& shader : status["leftOut"])
    add(shader["as"].get<std::string>(),
        shader["file"].get<std::string>() + ": " + shader["reason"].get<std::string>());
  return text;
}

std::string describeList(const Json& shaders) {
  std::string text;
  for (const Json& shader : shaders) {
    const std::string author = shader["author"];
    const Json& leftOut = shader["leftOut"];
    const std::string line = fmt::format(
        "{} {:>3}  {:<40}  {}{}", shader["current"] == true ? '*' : ' ', shader["number"].get<int>(),
        shader["title"].get<std::string>() + (author.empty() ? "" : " by " + author),
        shader["file"].get<std::string>(),
        leftOut.is_null() ? "" : " (" + leftOut["as"].get<std::string>() + ")");
    text += printable(line) + '\n';
  }
  return text;
}

struct RemoteOptions {
  std::string name;
  std::string command;
  kiosk::Words arguments;
  bool printsJson = false;
};

int runRemote(const RemoteOptions& options) {
  kiosk::Words words = options.arguments;
  words.insert(words.begin(), options.command);
  const PlayerCommand command = kiosk::parseRequest(words, RemoteAccess::Owner).command;
  const bool isScreenshot = command == PlayerCommand::Screenshot;
  if (isScreenshot && words.size() == 1) words.push_back(freePath({}, options.name, ".png").string());
  // The kiosk has a different working directory, so paths are made absolute.
  if ((isScreenshot || command == PlayerCommand::Load) && words.size() > 1 && !words[1].empty())
    words[1] = absolutePath(words[1]).string();

  const Json reply = kiosk::sendKioskRequest(options.name, words);
  if (options.printsJson) printResult(toJsonLine(reply) + '\n');
  if (reply.contains("error")) throw InputError("refused", reply["error"]);
  if (options.printsJson) return kSuccess;
  if (command == PlayerCommand::Status) {
    printResult(describeStatus(reply));
  } else if (command == PlayerCommand::List) {
    printResult(describeList(reply["shaders"]));
  } else if (isScreenshot) {
    printResult(printable(words[1]) + '\n');
  }
  return kSuccess;
}

}  // namespace

Runner defineRemote(CLI::App& command) {
  const auto options = std::make_shared<RemoteOptions>();
  std::vector<std::string> words;
  std::string list = "Commands:\n";
  for (const CommandEntry& entry : allCommands()) {
    const RemoteCommand& remote = entry.remote;
    if (remote.access == RemoteAccess::Nobody) continue;
    words.emplace_back(remote.word);
    list += fmt::format("  {:<28}{}\n", words.back() + " " + remote.arguments, remote.description);
  }
  command.add_option("COMMAND", options->command, "One of the commands below")
      ->type_name("")
      ->check(CLI::IsMember(words))
      ->required();
  command.add_option("ARGUMENT", options->arguments, "The command's arguments")->type_name("");
  command.add_flag("--json", options->printsJson, "Print the kiosk's reply as one line of JSON");
  addKioskNameOption(command, options->name);
  command.footer(list +
                 "\nExamples:\n  mainimage remote status\n  mainimage remote next\n"
                 "  mainimage remote screenshot now.png");
  return [options] { return runRemote(*options); };
}

}  // namespace mainimage
