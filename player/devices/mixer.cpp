#include "player/devices/mixer.h"

namespace mainimage {
namespace {

// Sound servers request samples in bursts, so a drift below this is only timing jitter.
constexpr double kMaxDriftSeconds = 0.1;
// A change of speed also changes the pitch, and above this speed the result would only be noise.
constexpr double kMaxSpeed = 4;

}  // namespace

void Mixer::setVoices(std::vector<Voice> voices) {
  const std::scoped_lock lock(mutex_);
  voices_.swap(voices);
}

void Mixer::setGain(float gain) {
  const std::scoped_lock lock(mutex_);
  gain_ = gain;
}

void Mixer::follow(Transport transport, TimePoint now) {
  const std::scoped_lock lock(mutex_);
  transport_ = transport;
  transportTime_ = now;
}

void Mixer::fill(std::span<StereoSample> samples, TimePoint now) {
  const std::scoped_lock lock(mutex_);
  const double speed = transport_.speed > 0 && transport_.speed <= kMaxSpeed ? transport_.speed : 0;
  const double due =
      (transport_.seconds + speed * std::chrono::duration<double>(now - transportTime_).count()) *
      kSampleRate;
  const bool continues = speed > 0 && lastSpeed_ > 0 &&
                         std::abs(due - position_) < kMaxDriftSeconds * kSampleRate * std::max(speed, 1.0);

  // Every stop, start and jump is faded, or it would click.
  std::ranges::fill(samples, StereoSample());
  if (lastSpeed_ > 0) addSound(samples, continues ? speed : lastSpeed_, lastGain_, continues ? gain_ : 0);
  if (speed > 0 && !continues) {
    position_ = std::round(due);
    addSound(samples, speed, 0, gain_);
  }
  lastSpeed_ = speed;
  lastGain_ = gain_;
  for (StereoSample& sample : samples) sample = clipped(sample);
}

void Mixer::addSound(std::span<StereoSample> samples, double speed, float fromGain, float toGain) {
  const auto count = static_cast<double>(samples.size());
  const double first = std::floor(position_);
  std::vector<StereoSample> source(static_cast<std::size_t>(count * speed) + 3);
  for (const Voice& voice : voices_) {
    voice(static_cast<std::int64_t>(first), source);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double at = position_ - first + speed * static_cast<double>(i);
      const auto before = static_cast<std::size_t>(at);
      const auto fraction = static_cast<float>(at - std::floor(at));
      const float gain = std::lerp(fromGain, toGain, static_cast<float>(static_cast<double>(i) / count));
      samples[i] = samples[i] + (source[before] * (1 - fraction) + source[before + 1] * fraction) * gain;
    }
  }
  position_ += count * speed;
}

}  // namespace mainimage
