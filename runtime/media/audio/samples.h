#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "compat/model/uniforms.h"

namespace mainimage {

/// One sample of audio at kSampleRate. Full scale is -1 to 1.
struct StereoSample {
  float left = 0;
  float right = 0;

  bool operator==(const StereoSample&) const = default;
  StereoSample operator+(StereoSample other) const { return {left + other.left, right + other.right}; }
  StereoSample operator*(float gain) const { return {left * gain, right * gain}; }
};

[[nodiscard]] inline std::int64_t sampleAt(double seconds) {
  return std::llround(seconds * kSampleRate);
}

/// Clamps a level to full scale. NaN becomes silence.
[[nodiscard]] inline float clipped(float level) {
  return std::isnan(level) ? 0 : std::clamp(level, -1.F, 1.F);
}

[[nodiscard]] inline StereoSample clipped(StereoSample sample) {
  return {clipped(sample.left), clipped(sample.right)};
}

/// Rounds down, as Shadertoy does. Levels that came from 16-bit audio convert back exactly.
[[nodiscard]] inline std::int16_t toInt16(float level) {
  return static_cast<std::int16_t>(std::min(std::floor(clipped(level) * 32768), 32767.F));
}

}  // namespace mainimage
