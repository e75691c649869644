#pragma once

#include <set>
#include <string>

#include "player/kiosk/scheduler/scheduler.h"

namespace mainimage::kiosk {

/// Finds the titles and the media of shaders that the renderer may not have loaded yet. The files are read in
/// a worker process, so that none of them can crash the supervisor.
class ShaderIndex {
 public:
  /// Tells `scheduler` what the new and changed files of `playlist` hold. It gives up after a few seconds,
  /// and goes on from there in the next call.
  void update(const Playlist& playlist, Scheduler& scheduler);

  [[nodiscard]] const std::set<std::string>& media() const { return media_; }

 private:
  FileStamps indexed_;
  std::set<std::string> media_;
};

}  // namespace mainimage::kiosk
