#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "player/session/background_loader.h"

namespace mainimage {

/// Compiles altered versions of the shader in the background, one at a time, apart from the edits.
class VariantCompiler {
 public:
  using Done = std::function<void(std::shared_ptr<const CompiledShader>)>;

  explicit VariantCompiler(Window& window) : window_(window) {}

  /// `make` runs on the other thread. poll() later calls `done`, with null if `make` threw or compiling
  /// failed.
  void start(std::function<Shader()> make, const CompileOptions& options, Done done);
  /// Returns whether a job has ended.
  bool poll();
  [[nodiscard]] bool isBusy() const { return loader_.isBusy(); }

 private:
  Window& window_;
  Done done_;
  /// The other context keeps this bound until its next draw. Were it released earlier, that context would be
  /// the one to delete it, after which Mesa 22.3 crashes in the window's context.
  std::shared_ptr<const CompiledShader> lastDrawn_;
  std::optional<SharedContext> context_;
  BackgroundLoader loader_;
};

}  // namespace mainimage
