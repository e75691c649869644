#include <fmt/format.h>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/formats/common/collection.h"
#include "compat/formats/shadertoy/shader_id.h"
#include "compat/os/files.h"
#include "compat/os/interruption.h"
#include "compat/os/paths.h"
#include "compat/os/system.h"
#include "generated/default_sample.h"
#include "player/devices/desktop.h"
#include "player/player.h"
#include "tools/cli/commands.h"
#include "tools/cli/options/driver_options.h"
#include "tools/cli/options/live_options.h"
#include "tools/cli/options/option_values.h"
#include "tools/cli/options/source_options.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr const char* kThumbnailsOption = "--thumbnails-for";

struct PlayOptions {
  std::string source;
  SourceOptions loading;
  DriverOptions driver;
  WindowOptions window;
  PlayerOptions player;
  int thumbnailParent = 0;
  const CLI::App* command = nullptr;
};

/// Opens the source at once, so that an unreadable one gives its error before a window appears.
Selection firstSelection(const std::string& source, const SourceOptions& loading) {
  Selection first{.open = [=] { return loading.open(source); }, .number = loading.pick()};
  // Text is kept, so that the gallery and an export can open it again.
  const auto keep = [&](std::string text, const std::string& name) {
    first.pasted = std::move(text);
    first.open = [loading, name, kept = first.pasted] { return loading.openPasted(kept, name); };
  };
  std::error_code ignored;
  if (source.empty()) {
    first.pasted = kDefaultSample;
    first.open = [] { return collectionOf(importSnippet(kDefaultSample, {"Dunes"})); };
  } else if (source == kClipboardSource) {
    keep(readClipboard(), "clipboard");
  } else if (source == "-") {
    keep(readStandardInput(), "stdin");
  } else if (fs::is_regular_file(source, ignored) || fs::is_directory(source, ignored)) {
    first.path = source;
  } else if (fs::exists(source, ignored)) {
    keep(readFile(source), fs::path(source).filename().string());
  } else {
    first.pasted = source;  // It is an id or a URL.
  }
  first.collection = std::make_shared<const Collection>(first.open());
  return first;
}

/// Options such as --channel0 are meant for SOURCE and the shaders in it, and not for those opened later.
bool isOfSource(const ShaderAddress& address, const std::string& source, const std::string& sourceText) {
  if (address.path.empty()) return address.text == sourceText;
  return !source.empty() && isBelow(realPath(address.path), realPath(source));
}

/// Returns the options that the user has given and that `render` takes too.
std::vector<std::string> renderOptionsIn(const CLI::App& command, bool isForSource) {
  static const Pattern forAll(R"(\A--(media|root|offline|gl|backend|audio|webcam)\z)");
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (!forAll.isIn(name) && !(isForSource && option->get_group() == "Source" && name != "--pick")) continue;
    for (const std::string& value : option->results()) {
      if (name != "--audio" || (value != "mic" && value != kSystemAudio))
        words.push_back(fmt::format("{}={}", name, value));
    }
  }
  return words;
}

/// The thumbnail process gets the player's own command line, and so loads shaders as the player does.
std::vector<std::string> thumbnailCommand() {
  std::vector<std::string> words = ownCommandLine();
  words.at(0) = kOwnProgram;
  const bool namesCommand = words.size() > 1 && words[1] == "play";
  words.insert(words.begin() + (namesCommand ? 2 : 1),
               fmt::format("{}={}", kThumbnailsOption, ownProcessId()));
  return words;
}

CompileOptions compileOptionsFor(const PlayOptions& options, const gl::Device& device) {
  CompileOptions compiling = options.driver.compileOptions(device, options.loading.media().withStandIns());
  compiling.loopCheck = LoopCheck::Guard;
  return compiling;
}

int drawThumbnails(PlayOptions options) {
  becomeSupervisedProcess(options.thumbnailParent, "mainimage-thumb");
  options.loading.downloader().goOffline();
  options.driver.backend = Backend::Fragment;  // Choosing a back end would take longer than a thumbnail.
  const SourceOptions own = options.loading.withCache();
  const SourceOptions others = options.loading.forOtherSources().withCache();
  const auto load = [&](const ShaderAddress& address) {
    return (isOfSource(address, options.source, "") ? own : others).openAddress(address).pick(address.pick());
  };
  serveThumbnails({options.driver.context, load, std::bind_front(compileOptionsFor, std::cref(options))});
  return kSuccess;
}

