#pragma once

#include <CLI/CLI.hpp>

#include "runtime/render/backend_choice.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// --gl
void addGlApiOption(CLI::App& command, gl::ApiChoice& flavour);

/// How shaders are compiled and drawn: the options that every command with a GL context shares.
struct DriverOptions {
  gl::ApiChoice flavour = gl::ApiChoice::Auto;
  Backend backend = Backend::Auto;

  void addTo(CLI::App& command);

  /// Needs a current context, since it may time the back ends.
  [[nodiscard]] CompileOptions compileOptions(const gl::Device& device, MediaLibrary media) const;
};

}  // namespace mainimage
