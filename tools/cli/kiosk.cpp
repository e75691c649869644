#include <fmt/format.h>

#include "compat/base/pattern.h"
#include "player/kiosk/limits.h"
#include "player/kiosk/renderer/kiosk_renderer.h"
#include "player/kiosk/supervisor/supervisor.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/live_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

struct KioskOptions {
  kiosk::SupervisorOptions supervisor;
  kiosk::KioskRendererOptions renderer;
  Size windowSize;
  SourceOptions loading;
  DriverOptions driver;
  LiveOptions live;
  int supervisorId = 0;  // This is set only in the renderer process.
};

CLI::Option* addTimeOption(CLI::App& command, const std::string& name, double min, double max,
                           const std::function<void(kiosk::Duration)>& set, const std::string& help) {
  const auto read = [=](const std::string& text) {
    const std::optional<double> seconds = kiosk::parseSeconds(text);
    if (!seconds || *seconds < min || *seconds > max) {
      throw CLI::ValidationError(
          name, fmt::format("Expected a time from {} to {} seconds, such as 30, 5m or 2h.", min, max));
    }
    set(kiosk::fromSeconds(*seconds));
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("TIME");
}

void addPlaylistOptions(CLI::App& command, kiosk::SupervisorOptions& supervisor) {
  using Settings = kiosk::PlaylistSettings;
  const auto setter = [&supervisor]<typename Value>(Value Settings::*setting) {
    return [&supervisor, setting](Value value) {
      supervisor.overrides.emplace_back(
          [=](kiosk::Playlist& playlist) { playlist.settings.*setting = value; });
    };
  };
  const auto addSwitch = [&](const char* names, bool Settings::*setting, const char* help) {
    const auto set = [apply = setter(setting)](std::int64_t count) { apply(count > 0); };
    return command.add_flag_function(names, set, help);
  };
  for (CLI::Option* option :
       {addTimeOption(command, "--duration", kiosk::kMinDurationSeconds, kiosk::kMaxDurationSeconds,
                      setter(&Settings::duration),
                      "How long a shader plays, such as 30s, 5m or 2h (default: 1m)"),
        addTimeOption(command, "--fade", 0, kiosk::kMaxFadeSeconds, setter(&Settings::fade),
                      "How long the cross-fade takes (default: 2s)"),
        command
            .add_option_function<double>("--fps", setter(&Settings::frameRate),
                                         "The target frame rate (default: 60)")
            ->type_name("N")
            ->check(numberBetween(1, kiosk::kMaxFrameRate)),
        addSwitch("--shuffle,!--no-shuffle", &Settings::shuffles, "Play each round in a new random order"),
        addSwitch("--wander,!--no-wander", &Settings::wanders, "Move iMouse around while there is no input")})
    option->group("Playlist settings (these override the playlist's own)");
}

void addRecoveryOptions(CLI::App& command, kiosk::SupervisorOptions& supervisor) {
  const auto setHang = [&supervisor](kiosk::Duration time) { supervisor.hangTimeout = time; };
  const auto setLoad = [&supervisor](kiosk::Duration time) { supervisor.loadTimeout = time; };
  const auto setMemory = [&supervisor](std::size_t mebibytes) {
    supervisor.memoryLimitBytes = mebibytes << 20;
  };
  for (CLI::Option* option :
       {addTimeOption(command, "--hang-timeout", 1, 3600, setHang,
                      "Restart a renderer that hangs for this long (default: 5s)"),
        addTimeOption(command, "--load-timeout", 1, 3600, setLoad,
                      "Restart a renderer that takes this long to load a shader (default: 1m)"),
        command
            .add_option_function<std::size_t>(
                "--memory-limit", setMemory,
                "Restart a renderer that takes more memory (default: half of the machine's)")
            ->type_name("MIB")
            ->check(numberBetween(1, 1e9))})
    option->group("Recovery");
}

int runSupervisor(KioskOptions options) try {
  options.supervisor.isMuted = options.live.isMuted;
  options.supervisor.overrides.emplace_back([pick = options.loading.pick()](kiosk::Playlist& playlist) {
    for (kiosk::PlaylistEntry& entry : playlist.entries) {
      if (pick && !std::exchange(entry.isPicked, true)) entry.spec.number = *pick;
    }
  });
  kiosk::Supervisor(options.supervisor).run();
  return kSuccess;
} catch (const std::exception& error) {
  showErrorWithoutConsole(error.what());
  throw;
}

[[noreturn]] void runRenderer(KioskOptions options) {
  becomeSupervisedProcess(options.supervisorId, "mainimage-draw");
  options.loading = options.loading.withCache();
  options.renderer.api = options.driver.context.api;
  options.renderer.loading = [&](const gl::Device& device) {
    CompileOptions compiling = options.driver.compileOptions(device, options.loading.media().withStandIns());
    compiling.loopCheck = LoopCheck::Guard;
    return kiosk::LoadingOptions{[&](const std::string& file) { return options.loading.open(file); },
                                 compiling, options.live};
  };
  kiosk::runKioskRenderer(options.renderer);
  std::_Exit(EXIT_FAILURE);  // Destructors could wait for a compiler or a lost GPU.
}

}  // namespace

