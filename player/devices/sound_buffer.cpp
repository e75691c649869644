#include "player/devices/sound_buffer.h"

namespace mainimage {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr std::int64_t kSamplesPerBlock = 8192;
constexpr double kSecondsAhead = 2;
// The time budget for rendering sound equals the time that the rest of the frame took, within these bounds.
constexpr Seconds kMinBudget(0.01);
constexpr Seconds kMaxBudget(0.25);
constexpr Seconds kMaxFrame(5);

std::int64_t blockAt(double seconds) {
  return std::max<std::int64_t>(sampleAt(seconds), 0) / kSamplesPerBlock;
}

}  // namespace

void SoundBuffer::advance(const FrameInput& input, double speed) {
  const Mixer::TimePoint start = std::chrono::steady_clock::now();
  const Seconds frame = std::min<Seconds>(start - lastAdvance_.value_or(start), kMaxFrame);
  const auto deadline = start + std::clamp(frame, kMinBudget, kMaxBudget);

  // As on Shadertoy, iDate keeps its value from the start. A changed uniform takes effect at once.
  if (!settings_) settings_ = {.date = input.date};
  if (settings_->uniforms != input.uniforms) upToDate_.clear();
  settings_->uniforms = input.uniforms;

  const std::int64_t first = blockAt(input.seconds);
  const std::int64_t last =
      blockAt(input.seconds + (kSecondsAhead + 2 * frame.count()) * std::max(speed, 1.0));
  for (std::int64_t block = first; block <= last; ++block) {
    if (upToDate_.contains(block)) continue;
    if (block > first + 1 && std::chrono::steady_clock::now() > deadline) break;
    std::vector<StereoSample> samples(kSamplesPerBlock);
    pass_.render(block * kSamplesPerBlock, samples, *settings_);
    if (!loopOverrun_) loopOverrun_ = pass_.takeLoopOverrun();
    if (loopOverrun_) std::ranges::fill(samples, StereoSample());
    upToDate_.insert(block);
    const std::scoped_lock lock(mutex_);
    blocks_[block] = std::move(samples);
  }

  const auto isFar = [&](std::int64_t block) { return block < first - 2 || block > last + 2; };
  std::erase_if(upToDate_, isFar);
  lastAdvance_ = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(blocks_, [&](const auto& block) { return isFar(block.first); });
}

void SoundBuffer::read(std::int64_t first, std::span<StereoSample> samples) {
  std::ranges::fill(samples, StereoSample());
  const std::scoped_lock lock(mutex_);
  for (const auto& [number, block] : blocks_) {
    const std::int64_t start = number * kSamplesPerBlock;
    const std::int64_t from = std::max(first, start);
    const std::int64_t to = std::min(first + std::ssize(samples), start + kSamplesPerBlock);
    if (from < to) std::copy_n(&block[from - start], to - from, &samples[from - first]);
  }
}

}  // namespace mainimage
