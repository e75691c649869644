#include "runtime/media/audio/audio_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/os/child_process.h"

namespace mainimage {
namespace {

constexpr std::int64_t kMaxSamples = std::int64_t{kMaxAudioHours} * 3600 * kSampleRate;
constexpr std::int64_t kSamplesAhead = 20 * kSampleRate;
constexpr std::size_t kSamplesPerRead = 16384;

// Mono is copied to both channels at full level, as in Web Audio. The default of ffmpeg is 3 dB quieter.
constexpr const char* kToStereo =
    "aformat=sample_fmts=flt:sample_rates={}:channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC";

/// Says whether a seek lands on the exact sample, and the decoder soon forgets what came before. AAC and AC-3
/// draw noise from a generator that runs through the whole file, and other containers round their times.
bool seeksExactly(const AudioInfo& audio) {
  if (audio.codec.starts_with("pcm_"))
    return audio.container == "wav" || audio.container == "w64" || audio.container == "aiff";
  return audio.container == audio.codec && (audio.codec == "flac" || audio.codec == "mp3");
}

}  // namespace

AudioFile::AudioFile(FfmpegInput input, int skippedSeconds)
    : input_(std::move(input)),
      skippedSeconds_(skippedSeconds),
      decoder_([this](const std::stop_token& stop) {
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

bool AudioFile::endsBefore(std::int64_t sample) {
  const std::scoped_lock lock(mutex_);
  return isComplete_ && decoded_ <= sample;
}

std::int64_t AudioFile::length() {
  if (input_.probeAudio().seconds * kSampleRate > kMaxSamples) throw tooLong();
  std::unique_lock lock(mutex_);
  request(lock, 2 * kMaxSamples, ReadMode::Blocking);
  return decoded_;
}

std::optional<Diagnostic> AudioFile::check() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return damage_;
}

// The samples are dropped before the resampler, which is in the same phase at every whole second.
FfmpegInput::Arguments AudioFile::decoderCommand() const {
  constexpr int kDecoderWarmUpSeconds = 5;  // An MP3 frame may borrow bits from 511 bytes before it.
  FfmpegInput::Arguments before = {"ffmpeg"};
  std::string filters = fmt::format(kToStereo, kSampleRate);
  if (skippedSeconds_ > 0) {
    const AudioInfo audio = input_.probeAudio();
    if (audio.seconds < skippedSeconds_) throw input_.failure("It ends too soon.");
    // New filters, after a change of the sample rate, would skip as much again. This makes that a failure.
    before.insert(before.end(), {"-reinit_filter", "0"});
    if (seeksExactly(audio) && skippedSeconds_ > kDecoderWarmUpSeconds) {
      before.insert(before.end(),
                    {"-noaccurate_seek", "-ss", std::to_string(skippedSeconds_ - kDecoderWarmUpSeconds)});
      filters = fmt::format("atrim=start={},{}", kDecoderWarmUpSeconds, filters);
    } else {
      filters = fmt::format("asettb=1/sr,asetpts=N,atrim=start={},{}", skippedSeconds_, filters);
    }
  }
  return input_.command(before, {"-map", "0:a:0", "-af", filters, "-f", "f32le", "pipe:1"});
}

void AudioFile::decode(const std::stop_token& stop) {
  ChildProcess ffmpeg(decoderCommand(), ChildProcess::Pipe::Stdout);
  PipeReader output(ffmpeg.pipe(), stop);
  std::vector<StereoSample> samples(kSamplesPerRead);
  while (const std::size_t count =
             output.read(std::as_writable_bytes(std::span(samples))) / sizeof(StereoSample)) {
    samples_.append(std::as_bytes(std::span(samples).first(count)));
    std::unique_lock lock(mutex_);
    decoded_ += static_cast<std::int64_t>(count);
    if (sampleAt(skippedSeconds_) + decoded_ > kMaxSamples) throw tooLong();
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
