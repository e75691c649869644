#include "player/devices/sound_buffer.h"

namespace mainimage {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::int64_t kPieceSamples = 8192;
constexpr double kSecondsAhead = 2;
// Sound may take as long as the rest of the frame did, within these bounds.
constexpr Seconds kLeastBudget(0.01);
constexpr Seconds kMaxBudget(0.25);
constexpr Seconds kMaxFrame(5);

std::int64_t pieceAt(double seconds) {
  return std::max<std::int64_t>(sampleAt(seconds), 0) / kPieceSamples;
}

}  // namespace

void SoundBuffer::advance(const FrameInput& input, double speed) {
  const Mixer::TimePoint start = std::chrono::steady_clock::now();
  const Seconds frame = std::min<Seconds>(start - lastAdvance_.value_or(start), kMaxFrame);
  const auto deadline = start + std::clamp(frame, kLeastBudget, kMaxBudget);

  // The date stays that of the start, as on the site. A moved slider is heard at once.
  if (!settings_) settings_ = {.date = input.date};
  if (settings_->uniforms != input.uniforms) current_.clear();
  settings_->uniforms = input.uniforms;

  const std::int64_t first = pieceAt(input.seconds);
  const std::int64_t last =
      pieceAt(input.seconds + (kSecondsAhead + 2 * frame.count()) * std::max(speed, 1.0));
  for (std::int64_t piece = first; piece <= last; ++piece) {
    if (current_.contains(piece)) continue;
    if (piece > first + 1 && std::chrono::steady_clock::now() > deadline) break;
    std::vector<StereoSample> samples(kPieceSamples);
    pass_.render(piece * kPieceSamples, samples, *settings_);
    current_.insert(piece);
    const std::scoped_lock lock(mutex_);
    pieces_[piece] = std::move(samples);
  }

  const auto isFar = [&](std::int64_t piece) { return piece < first - 2 || piece > last + 2; };
  std::erase_if(current_, isFar);
  lastAdvance_ = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(pieces_, [&](const auto& piece) { return isFar(piece.first); });
}

void SoundBuffer::read(std::int64_t first, std::span<StereoSample> samples) {
  std::ranges::fill(samples, StereoSample());
  const std::scoped_lock lock(mutex_);
  for (const auto& [number, piece] : pieces_) {
    const std::int64_t start = number * kPieceSamples;
    const std::int64_t from = std::max(first, start);
    const std::int64_t to = std::min(first + std::ssize(samples), start + kPieceSamples);
    if (from < to) std::copy_n(&piece[from - start], to - from, &samples[from - first]);
  }
}

}  // namespace mainimage
