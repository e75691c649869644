#include "runtime/media/audio/audio_reader.h"

namespace mainimage {
namespace {

constexpr double kMinSkipSeconds =
    60;  // Decoding this much costs about as much as finding out how to skip it.
constexpr int kLeadSeconds = 3;
constexpr std::int64_t kResamplerWarmUp = kSampleRate;  // It needs far fewer samples, at any usual rate.

}  // namespace

AudioReader::AudioReader(FfmpegInput input, double startSeconds) : input_(std::move(input)) {
  const bool skips = startSeconds >= kMinSkipSeconds && startSeconds < kMaxAudioHours * 3600;
  decodeFrom(skips ? static_cast<int>(startSeconds) - kLeadSeconds : 0);
}

template <typename Use>
auto AudioReader::retryingWhole(const Use& use) {
  try {
    return use();
  } catch (const InputError&) {
    if (skipped_ == 0) throw;
  }
  decodeFrom(0);
  return use();
}

void AudioReader::read(std::int64_t first, std::span<StereoSample> samples) {
  if (skipped_ > 0 && first < skipped_ + kResamplerWarmUp) decodeFrom(0);
  const auto readFromFile = [&] { file_->read(first - skipped_, samples, ReadMode::Blocking); };
  retryingWhole(readFromFile);
  if (skipped_ == 0 || !file_->endsBefore(first - skipped_ + std::ssize(samples))) return;
  decodeFrom(0);  // The audio loops.
  readFromFile();
}

double AudioReader::positionAt(double seconds) {
  return skipped_ > 0 ? seconds : file_->positionAt(seconds);
}

std::int64_t AudioReader::length() {
  return retryingWhole([&] { return skipped_ + file_->length(); });
}

std::optional<Diagnostic> AudioReader::check() {
  return retryingWhole([&] { return file_->check(); });
}

void AudioReader::decodeFrom(int seconds) {
  skipped_ = sampleAt(seconds);
  file_.emplace(input_, seconds);
}

}  // namespace mainimage
