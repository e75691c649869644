#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>
#include <thread>

#include "compat/os/temporary_file.h"
#include "runtime/media/audio/samples.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"

namespace mainimage {

constexpr int kMaxAudioHours = 3;

/// Audio that loops endlessly, with silence before its start. Its own thread decodes it once, from the start
/// and only as far as needed, into a temporary file. So samples are exact after any seek, and memory use
/// stays constant. It is thread-safe.
class AudioFile {
 public:
  /// With `skippedSeconds`, this is the rest of the file. Only its first few samples, for which the resampler
  /// has no history, differ from those of the whole. It may fail where the whole would play.
  explicit AudioFile(FfmpegInput input, int skippedSeconds = 0);

  /// A non-blocking read gives silence for what is not decoded yet, and never throws. A blocking one throws
  /// like check().
  void read(std::int64_t first, std::span<StereoSample> samples, ReadMode mode);

  /// Returns the position within the file at that time, which must have been read already.
  [[nodiscard]] double positionAt(double seconds);

  /// Returns whether the audio has no sample of that number, up to which it must have been read already.
  [[nodiscard]] bool endsBefore(std::int64_t sample);

  /// Returns the length in samples. It waits until everything is decoded, and throws like check().
  [[nodiscard]] std::int64_t length();

  /// Throws Error if the file turned out to be unplayable. Returns a warning if only part of it plays.
  std::optional<Diagnostic> check();

 private:
  [[nodiscard]] FfmpegInput::Arguments decoderCommand() const;
  void decode(const std::stop_token& stop);
  void request(std::unique_lock<std::mutex>& lock, std::int64_t end, ReadMode mode);
  [[nodiscard]] InputError tooLong() const;

  FfmpegInput input_;
  int skippedSeconds_;
  ScratchFile samples_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::int64_t requested_ = 0;
  std::int64_t decoded_ = 0;
  bool isComplete_ = false;
  std::exception_ptr failure_;
  std::optional<Diagnostic> damage_;
  std::jthread decoder_;
};

}  // namespace mainimage
