#include "compat/import/snippet.h"
#include "generated/default_sample.h"
#include "player/player.h"
#include "tools/commands/commands.h"
#include "tools/commands/driver_options.h"
#include "tools/commands/option_values.h"
#include "tools/commands/source_options.h"

namespace mainimage {
namespace {

struct PlayOptions {
  std::string source;
  SourceOptions loading;
  DriverOptions driver;
  WindowOptions window;
  double startSeconds = 0;
  UniformValues uniforms;
};

int play(PlayOptions options) {
  Shader shader = options.source.empty() ? importSnippet(kDefaultSample, {"Dunes"})
                                         : options.loading.load(options.source);
  report(shader.notes);
  options.window.flavour = options.driver.flavour;
  Window window(options.window);
  const auto compiled =
      compileShader(window.device(), std::move(shader),
                    options.driver.compileOptions(window.device(), options.loading.media()));
  compiled->checkSettable(options.uniforms);
  report(compiled->warnings);
  Player(window, compiled, options.startSeconds, options.uniforms).run();
  return kSuccess;
}

}  // namespace

Runner definePlay(CLI::App& command) {
  const auto options = std::make_shared<PlayOptions>();
  command
      .add_option("SOURCE", options->source,
                  "A file, a folder, or - for standard input; without it, a sample")
      ->type_name("");
  addSizeOption(command, options->window.size, "The window's size");
  command.add_flag("-f,--fullscreen", options->window.isFullscreen, "Fill the screen");
  command.add_flag("--vsync,!--no-vsync", options->window.waitsForVsync,
                   "Wait for the display between frames (the default)");
  command.add_option("--start", options->startSeconds, "iTime at the first frame")
      ->type_name("SECONDS")
      ->check(numberBetween(-1e9, 1e9));
  addSetOption(command, options->uniforms);
  options->loading.addTo(command);
  options->driver.addTo(command);
  command.footer(
      "Examples:\n  mainimage ocean.json --media ~/shadertoy-media\n  mainimage play snippet.glsl --channel0 "
      "photo.jpg --fullscreen");
  return [options] { return play(*options); };
}

}  // namespace mainimage
