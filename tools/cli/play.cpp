#include "compat/formats/common/collection.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/os/interruption.h"
#include "generated/default_sample.h"
#include "player/devices/desktop.h"
#include "player/player.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/live_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace {

struct PlayOptions {
  std::string source;
  SourceOptions loading;
  DriverOptions driver;
  WindowOptions window;
  PlayerOptions player;
  const CLI::Option* sizeOption = nullptr;
};

/// Opens the source at once, so that an unreadable one gives its error before a window appears.
Selection firstSelection(const std::string& source, const SourceOptions& loading) {
  Selection first{.open = [=] { return loading.open(source); }, .number = loading.pick()};
  std::error_code ignored;
  if (source.empty()) {
    first.open = [] { return collectionOf(importSnippet(kDefaultSample, {"Dunes"})); };
  } else if (source == kClipboardSource) {
    first.pasted = readClipboard();
    first.open = [loading, text = first.pasted] { return loading.openPasted(text); };
  } else if (std::filesystem::is_regular_file(source, ignored) ||
             std::filesystem::is_directory(source, ignored)) {
    first.path = source;
  }
  first.collection = std::make_shared<const Collection>(first.open());
  return first;
}

PlayerHost hostFor(SourceOptions loading) {
  const SourceOptions others = loading.forOtherSources();
  ShadertoyDownloader offline = loading.downloader();
  offline.goOffline();
  return {.openDropped = [others](const std::string& path) { return others.open(path); },
          .openPasted = [others](const std::string& text) { return others.openPasted(text); },
          .contentsOfPasted =
              [offline](const std::string& text) {
                const std::optional<std::string> id = shaderIdIn(text);
                return id ? offline.fetch(*id) : text;
              },
          .report = [](const Diagnostic& diagnostic) { report(diagnostic); }};
}

int play(PlayOptions options) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  options.player.first = firstSelection(options.source, options.loading);
  options.window.api = options.driver.context.api;
  const WindowState& remembered = options.player.remembered = loadWindowState();
  if (options.sizeOption->count() == 0) {
    options.window.size = remembered.size.value_or(options.window.size);
    options.window.isMaximized = remembered.isMaximized;
  }
  Window window(options.window);
  options.player.compiling =
      options.driver.compileOptions(window.device(), options.loading.media().withStandIns());
  options.player.compiling.loopCheck = LoopCheck::Guard;
  const Interruption interruption([](int) { wakeEventLoop(SDL_QUIT); });
  Player player(window, std::move(options.player), hostFor(options.loading));
  // The player's destructor waits for its loader, so any download is cancelled first, even after an
  // exception.
  const std::unique_ptr<const ShadertoyDownloader, void (*)(const ShadertoyDownloader*)> downloads(
      &options.loading.downloader(), [](const ShadertoyDownloader* downloader) { downloader->cancel(); });
  return player.run() ? kSuccess : kShaderFailed;
}

}  // namespace

Runner definePlay(CLI::App& command) {
  const auto options = std::make_shared<PlayOptions>();
  PlayerOptions& player = options->player;
  command.add_option("SOURCE", options->source, std::string(kSourceForms) + " (default: a sample)")
      ->type_name("");
  options->sizeOption =
      addSizeOption(command, options->window.size, "The window's size, in place of its last one");
  command.add_flag("-f,--fullscreen", options->window.isFullscreen, "Start in fullscreen");
  command.add_flag("--vsync,!--no-vsync", options->window.waitsForVsync,
                   "Wait for the display between frames (the default)");
  command.add_option("--scale", player.renderScale, "Draw at this multiple of the window's size")
      ->type_name("FACTOR")
      ->check(numberBetween(0.01, 4));
  command
      .add_option("--ui-scale", options->window.displayScale, "The overlay's size (default: by the display)")
      ->type_name("FACTOR")
      ->check(numberBetween(0.5, 4));
  addStartOptions(command, player.startSeconds, player.prerollSeconds);
  command.add_flag("--paused", player.startsPaused, "Start paused");
  command.add_flag("--controls,!--no-controls", player.showsControls,
                   "Show the controls when the pointer moves (the default)");
  command
      .add_option("--save-to", player.saveFolder,
                  "Where screenshots, recordings and pasted shaders go (default: the current folder)")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  addSetOption(command, player.uniforms);
  addLiveOptions(command, player.live);
  options->loading.addTo(command);
  options->driver.addForWindowTo(command);
  command.footer(
      "In the window, H lists the keys.\n\n"
      "Examples:\n"
      "  mainimage ocean.json --media ~/shadertoy-media\n"
      "  mainimage play snippet.glsl --channel0 photo.jpg --fullscreen");
  return [options] { return play(*options); };
}

}  // namespace mainimage
