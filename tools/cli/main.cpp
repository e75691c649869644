#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "compat/base/text.h"
#include "compat/os/file_descriptor.h"
#include "compat/os/input_protection.h"
#include "compat/os/system.h"
#include "compat/worker.h"
#include "runtime/export/wide_vector_trial.h"
#include "tools/cli/commands.h"
#include "tools/cli/terminal/help.h"

namespace mainimage {
namespace {

struct Command {
  const char* name;
  const char* summary;
  Runner (*define)(CLI::App&);
};

constexpr auto kCommands = std::to_array<Command>({
    {"play", "Play a shader in a window (the default command)", definePlay},
    {"render", "Render a shader to images or a video, without a display", defineRender},
    {"check", "Load and compile shaders, and say what is wrong with them", defineCheck},
    {"fetch", "Save a shader from Shadertoy's API, with its media", defineFetch},
    {"port", "Port a shader to GLSL, a web page, p5.js or Unity, and check the result", definePort},
    {"compare", "Prove a port right, or say what is wrong with it", defineCompare},
    {"kiosk", "Play shaders fullscreen and unattended, recovering from failures", defineKiosk},
    {"remote", "Query or control a running kiosk", defineRemote},
    {"bench", "Time how long shaders take to load, compile and draw", defineBench},
});

bool startsWithCommand(const std::vector<std::string>& words) {
  if (words.empty()) return false;
  const std::string& first = words.front();
  return first == "-h" || first == "--help" || first == "--version" || first.starts_with("--manual") ||
         std::ranges::any_of(kCommands, [&](const Command& command) { return first == command.name; });
}

int runCommandLine(std::vector<std::string> words) {
  CLI::App app("Plays and renders ShaderToy shaders exactly as shadertoy.com draws them.", "mainimage");
  app.allow_windows_style_options(false);  // A word such as /shaders/a.glsl is a path on Windows too.
  app.set_version_flag("--version", "mainimage " MAINIMAGE_VERSION);
  // CLI11 repeats arguments in its errors, and a file name may contain control characters.
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return printable(error.what()) + "\nRun with --help for more information.\n";
  });
  setUpHelp(app);
  app.require_subcommand(1);
  app.footer(
      "Examples:\n"
      "  mainimage ocean.json\n"
      "  mainimage render ocean.json -o ocean.mp4 --duration 10\n"
      "  mainimage render --help\n"
      "  mainimage --manual bash > mainimage.bash");
  std::map<const CLI::App*, Runner> runners;
  for (const Command& command : kCommands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    runners[subcommand] = command.define(*subcommand);
  }

  if (!startsWithCommand(words)) words.insert(words.begin(), "play");
  std::ranges::reverse(words);  // CLI11 takes the last argument first.
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    std::ostringstream message;
    const int status = app.exit(error, help, message);
    printResult(help.str());
    printMessage(message.str());
    return status == 0 ? kSuccess : kBadInput;
  }
  guardDriverCache();
  return runners.at(app.get_subcommands().front())();
}

}  // namespace
}  // namespace mainimage

int main(int argc, char** argv) {
  using namespace mainimage;
  setUpProgram();
  const std::vector<std::string> words = programArguments(argc, argv);
  if (words.size() == 2 && words[1] == kWorkerArgument) {
    IsolatedTasks tasks = workerTasks();
    tasks.emplace(kWideVectorTask, wideVectorTask);
    serveIsolatedTask(tasks);
  }
  const InputProtection protection;
  try {
    return runCommandLine({words.begin() + 1, words.end()});
  } catch (const Error& error) {
    report(error.diagnostics());
    return statusOf(error);
  } catch (const std::bad_alloc&) {
    printMessage("mainimage: error: Out of memory.\n");
  } catch (const std::exception& error) {
    report(Diagnostic{.id = "unexpected", .message = error.what()});
  }
  return kBadInput;
}
