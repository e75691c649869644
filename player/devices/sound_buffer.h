#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "player/devices/mixer.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {

/// Keeps a Sound pass computed for a few seconds ahead of the player's clock, a little on each frame.
class SoundBuffer {
 public:
  explicit SoundBuffer(std::shared_ptr<const CompiledShader> shader) : pass_(std::move(shader)) {}

  /// For the thread that draws.
  void advance(const FrameInput& input, double speed);

  /// For any thread, as a Mixer::Voice. What is not computed is silent.
  void read(std::int64_t first, std::span<StereoSample> samples);

 private:
  SoundPass pass_;
  std::optional<FrameInput> settings_;
  std::optional<Mixer::TimePoint> lastAdvance_;
  std::set<std::int64_t> current_;  // The pieces that were computed with these settings.
  std::mutex mutex_;
  std::map<std::int64_t, std::vector<StereoSample>> pieces_;
};

}  // namespace mainimage