PlayerHost hostFor(const PlayOptions& options) {
  SourceOptions loading = options.loading;
  const auto isOwn = [source = options.source, text = options.player.first.pasted](
                         const ShaderAddress& address) { return isOfSource(address, source, text); };
  const auto open = [=, others = loading.forOtherSources()](const ShaderAddress& address) {
    return (isOwn(address) ? loading : others).openAddress(address);
  };
  const auto optionsFor = [=, own = renderOptionsIn(*options.command, true),
                           shared = renderOptionsIn(*options.command, false)](const ShaderAddress& address) {
    return own != shared && isOwn(address) ? own : shared;
  };
  ShadertoyDownloader offline = loading.downloader();
  offline.goOffline();
  return {.openDropped = [open](const std::string& path) { return open({.path = path}); },
          .openPasted = [open](const std::string& text) { return open({.text = text}); },
          .openAs = [=, others = loading.forOtherSources()](
                        const ShaderAddress& original,
                        const std::string& path) { return (isOwn(original) ? loading : others).open(path); },
          .contentsOfPasted =
              [offline](const std::string& text) {
                const std::optional<std::string> id = shaderIdIn(text);
                return id ? offline.fetch(*id) : text;
              },
          .report = [](const Diagnostic& diagnostic) { report(diagnostic); },
          .gallery = {MAINIMAGE_VERSION, thumbnailCommand(), optionsFor}};
}

int play(PlayOptions options) try {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE,
              "0");  // SDL_QUIT then means a signal, which is never questioned.
  options.player.showsWelcome = options.source.empty() && options.player.showsControls;
  if (options.player.saveFolder.empty()) options.player.saveFolder = defaultSaveFolder();
  options.player.first = firstSelection(options.source, options.loading);
  options.window.api = options.driver.context.api;
  const WindowState& remembered = options.player.remembered = loadWindowState();
  if (options.command->count("--size") == 0) {
    options.window.size = remembered.size.value_or(options.window.size);
    options.window.isMaximized = remembered.isMaximized;
  }
  Window window(options.window);
  options.player.compiling = compileOptionsFor(options, window.device());
  const Interruption interruption([](int) { wakeEventLoop(SDL_QUIT); });
  Player player(window, options.player, hostFor(options));
  // The player's destructor waits for its loader, so any download is cancelled first, even after an
  // exception.
  const std::unique_ptr<const ShadertoyDownloader, void (*)(const ShadertoyDownloader*)> downloads(
      &options.loading.downloader(), [](const ShadertoyDownloader* downloader) { downloader->cancel(); });
  return player.run() ? kSuccess : kShaderFailed;
} catch (const std::exception& error) {
  showErrorWithoutConsole(error.what());
  throw;
}

}  // namespace

Runner definePlay(CLI::App& command) {
  const auto options = std::make_shared<PlayOptions>();
  PlayerOptions& player = options->player;
  command.add_option("SOURCE", options->source, std::string(kSourceForms) + " (default: a sample)")
      ->type_name("");
  addSizeOption(command, options->window.size, "The window's size, in place of its last one");
  command.add_flag("-f,--fullscreen", options->window.isFullscreen, "Start in fullscreen");
  command.add_flag("--vsync,!--no-vsync", options->window.waitsForVsync,
                   "Wait for the display between frames (the default)");
  command
      .add_option_function<std::string>(
          "--scale",
          [&player](const std::string& text) {
            player.renderScale = text == "auto" ? kAutomaticScale : leadingNumber(text);
          },
          "Draw at this multiple of the window's size; auto follows the frame rate")
      ->type_name("FACTOR|auto")
      ->check(CLI::Validator(
          [](std::string& text) { return text == "auto" ? "" : numberBetween(0.01, 4)(text); }, ""));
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
                  "Where exports, recordings, playlists and new shaders go (default: the current folder)")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""));
  addSetOption(command, player.uniforms);
  addLiveOptions(command, player.live);
  options->loading.addTo(command);
  options->driver.addForWindowTo(command);
  command.add_option(kThumbnailsOption, options->thumbnailParent)->group("");
  options->command = &command;
  command.footer(
      "In the window, H lists the keys.\n\n"
      "Examples:\n"
      "  mainimage ocean.json --media ~/shadertoy-media\n"
      "  mainimage play snippet.glsl --channel0 photo.jpg --fullscreen");
  return [options] { return options->thumbnailParent != 0 ? drawThumbnails(*options) : play(*options); };
}

}  // namespace mainimage
