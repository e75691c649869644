#include "runtime/media/audio/audio_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/os/child_process.h"
#include "runtime/media/ffmpeg/media_limits.h"
#include "runtime/media/ffmpeg/probe.h"

namespace mainimage {
namespace {

constexpr std::int64_t kMaxSamples = std::int64_t{limits::kMusicHours} * 3600 * kSampleRate;
constexpr std::int64_t kSamplesAhead = 20 * kSampleRate;
constexpr std::size_t kSamplesAtOnce = 16384;

// Mono goes to both sides at full level, as in Web Audio; ffmpeg's own way is 3 dB quieter.
constexpr const char* kToStereo =
    "aformat=sample_fmts=flt:sample_rates={}:channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC";

}  // namespace

AudioFile::AudioFile(const LiveFile& file)
    : input_(file), decoder_([this](const std::stop_token& stop) {
        try {
          decode(stop);
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          failure_ = std::current_exception();
        }
        changed_.notify_all();
      }) {}

void AudioFile::read(std::int64_t first, std::span<StereoSample> samples, ReadMode mode) {
  const std::int64_t end = first + std::ssize(samples);
  std::unique_lock lock(mutex_);
  want(lock, end, mode);
  const std::int64_t decoded = decoded_;
  const bool loops = isWhole_;
  lock.unlock();

  std::ranges::fill(samples, StereoSample());
  try {
    for (std::int64_t at = std::max<std::int64_t>(first, 0); at < end;) {
      const std::int64_t position = loops ? at % decoded : at;
      const std::int64_t count = std::min(end - at, decoded - position);
      if (count <= 0) break;
      samples_.read(position * std::int64_t{sizeof(StereoSample)},
                    std::as_writable_bytes(samples.subspan(at - first, count)));
      at += count;
    }
  } catch (const Error&) {
    if (mode == ReadMode::Blocking) throw;
    lock.lock();
    failure_ = std::current_exception();
  }
}

double AudioFile::positionAt(double seconds) {
  const std::scoped_lock lock(mutex_);
  seconds = std::max(seconds, 0.0);
  return isWhole_ ? std::fmod(seconds, static_cast<double>(decoded_) / kSampleRate) : seconds;
}

std::int64_t AudioFile::length() {
  if (probeSeconds(input_) * kSampleRate > kMaxSamples) throw tooLong();
  std::unique_lock lock(mutex_);
  want(lock, 2 * kMaxSamples, ReadMode::Blocking);
  return decoded_;
}

std::optional<Diagnostic> AudioFile::check() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return damage_;
}

void AudioFile::decode(const std::stop_token& stop) {
  ChildProcess ffmpeg(input_.command({"ffmpeg"}, {"-map", "0:a:0", "-af", fmt::format(kToStereo, kSampleRate),
                                                  "-f", "f32le", "pipe:1"}),
                      ChildProcess::Pipe::FromItsOutput);
  PipeReader output(ffmpeg.pipe(), stop);
  std::vector<StereoSample> samples(kSamplesAtOnce);
  while (const std::size_t count =
             output.read(std::as_writable_bytes(std::span(samples))) / sizeof(StereoSample)) {
    samples_.append(std::as_bytes(std::span(samples).first(count)));
    std::unique_lock lock(mutex_);
    decoded_ += static_cast<std::int64_t>(count);
    if (decoded_ > kMaxSamples) throw tooLong();
    changed_.notify_all();
    changed_.wait(lock, stop, [&] { return decoded_ < wanted_ + kSamplesAhead; });
  }
  const ChildProcess::Result ending = ffmpeg.wait();
  const std::scoped_lock lock(mutex_);
  if (decoded_ == 0) throw input_.failure(ending.hasErrorOutput ? ending.errorText : "it has no sound");
  if (!ending.succeeded) throw input_.failure(ending.errorText);
  if (ending.hasErrorOutput) damage_ = input_.damage(ending.errorText);
  isWhole_ = true;
}

void AudioFile::want(std::unique_lock<std::mutex>& lock, std::int64_t end, ReadMode mode) {
  if (end > wanted_) {
    wanted_ = end;
    changed_.notify_all();
  }
  if (mode == ReadMode::NonBlocking) return;
  // One sample more tells whether the music has come to its end there.
  const auto isThere = [&] { return isWhole_ || decoded_ > std::max<std::int64_t>(end, 0); };
  changed_.wait(lock, [&] { return failure_ || isThere(); });
  if (!isThere()) std::rethrow_exception(failure_);
}

InputError AudioFile::tooLong() const {
  return input_.failure(fmt::format("it is longer than the limit of {} hours", limits::kMusicHours));
}

}  // namespace mainimage
