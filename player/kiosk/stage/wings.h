#pragma once

#include <array>
#include <future>
#include <thread>

#include "player/kiosk/stage/act.h"
#include "player/kiosk/stage/rehearsal.h"
#include "player/kiosk/stage/studio.h"
#include "player/loading/selection.h"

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
class Wings {
 public:
  Wings(Window& window, LoadingOptions options, int socket);

  /// Of the acts that take() has given, only the last may still be alive.
  void prepare(const order::Prepare& order);
  /// Does a small share of the work. Returns false when the shader has just failed.
  bool advance(const Conditions& conditions);
  [[nodiscard]] bool isRehearsing() const { return trial_ != nullptr; }
  void waitForLoader(Duration patience) const {
    if (load_.valid()) load_.wait_for(patience);
  }

  /// After Ready has been reported.
  [[nodiscard]] Resident<Act> take(const Conditions& conditions);
  [[nodiscard]] Resident<Act> standby(const Conditions& conditions);

 private:
  struct Trial {
    Rehearsal rehearsal;
    Renderer renderer;
    std::int64_t frame = 0;
  };

  /// On the other thread.
  [[nodiscard]] Load load(const Studio& studio, const Cue& cue, const LiveChoices& choices, bool isNew) const;
  void receive(const Load& load, const Conditions& conditions);
  void rehearse(const Conditions& conditions);
  [[nodiscard]] Studio& freeStudio() { return studios_.at(takenCount_ % studios_.size()); }

  gl::Device device_;
  LoadingOptions options_;
  int socket_;
  std::array<Studio, 2> studios_;
  Studio standbyStudio_;
  std::size_t takenCount_ = 0;
  Cue cue_;
  Entrant entrant_;
  Resident<Trial> trial_;
  std::future<Load> load_;
  std::jthread loader_;
};

}  // namespace mainimage::kiosk
