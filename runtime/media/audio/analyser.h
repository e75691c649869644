#pragma once

#include <array>
#include <memory>
#include <vector>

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
  /// Returns texture() with the samples that it was made from.
  [[nodiscard]] LiveFrame frame(double seconds = 0) { return {texture(), seconds, samples_}; }

 private:
  std::array<float, kWidth> magnitudes_{};
  std::array<float, kWidth> waveform_{};
  std::shared_ptr<const Image> texture_;
  std::shared_ptr<const std::vector<float>> samples_;
};

/// Computes Bonzomatic's spectrum of LiveFrame::samples: the magnitudes of 1024 bins, without a window. Row 0
/// holds them and row 1 their maximum, as the little-endian bytes of floats.
[[nodiscard]] Image linearSpectrumOf(const std::vector<float>& samples);

}  // namespace mainimage
