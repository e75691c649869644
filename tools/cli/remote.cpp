#include <fmt/format.h>

#include "compat/base/text.h"
#include "player/kiosk/supervisor/supervisor.h"
#include "player/session/saving.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/kiosk_name.h"

namespace mainimage {
namespace {

/// In lines that are safe to print.
std::string describeStatus(const Json& status) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& line) {
    text += fmt::format("{:<12}{}\n", label, printable(line));
  };
  const auto whole = [](const Json& number) { return number.get<std::int64_t>(); };
  add("state", status["state"].get<std::string>() + (status["muted"] == true ? ", muted" : ""));
  add("source", fmt::format("{} ({} shaders)", status["source"].get<std::string>(), whole(status["count"])));
  if (const Json& shader = status["shader"]; !shader.is_null()) {
    const std::string author = shader["author"];
    add("shader",
        fmt::format("{}: {}{}, for {} s", whole(shader["number"]), shader["title"].get<std::string>(),
                    author.empty() ? "" : " by " + author, whole(shader["played"])));
    add("file", shader["file"]);
  }
  if (const Json& picture = status["picture"]; !picture.is_null() && status["state"] != "closed") {
    add("picture",
        fmt::format("{}x{} (scale {:.2f}) at {:.0f} frames a second", whole(picture["width"]),
                    whole(picture["height"]), picture["scale"].get<double>(), picture["fps"].get<double>()));
  }
  const std::int64_t minutes = whole(status["uptime"]) / 60;
  add("running", fmt::format("{} d {} h {} min; changes: {}, faults: {}", minutes / 1440, minutes / 60 % 24,
                             minutes % 60, whole(status["changes"]), whole(status["faults"])));
  add("log", status["log"]);
  for (const Json& problem : status["problems"]) add("problem", problem);
  for (const Json& shader : status["leftOut"])
    add(shader["as"].get<std::string>(),
        shader["file"].get<std::string>() + ": " + shader["reason"].get<std::string>());
  return text;
}

struct RemoteOptions {
  std::string name = kiosk::kDefaultKioskName;
  std::string command;
  kiosk::Words arguments;
  bool printsJson = false;
};

int runRemote(const RemoteOptions& options) {
  kiosk::Words words = options.arguments;
  words.insert(words.begin(), options.command);
  const PlayerCommand command = kiosk::parseRequest(words, RemoteAccess::Owner).command;
  const bool isScreenshot = command == PlayerCommand::Screenshot;
  if (isScreenshot && words.size() == 1) words.push_back(freePath({}, options.name, ".png"));
  // The kiosk has another working folder.
  if ((isScreenshot || command == PlayerCommand::Load) && words.size() > 1 && !words[1].empty())
    words[1] = std::filesystem::absolute(words[1]);

  const Json reply = kiosk::sendKioskRequest(options.name, words);
  if (options.printsJson) printResult(toJsonLine(reply) + '\n');
  if (reply.contains("error")) throw InputError("refused", reply["error"]);
  if (options.printsJson) return kSuccess;
  if (command == PlayerCommand::Status) {
    printResult(describeStatus(reply));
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
    const RemoteCommand& form = entry.remote;
    if (form.reach == RemoteAccess::Nobody) continue;
    words.emplace_back(form.word);
    list += fmt::format("  {:<28}{}\n", words.back() + " " + form.arguments, form.meaning);
  }
  command.add_option("COMMAND", options->command, "What to ask of the kiosk")
      ->type_name("")
      ->check(CLI::IsMember(words))
      ->required();
  command.add_option("ARGUMENT", options->arguments, "What COMMAND takes, as listed with it")->type_name("");
  command.add_flag("--json", options->printsJson, "Print the kiosk's reply as one line of JSON");
  addKioskNameOption(command, options->name);
  command.footer(list +
                 "\nExamples:\n  mainimage remote status\n  mainimage remote next\n"
                 "  mainimage remote screenshot now.png");
  return [options] { return runRemote(*options); };
}

}  // namespace mainimage
