#pragma once

#include <array>
#include <future>
#include <thread>

#include "player/kiosk/renderer/active_shader.h"
#include "player/kiosk/renderer/cost_estimator.h"
#include "player/kiosk/renderer/shader_context.h"
#include "player/session/selection.h"

namespace mainimage::kiosk {

struct LoadingOptions {
  std::function<Collection(const std::string& file)> open;  // Called on another thread.
  CompileOptions compiling;
  LiveOptions live;
};

/// Prints what the supervisor is to log.
void remark(const std::string& text);

/// Where the next shader is made ready: compiled on another thread, then rehearsed between the show's frames.
/// It reports to the supervisor's `socket` as it goes.
class Preloader {
 public:
  Preloader(Window& window, LoadingOptions options, int socket);

  /// Of the acts that take() has given, only the last may still be alive.
  void prepare(const command::Preload& command);
  /// Does a small share of the work. Returns false when the shader has just failed.
  bool advance(const RenderSettings& settings);
  [[nodiscard]] bool isRehearsing() const { return trial_ != nullptr; }
  void waitForLoader(Duration timeout) const {
    if (load_.valid()) load_.wait_for(timeout);
  }

  /// After Ready has been reported.
  [[nodiscard]] Resident<ActiveShader> take(const RenderSettings& settings);
  [[nodiscard]] Resident<ActiveShader> standby(const RenderSettings& settings);

 private:
  struct Trial {
    CostEstimator estimator;
    Renderer renderer;
    std::int64_t frame = 0;
  };

  /// On the other thread.
  [[nodiscard]] LoadResult load(const ShaderContext& studio, const ShaderSpec& spec,
                                const LiveOverrides& choices, bool isNew) const;
  void receive(const LoadResult& load, const RenderSettings& settings);
  void rehearse(const RenderSettings& settings);
  [[nodiscard]] ShaderContext& freeStudio() { return studios_.at(takenCount_ % studios_.size()); }

  gl::Device device_;
  LoadingOptions options_;
  int socket_;
  std::array<ShaderContext, 2> studios_;
  ShaderContext standbyStudio_;
  std::size_t takenCount_ = 0;
  ShaderSpec spec_;
  PreloadedShader preloaded_;
  Resident<Trial> trial_;
  std::future<LoadResult> load_;
  std::jthread loader_;
};

}  // namespace mainimage::kiosk
