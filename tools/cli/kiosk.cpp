#include <fmt/format.h>

#include "player/kiosk/limits.h"
#include "player/kiosk/renderer/kiosk_renderer.h"
#include "player/kiosk/supervisor/supervisor.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/kiosk_name.h"
#include "tools/cli/options/live_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

/// What the command line says in place of the playlist.
struct ShowOverrides {
  std::optional<kiosk::Duration> duration;
  std::optional<kiosk::Duration> fade;
  std::optional<double> frameRate;
  std::optional<bool> shuffles;
  std::optional<bool> wanders;

  void applyTo(kiosk::PlaylistSettings& settings) const {
    settings.duration = duration.value_or(settings.duration);
    settings.fade = fade.value_or(settings.fade);
    settings.frameRate = frameRate.value_or(settings.frameRate);
    settings.shuffles = shuffles.value_or(settings.shuffles);
    settings.wanders = wanders.value_or(settings.wanders);
  }
};

struct KioskOptions {
  kiosk::SupervisorOptions supervisor;
  kiosk::KioskRendererOptions theatre;
  ShowOverrides overrides;
  Size windowSize;
  SourceOptions loading;
  DriverOptions driver;
  LiveOptions live;
  int supervisorId = 0;  // This is set only in the renderer.
};

CLI::Option* addTimeOption(CLI::App& command, const std::string& name, auto& time, double lowest,
                           double highest, const std::string& help) {
  const auto read = [=, &time](const std::string& text) {
    const std::optional<double> seconds = kiosk::parseSeconds(text);
    if (!seconds || *seconds < lowest || *seconds > highest) {
      throw CLI::ValidationError(
          name, fmt::format("expected a time from {} to {} seconds, such as 30, 5m or 2h", lowest, highest));
    }
    time = kiosk::fromSeconds(*seconds);
  };
  return command.add_option_function<std::string>(name, read, help)->type_name("TIME");
}

void addShowOptions(CLI::App& command, ShowOverrides& show) {
  const char* group = "The show (these override a playlist)";
  addTimeOption(command, "--duration", show.duration, kiosk::kMinDurationSeconds, kiosk::kMaxDurationSeconds,
                "How long a shader plays, such as 30s, 5m or 2h (default: 1m)")
      ->group(group);
  addTimeOption(command, "--fade", show.fade, 0, kiosk::kMaxFadeSeconds,
                "How long the cross-fade takes (default: 2s)")
      ->group(group);
  command.add_option("--fps", show.frameRate, "The frame rate to hold and not to pass (default: 60)")
      ->type_name("N")
      ->check(numberBetween(1, kiosk::kMaxFrameRate))
      ->group(group);
  const auto addSwitch = [&](const char* names, std::optional<bool>& isOn, const char* help) {
    command
        .add_flag_function(
            names, [&isOn](std::int64_t count) { isOn = count > 0; }, help)
        ->group(group);
  };
  addSwitch("--shuffle,!--no-shuffle", show.shuffles, "Play each round in another order");
  addSwitch("--wander,!--no-wander", show.wanders, "Move iMouse about while there is no input");
}

void addRecoveryOptions(CLI::App& command, kiosk::SupervisorOptions& supervisor) {
  const char* group = "Recovery";
  addTimeOption(command, "--hang-timeout", supervisor.hangTimeout, 1, 3600,
                "Replace a renderer that is silent for this long (default: 5s)")
      ->group(group);
  addTimeOption(command, "--load-timeout", supervisor.loadTimeout, 1, 3600,
                "Replace a renderer that takes this long to load a shader (default: 1m)")
      ->group(group);
  const auto limitMemory = [&supervisor](std::size_t mebibytes) {
    supervisor.memoryLimitBytes = mebibytes << 20;
  };
  command
      .add_option_function<std::size_t>(
          "--memory-limit", limitMemory,
          "Replace a renderer that takes more memory (default: half of the machine's)")
      ->type_name("MIB")
      ->check(numberBetween(1, 1e9))
      ->group(group);
}

int runKiosk(KioskOptions options) {
  options.supervisor.isMuted = options.live.isMuted;
  options.supervisor.amend = [&](kiosk::Playlist& playlist) {
    options.overrides.applyTo(playlist.settings);
    for (kiosk::PlaylistEntry& entry : playlist.entries) {
      if (options.loading.pick() && !std::exchange(entry.isPicked, true))
        entry.spec.number = *options.loading.pick();
    }
  };
  options.theatre.flavour = options.driver.context.api;
  options.theatre.loading = [&](const gl::Device& device) {
    return kiosk::LoadingOptions{
        [&](const std::string& file) { return options.loading.open(file); },
        options.driver.compileOptions(device, options.loading.media().withStandIns()), options.live};
  };
  if (options.supervisorId == 0) {
    kiosk::Supervisor(options.supervisor).run();
    return kSuccess;
  }
  becomeSupervisedProcess(options.supervisorId, "mainimage-draw");
  try {
    kiosk::runKioskRenderer(options.theatre, kiosk::kReportPipe);
  } catch (const Error& error) {
    report(error.diagnostics());
  }
  std::_Exit(EXIT_FAILURE);  // Destructors could wait for a compiler or a lost GPU.
}

}  // namespace

Runner defineKiosk(CLI::App& command) {
  const auto options = std::make_shared<KioskOptions>();
  command
      .add_option("SOURCE", options->supervisor.source, "A folder, a collection, a shader or a TOML playlist")
      ->type_name("")
      ->required();
  command
      .add_option("--display", options->theatre.display,
                  "The display to fill: its number from 1, a part of its name, or all")
      ->type_name("NAME")
      ->capture_default_str();
  const CLI::Option* size = addSizeOption(command, options->windowSize,
                                          "Show in a window of this size, and not on the whole display")
                                ->default_str("");
  command.add_flag("--keys,!--no-keys", options->theatre.allowsShortcuts,
                   "Obey key chords such as Ctrl+Q (the default), or leave every key to the shader");
  command
      .add_option("--osc", options->supervisor.oscAddress,
                  "Take Open Sound Control messages on this UDP port, from this machine alone unless ADDRESS "
                  "is given")
      ->type_name("[ADDRESS:]PORT");
  addKioskNameOption(command, options->supervisor.name);
  addShowOptions(command, options->overrides);
  addRecoveryOptions(command, options->supervisor);
  addLiveOptions(command, options->live);
  options->loading.addTo(command);
  options->driver.addForWindowTo(command);
  // A media folder that has gone since the kiosk started must not keep its renderer from starting.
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
    if (size->count() > 0) options->theatre.windowSize = options->windowSize;
    return runKiosk(*options);
  };
}

}  // namespace mainimage
