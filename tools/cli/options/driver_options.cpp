#include "tools/cli/options/driver_options.h"

#include "tools/cli/options/option_values.h"
#include "tools/cli/terminal/report.h"

namespace mainimage {

void addGlApiOption(CLI::App& command, gl::ApiChoice& flavour) {
  using Flavour = gl::ApiChoice;
  addChoice(command, "--gl", flavour, {{"auto", Flavour::Auto}, {"core", Flavour::Core}, {"es", Flavour::Es}},
            "OpenGL core or OpenGL ES; auto, the default, tries them in that order")
      ->group("Driver");
}

void DriverOptions::addTo(CLI::App& command) {
  addGlApiOption(command, flavour);
  addChoice(command, "--backend", backend,
            {{"auto", Backend::Auto}, {"fragment", Backend::Fragment}, {"compute", Backend::Compute}},
            "Draw with fragment or compute shaders; auto measures which is faster")
      ->group("Driver");
}

CompileOptions DriverOptions::compileOptions(const gl::Device& device, MediaLibrary media) const {
  if (backend == Backend::Compute && !device.glsl.hasCompute) {
    report({Severity::Warning, "no-compute", "this driver has no compute shaders, so fragment shaders draw"});
  }
  const DiskCache cache = DiskCache::forUser();
  return {.stage = chooseStage(backend, device, cache),
          .media = std::move(media),
          .cache = cache,
          .probesCompute = backend == Backend::Auto};
}

}  // namespace mainimage
