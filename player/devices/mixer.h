#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/media/audio/samples.h"

namespace mainimage {

/// The position and speed of the player's clock.
struct Transport {
  double seconds = 0;
  double speed = 1;  // The speed is 0 while paused.
};

/// Mixes the audio that accompanies the player's clock. It plays on smoothly between clock updates, and only
/// jumps when it has clearly drifted. The caller passes the current time, so that tests can control it. It is
/// thread-safe.
class Mixer {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;
  /// A voice fills in the samples from `first` on, without blocking.
  using Voice = std::function<void(std::int64_t first, std::span<StereoSample> samples)>;

  void setVoices(std::vector<Voice> voices);
  void setGain(float gain);
  void follow(Transport transport, TimePoint now);

  /// Produces the next samples for the audio device.
  void fill(std::span<StereoSample> samples, TimePoint now);

 private:
  void addSound(std::span<StereoSample> samples, double speed, float fromGain, float toGain);

  std::mutex mutex_;
  std::vector<Voice> voices_;
  float gain_ = 1;
  Transport transport_ = {.speed = 0};
  TimePoint transportTime_;
  double position_ = 0;  // The position is counted in samples.
  double lastSpeed_ = 0;
  float lastGain_ = 0;
};

}  // namespace mainimage
