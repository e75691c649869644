#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/media/audio/samples.h"

namespace mainimage {

/// Where the player's clock stands, and how it moves.
struct Transport {
  double seconds = 0;
  double speed = 1;  // 0 while paused.
};

/// Makes the sound that goes with the player's clock. It plays on evenly between the news of that
/// clock, and jumps only when it is clearly out of step. It is told the time, so that tests can be
/// its clock. Any thread may call it.
class Mixer {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;
  /// Fills in the samples from `first` on, without waiting.
  using Voice = std::function<void(std::int64_t first, std::span<StereoSample> samples)>;

  void setVoices(std::vector<Voice> voices);
  void setGain(float gain);
  void follow(Transport transport, TimePoint now);

  /// The next samples for the device.
  void fill(std::span<StereoSample> samples, TimePoint now);

 private:
  void addSound(std::span<StereoSample> samples, double speed, float fromGain, float toGain);

  std::mutex mutex_;
  std::vector<Voice> voices_;
  float gain_ = 1;
  Transport transport_ = {.speed = 0};
  TimePoint toldAt_;
  double position_ = 0;  // In samples.
  double lastSpeed_ = 0;
  float lastGain_ = 0;
};

}  // namespace mainimage
