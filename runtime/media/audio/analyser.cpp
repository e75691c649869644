#include "runtime/media/audio/analyser.h"

#include <algorithm>
#include <bit>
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

using Bins = std::array<std::complex<float>, kFftSize / 2>;

Bins transform(const std::vector<float>& samples) {
  static const kissfft<float> fft(kFftSize / 2, false);
  Bins bins;
  fft.transform_real(samples.data(), bins.data());
  bins[0].imag(0);  // The library packs the Nyquist frequency here.
  return bins;
}

}  // namespace

void Analyser::update(const AudioWindow& window) {
  static const std::array<float, kFftSize> weights = blackmanWindow();
  std::vector<float> mono(kFftSize);
  std::ranges::transform(window, mono.begin(), monoOf);
  std::vector<float> weighted(kFftSize);
  std::ranges::transform(mono, weights, weighted.begin(), std::multiplies());
  const Bins bins = transform(weighted);
  samples_ = std::make_shared<const std::vector<float>>(std::move(mono));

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

Image linearSpectrumOf(const std::vector<float>& samples) {
  const Bins bins = transform(samples);
  std::vector<float> values(2 * bins.size());
  for (std::size_t i = 0; i < bins.size(); ++i) values[i] = 2 * std::abs(bins[i]) / bins.size();
  values[bins.size()] = *std::ranges::max_element(values);
  Image image{.size = {static_cast<int>(bins.size()), 2}};
  for (const float value : values) {
    for (int shift = 0; shift < 32; shift += 8)
      image.texels.push_back(std::bit_cast<std::uint32_t>(value) >> shift);
  }
  return image;
}

}  // namespace mainimage
