#pragma once

#include <memory>
#include <optional>

#include "player/devices/window.h"
#include "player/kiosk/renderer/gl_census.h"
#include "player/ui/texture_probe.h"

namespace mainimage::kiosk {

/// A GL context in which one shader at a time is compiled, on another thread, and then drawn, on the main
/// one. Drivers finish compiling anew in each context that draws, so any other way would stall the show.
class ShaderContext {
 public:
  /// Makes the studio's context current on the main thread for as long as it lives, and then the window's.
  class ScopedMakeCurrent {
   public:
    explicit ScopedMakeCurrent(const ShaderContext& studio) : window_(studio.window_) {
      studio.context_.enter();
    }
    ~ScopedMakeCurrent() { window_.enter(); }
    ScopedMakeCurrent(const ScopedMakeCurrent&) = delete;
    ScopedMakeCurrent& operator=(const ScopedMakeCurrent&) = delete;

   private:
    const Window& window_;
  };

  explicit ShaderContext(Window& window) : window_(window), context_(window.shareContext()) {
    const ScopedMakeCurrent visit(*this);
    probe_.emplace(window.device());
  }

  ~ShaderContext() {
    const ScopedMakeCurrent visit(*this);
    probe_.reset();
  }

  ShaderContext(const ShaderContext&) = delete;
  ShaderContext& operator=(const ShaderContext&) = delete;

  [[nodiscard]] const SharedContext& context() const { return context_; }
  /// Both are for use during a visit.
  [[nodiscard]] TextureProbe& probe() { return *probe_; }
  [[nodiscard]] GlCensus& census() { return census_; }

 private:
  const Window& window_;
  SharedContext context_;
  std::optional<TextureProbe> probe_;
  GlCensus census_;
};

/// Destroys something in the studio whose GL objects it holds. No visit may be under way.
struct InStudio {
  ShaderContext* studio = nullptr;

  template <typename Value>
  void operator()(Value* value) const {
    const ShaderContext::ScopedMakeCurrent visit(*studio);
    delete value;
  }
};

template <typename Value>
using Resident = std::unique_ptr<Value, InStudio>;

template <typename Value>
[[nodiscard]] ShaderContext& studioOf(const Resident<Value>& resident) {
  return *resident.get_deleter().studio;
}

}  // namespace mainimage::kiosk
