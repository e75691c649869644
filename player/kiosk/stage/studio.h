#pragma once

#include <memory>
#include <optional>

#include "player/kiosk/stage/gl_census.h"
#include "player/overlay/probe.h"
#include "player/window.h"

namespace mainimage::kiosk {

/// A GL context in which one shader at a time is compiled, on another thread, and then drawn, on the main
/// one. Drivers finish compiling anew in each context that draws, so any other way would stall the show.
class Studio {
 public:
  /// Makes the studio's context current on the main thread for as long as it lives, and then the window's.
  class Visit {
   public:
    explicit Visit(const Studio& studio) : window_(studio.window_) { studio.context_.enter(); }
    ~Visit() { window_.enter(); }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;

   private:
    const Window& window_;
  };

  explicit Studio(Window& window) : window_(window), context_(window.shareContext()) {
    const Visit visit(*this);
    probe_.emplace(window.device());
  }

  ~Studio() {
    const Visit visit(*this);
    probe_.reset();
  }

  Studio(const Studio&) = delete;
  Studio& operator=(const Studio&) = delete;

  [[nodiscard]] const SharedContext& context() const { return context_; }
  /// Both are for use during a visit.
  [[nodiscard]] Probe& probe() { return *probe_; }
  [[nodiscard]] GlCensus& census() { return census_; }

 private:
  const Window& window_;
  SharedContext context_;
  std::optional<Probe> probe_;
  GlCensus census_;
};

/// Destroys something in the studio whose GL objects it holds. No visit may be under way.
struct InStudio {
  Studio* studio = nullptr;

  template <typename Value>
  void operator()(Value* value) const {
    const Studio::Visit visit(*studio);
    delete value;
  }
};

template <typename Value>
using Resident = std::unique_ptr<Value, InStudio>;

template <typename Value>
[[nodiscard]] Studio& studioOf(const Resident<Value>& resident) {
  return *resident.get_deleter().studio;
}

}  // namespace mainimage::kiosk
