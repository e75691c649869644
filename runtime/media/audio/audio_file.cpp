#include "runtime/media/audio/audio_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/os/child_process.h"

namespace mainimage {
namespace {

constexpr int kMaxAudioHours = 3;
constexpr std::int64_t kMaxSamples = std::int64_t{kMaxAudioHours} * 3600 * kSampleRate;
constexpr std::int64_t kSamplesAhead = 20 * kSampleRate;
constexpr std::size_t kSamplesPerRead = 16384;

// Mono is copied to both channels at full level, as in Web Audio. The default of ffmpeg is 3 dB quieter.
constexpr const char* kToStereo =
    "aformat=sample_fmts=flt:sample_rates={}:channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC";

}  // namespace

AudioFile::AudioFile(FfmpegInput input)
    : input_(std::move(input)), decoder_([this](const std::stop_token& stop) {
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
  request(lock, end, mode);
  const std::int64_t decoded = decoded_;
  const bool loops = isComplete_;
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
  return isComplete_ ? std::fmod(seconds, static_cast<double>(decoded_) / kSampleRate) : seconds;
}

std::int64_t AudioFile::length() {
  if (input_.probeSeconds() * kSampleRate > kMaxSamples) throw tooLong();
  std::unique_lock lock(mutex_);
  request(lock, 2 * kMaxSamples, ReadMode::Blocking);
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
                      ChildProcess::Pipe::Stdout);
  PipeReader output(ffmpeg.pipe(), stop);
  std::vector<StereoSample> samples(kSamplesPerRead);
  while (const std::size_t count =
             output.read(std::as_writable_bytes(std::span(samples))) / sizeof(StereoSample)) {
    samples_.append(std::as_bytes(std::span(samples).first(count)));
    std::unique_lock lock(mutex_);
    decoded_ += static_cast<std::int64_t>(count);
    if (decoded_ > kMaxSamples) throw tooLong();
    changed_.notify_all();
    changed_.wait(lock, stop, [&] { return decoded_ < requested_ + kSamplesAhead; });
  }
  const ChildProcess::Result result = ffmpeg.wait();
  const std::scoped_lock lock(mutex_);
  if (decoded_ == 0 && !result.hasErrorOutput) throw input_.failure("It has no audio.");
  if (decoded_ == 0 || !result.succeeded) throw input_.failure(input_.explain(result.errorText));
  if (result.hasErrorOutput) {
    damage_ = {Severity::Warning, "damaged-media",
               fmt::format("{} is damaged, so only part of it plays. {}", input_.name,
                           input_.explain(result.errorText))};
  }
  isComplete_ = true;
}

void AudioFile::request(std::unique_lock<std::mutex>& lock, std::int64_t end, ReadMode mode) {
  if (end > requested_) {
    requested_ = end;
    changed_.notify_all();
  }
  if (mode == ReadMode::NonBlocking) return;
  // Waiting for one extra sample reveals whether the file ends exactly there.
  const auto isReady = [&] { return isComplete_ || decoded_ > std::max<std::int64_t>(end, 0); };
  changed_.wait(lock, [&] { return failure_ || isReady(); });
  if (!isReady()) std::rethrow_exception(failure_);
}

InputError AudioFile::tooLong() const {
  return input_.failure(fmt::format("It is longer than the limit of {} hours.", kMaxAudioHours));
}

}  // namespace mainimage