void addKioskNameOption(CLI::App& command, std::string& name) {
  // The name is used in file paths, so its characters are restricted.
  const auto check = [](const std::string& text) {
    return Pattern(R"(\w[\w-]{0,31}\z)").matchAt(text) ? "" : "Expected up to 32 letters, digits, _ and -.";
  };
  command.add_option("--name", name = "kiosk", "The kiosk's name, if this user runs several")
      ->type_name("NAME")
      ->capture_default_str()
      ->check(CLI::Validator(check, ""));
}

Runner defineKiosk(CLI::App& command) {
  const auto options = std::make_shared<KioskOptions>();
  command
      .add_option("SOURCE", options->supervisor.source, "A folder, a collection, a shader or a TOML playlist")
      ->type_name("")
      ->required();
  command
      .add_option("--display", options->renderer.display,
                  "The display to fill: its number from 1, a part of its name, or all")
      ->type_name("NAME")
      ->capture_default_str();
  const CLI::Option* size =
      addSizeOption(command, options->windowSize, "Play in a window of this size instead of fullscreen")
          ->default_str("");
  command.add_flag("--keys,!--no-keys", options->renderer.allowsShortcuts,
                   "Obey shortcuts such as Ctrl+Q (the default), or pass every key to the shader");
  command
      .add_option("--osc", options->supervisor.oscAddress,
                  "Listen for Open Sound Control on this UDP port (default ADDRESS: 127.0.0.1)")
      ->type_name("[ADDRESS:]PORT");
  addKioskNameOption(command, options->supervisor.name);
  addPlaylistOptions(command, options->supervisor);
  addRecoveryOptions(command, options->supervisor);
  addLiveOptions(command, options->live);
  options->loading.addTo(command);
  options->driver.addForWindowTo(command);
  // The renderer process must be able to restart even if a --media folder has since been removed.
  const auto becomeRenderer = [options, &command](int supervisorId) {
    options->supervisorId = supervisorId;
    command.get_option("--media")->get_validator(0)->active(false);
  };
  command.add_option_function<int>(kiosk::kRendererOption, becomeRenderer)->trigger_on_parse()->group("");
  command.footer(
      "To end it, hold Ctrl+Q for two seconds, or use \"mainimage remote quit\".\n\nExamples:\n"
      "  mainimage kiosk samples --shuffle --duration 5m --fps 30\n"
      "  mainimage kiosk shaders --size 1280x720 --wander --name hall");
  return [options, size] {
    if (size->count() > 0) options->renderer.windowSize = options->windowSize;
    if (options->supervisorId != 0) runRenderer(*options);
    return runSupervisor(*options);
  };
}

}  // namespace mainimage
