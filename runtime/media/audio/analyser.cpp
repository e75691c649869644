#include "runtime/media/audio/analyser.h"

#include <kissfft.hh>
#include <numbers>

namespace mainimage {
namespace {

constexpr std::size_t kFftSize = std::tuple_size_v<AudioWindow>;
constexpr double kSmoothing = 0.8;
constexpr double kMinDecibels = -100;
constexpr double kMaxDecibels = -30;

std::array<float, kFftSize> blackmanWindow() {
  std::array<float, kFftSize> weights{};
  for (std::size_t i = 0; i < kFftSize; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / kFftSize;
    weights[i] = static_cast<float>(0.42 - 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle));
  }
  return weights;
}

float monoOf(StereoSample sample) {
  const float level = 0.5F * (sample.left + sample.right);
  return std::isfinite(level) ? level : 0;
}

std::uint8_t byteOf(double value) {
  return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0));
}

}  // namespace

void Analyser::update(const AudioWindow& window) {
  static const std::array<float, kFftSize> weights = blackmanWindow();
  static const kissfft<float> fft(kFftSize / 2, false);

  std::array<std::complex<float>, kFftSize / 2> weighted;  // The library reads real samples in pairs.
  for (std::size_t i = 0; i < kFftSize; i += 2)
    weighted[i / 2] = {monoOf(window[i]) * weights[i], monoOf(window[i + 1]) * weights[i + 1]};
  std::array<std::complex<float>, kFftSize / 2> bins;
  fft.transform_real(reinterpret_cast<const float*>(weighted.data()), bins.data());
  bins[0].imag(0);  // The library packs the Nyquist frequency here.

  for (int i = 0; i < kWidth; ++i) {
    const double magnitude = std::sqrt(std::norm(std::complex<double>(bins[i]))) / kFftSize;
    const auto smoothed = static_cast<float>(kSmoothing * magnitudes_[i] + (1 - kSmoothing) * magnitude);
    magnitudes_[i] = std::isnormal(smoothed) ? smoothed : 0;
    waveform_[i] = monoOf(window[i]);
  }
}

std::shared_ptr<const Image> Analyser::texture() {
  Image image{.size = {kWidth, 2}, .channels = 1, .texels = std::vector<std::uint8_t>(2 * kWidth)};
  for (int i = 0; i < kWidth; ++i) {
    const double decibels = 20 * std::log10(double{magnitudes_[i]});
    image.texels[i] = byteOf(255 * (decibels - kMinDecibels) / (kMaxDecibels - kMinDecibels));
    image.texels[kWidth + i] = byteOf(128 * (1 + waveform_[i]));
  }
  if (!texture_ || texture_->texels != image.texels)
    texture_ = std::make_shared<const Image>(std::move(image));
  return texture_;
}

}  // namespace mainimage
