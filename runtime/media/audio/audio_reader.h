#pragma once

#include "runtime/media/audio/audio_file.h"

namespace mainimage {

/// Reads audio for offline work, and always waits for it. It gives the samples of an AudioFile, but skips
/// the file's beginning for as long as no read needs it. One thread may use it.
class AudioReader {
 public:
  /// `startSeconds` is about where the first read will be.
  AudioReader(FfmpegInput input, double startSeconds);

  /// These work and throw as AudioFile's do.
  void read(std::int64_t first, std::span<StereoSample> samples);
  [[nodiscard]] double positionAt(double seconds);
  [[nodiscard]] std::int64_t length();
  std::optional<Diagnostic> check();

 private:
  /// If a part of the file fails, the whole of it is decoded, which gives either the samples or the error.
  template <typename Use>
  auto retryingWhole(const Use& use);
  void decodeFrom(int seconds);

  FfmpegInput input_;
  std::int64_t skipped_ = 0;  // This many samples come before `file_`.
  std::optional<AudioFile> file_;
};

}  // namespace mainimage
