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

/// Music that loops for ever, with silence before its start. A thread of its own decodes it once,
/// from the start and as far as it is wanted, into a scratch file. So every sample is exact wherever
/// one begins to listen, and memory stays flat. Any thread may call it.
class AudioFile {
 public:
  explicit AudioFile(const LiveFile& file);

  /// In a hurry, what is not decoded yet is silent, and nothing is thrown. Else it throws as check().
  void read(std::int64_t first, std::span<StereoSample> samples, ReadMode mode);

  /// Where in the music that time lies, once the time has been read.
  [[nodiscard]] double positionAt(double seconds);

  /// In samples. Waits until all is decoded, and throws as check().
  [[nodiscard]] std::int64_t length();

  /// Throws Error if the file has proved unplayable. Returns a warning if it plays, but only in part.
  std::optional<Diagnostic> check();

 private:
  void decode(const std::stop_token& stop);
  void want(std::unique_lock<std::mutex>& lock, std::int64_t end, ReadMode mode);
  [[nodiscard]] InputError tooLong() const;

  FfmpegInput input_;
  ScratchFile samples_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::int64_t wanted_ = 0;
  std::int64_t decoded_ = 0;
  bool isWhole_ = false;
  std::exception_ptr failure_;
  std::optional<Diagnostic> damage_;
  std::jthread decoder_;
};

}  // namespace mainimage
