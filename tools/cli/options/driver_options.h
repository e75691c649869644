#pragma once

#include <CLI/CLI.hpp>

#include "runtime/gl/headless_context.h"
#include "runtime/render/backend_choice.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// Adds --gl and --gpu.
void addHeadlessContextOptions(CLI::App& command, gl::ContextOptions& context);

/// The options that say how shaders are compiled and drawn.
struct DriverOptions {
  gl::ContextOptions context;
  Backend backend = Backend::Auto;

  void addTo(CLI::App& command);
  /// Leaves out --gpu, since the display decides which GPU draws a window.
  void addForWindowTo(CLI::App& command);
  /// Needs a current context, since it may time the back ends.
  [[nodiscard]] CompileOptions compileOptions(const gl::Device& device, MediaLibrary media) const;
};

}  // namespace mainimage
