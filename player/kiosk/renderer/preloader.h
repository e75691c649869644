#pragma once

#include "player/kiosk/renderer/active_shader.h"
#include "player/session/background_loader.h"

namespace mainimage::kiosk {

struct LoadingOptions {
  std::function<Collection(const std::string& file)> open;  // Called on the loader's thread.
  CompileOptions compiling;
  LiveOptions live;
};

/// Returns an exception's first message with its file and line number, as one printable line.
[[nodiscard]] std::string reasonOf(const std::exception_ptr& failure);
/// Throws SystemError if the current context has been lost.
void checkContext(const Window& window);
/// Prints a line to standard error, which the supervisor copies to the log.
void logWarning(const std::string& text);

/// A GL context in which one shader is first compiled, on the loader's thread, and then drawn, on the main
/// thread. Drawing in a different context would make the driver repeat part of the compilation and stall.
struct ShaderContext {
  SharedContext gl;
  std::optional<TextureProbe> probe;
  std::optional<ActiveShader> shader;
};

/// Makes a shader's context current on the main thread, and the window's again when it goes out of scope.
class ScopedMakeCurrent {
 public:
  ScopedMakeCurrent(const Window& window, const ShaderContext& context) : window_(window) {
    context.gl.enter();
  }
  ~ScopedMakeCurrent() { window_.enter(); }
  ScopedMakeCurrent(const ScopedMakeCurrent&) = delete;
  ScopedMakeCurrent& operator=(const ScopedMakeCurrent&) = delete;

 private:
  const Window& window_;
};

/// Prepares the next shader: compiles it in the background, and then measures its cost between the frames of
/// the current one. It reports its progress to the supervisor.
class Preloader {
 public:
  Preloader(Window& window, LoadingOptions options);

  /// Two contexts alternate. This loads into the one that the last activate() did not return, whose shader
  /// must already be unloaded.
  void start(const command::Preload& command);
  /// Does a small part of the work that belongs on the main thread.
  void advance(const RenderSettings& settings);
  [[nodiscard]] bool isMeasuring() const { return measurement_.has_value(); }
  void waitFor(Duration timeout) const { loader_.waitFor(timeout); }

  /// activate() starts the preloaded shader, and activateStandby() starts the built-in one. Both return the
  /// shader's context.
  [[nodiscard]] ShaderContext& activate(const RenderSettings& settings);
  [[nodiscard]] ShaderContext& activateStandby(const RenderSettings& settings);

 private:
  struct Measurement {
    CostEstimator estimator;
    Renderer renderer;
    std::int64_t frame = 0;
  };

  /// This runs on the loader's thread.
  [[nodiscard]] LoadResult load(const command::Preload& command, const LiveOverrides& overrides) const;
  void accept(const LoadResult& result, const RenderSettings& settings);
  void measure(const RenderSettings& settings);

  const Window& window_;
  LoadingOptions options_;
  ShaderContext first_, second_, standby_;
  ShaderContext* free_ = &first_;
  ShaderSpec spec_;
  PreloadedShader preloaded_;
  std::optional<Measurement> measurement_;
  BackgroundLoader loader_;
};

}  // namespace mainimage::kiosk
