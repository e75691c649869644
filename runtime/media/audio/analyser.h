#pragma once

#include <array>
#include <memory>

#include "runtime/media/audio/samples.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// The newest samples, oldest first.
using AudioWindow = std::array<StereoSample, 2048>;

/// Makes the site's audio texture, as a Web Audio AnalyserNode with its default settings does.
class Analyser {
 public:
  static constexpr int kWidth = 512;

  /// Call once for each frame, since that is how smoothing advances.
  void update(const AudioWindow& window);

  /// The spectrum in row 0 and the wave in row 1; silence until something is heard. The pointer
  /// changes only when the bytes do.
  [[nodiscard]] std::shared_ptr<const Image> texture();

 private:
  std::array<float, kWidth> magnitudes_{};
  std::array<float, kWidth> wave_{};
  std::shared_ptr<const Image> texture_;
};

}  // namespace mainimage
