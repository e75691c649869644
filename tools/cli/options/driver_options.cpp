#include "tools/cli/options/driver_options.h"

#include "tools/cli/options/option_values.h"
#include "tools/cli/terminal/report.h"

namespace mainimage {

void addHeadlessContextOptions(CLI::App& command, gl::ContextOptions& context) {
  using enum gl::ApiChoice;
  addChoice(command, "--gl", context.api, {{"auto", Auto}, {"core", Core}, {"es", Es}},
            "OpenGL core or OpenGL ES; auto, the default, tries them in that order")
      ->group("Driver");
  command
      .add_option("--gpu", context.gpu,
                  "The device to draw on, by its index or a part of its name (default: the first of "
                  "CUDA_VISIBLE_DEVICES, or else a discrete GPU). Windows chooses by itself, and this only "
                  "checks its choice")
      ->type_name("N|NAME")
      ->group("Driver");
}

void DriverOptions::addForWindowTo(CLI::App& command) {
  addTo(command);
  command.remove_option(command.get_option("--gpu"));
}

void DriverOptions::addTo(CLI::App& command) {
  addHeadlessContextOptions(command, context);
  addChoice(command, "--backend", backend,
            {{"auto", Backend::Auto}, {"fragment", Backend::Fragment}, {"compute", Backend::Compute}},
            "Draw with fragment or compute shaders; auto measures what is fastest")
      ->group("Driver");
}

CompileOptions DriverOptions::compileOptions(const gl::Device& device, MediaLibrary media) const {
  if (backend == Backend::Compute && !device.glsl.hasCompute) {
    report({Severity::Warning, "no-compute", "This driver has no compute shaders. Using fragment shaders."});
  }
  const DiskCache cache = DiskCache::forUser();
  return {.stage = chooseStage(backend, device, cache),
          .media = std::move(media),
          .cache = cache,
          .probesCompute = backend == Backend::Auto,
          .movesTables = backend != Backend::Fragment};
}

}  // namespace mainimage
