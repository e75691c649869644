#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "player/devices/mixer.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {

/// Renders a Sound pass a few seconds ahead of the player's clock, a little in each frame.
class SoundBuffer {
 public:
  explicit SoundBuffer(std::shared_ptr<const CompiledShader> shader) : pass_(std::move(shader)) {}

  /// Call this on the render thread.
  void advance(const FrameInput& input, double speed);

  /// Any thread may call this, as a Mixer::Voice. Samples that are not rendered yet are silent.
  void read(std::int64_t first, std::span<StereoSample> samples);

  /// Returns the error if a loop of the Sound pass did not run to its end. The pass is then silent.
  [[nodiscard]] const std::optional<LoopOverrun>& loopOverrun() const { return loopOverrun_; }

 private:
  SoundPass pass_;
  std::optional<LoopOverrun> loopOverrun_;
  std::optional<FrameInput> settings_;
  std::optional<Mixer::TimePoint> lastAdvance_;
  std::set<std::int64_t> upToDate_;  // These blocks were rendered with `settings_`.
  std::mutex mutex_;
  std::map<std::int64_t, std::vector<StereoSample>> blocks_;
};

}  // namespace mainimage
