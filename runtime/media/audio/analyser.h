#pragma once

#include <array>
#include <memory>

#include "runtime/media/audio/samples.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// The most recent samples, oldest first.
using AudioWindow = std::array<StereoSample, 2048>;

/// Computes Shadertoy's audio texture, like a Web Audio AnalyserNode with default settings.
class Analyser {
 public:
  static constexpr int kWidth = 512;

  /// Call this exactly once per frame, because each call advances the smoothing.
  void update(const AudioWindow& window);

  /// Returns the spectrum in row 0 and the waveform in row 1, or silence before the first update(). The
  /// pointer only changes when the content does.
  [[nodiscard]] std::shared_ptr<const Image> texture();

 private:
  std::array<float, kWidth> magnitudes_{};
  std::array<float, kWidth> waveform_{};
  std::shared_ptr<const Image> texture_;
};

}  // namespace mainimage
