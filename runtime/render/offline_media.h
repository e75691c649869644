#pragma once

#include <functional>
#include <map>

#include "runtime/media/audio/analyser.h"
#include "runtime/media/audio/audio_reader.h"
#include "runtime/media/video/video_file.h"
#include "runtime/render/compiled_shader.h"
#include "runtime/render/test_signals.h"

namespace mainimage {

/// Supplies the live inputs for offline rendering. Each frame gets the video frame and the audio of exactly
/// its own time, regardless of which frames came before. It opens no devices: audio without a file is silent,
/// and video without a file is unbound.
class OfflineMedia {
 public:
  /// A clock returns the iTime of any frame from 0 on.
  using Clock = std::function<double(std::int64_t frame)>;

  OfflineMedia(const CompiledShader& shader, Clock clock);

  /// Frames must not go backwards. `onlyFeedback` skips the sources that no feedback pass reads. This waits
  /// for the decoders, and throws InputError for a damaged file.
  [[nodiscard]] LiveInputs inputsOf(std::int64_t frame, bool onlyFeedback = false);

  /// Restarts the frame-to-frame smoothing of the spectra from silence.
  void resetSmoothing();

 private:
  struct Audio {
    std::optional<AudioReader> file;
    Analyser analyser;
    std::int64_t nextFrame = 0;
  };
  struct Video {
    FfmpegInput file;
    std::optional<VideoFile> decoder;  // This is created when a frame first needs the video.
  };

  LiveFrame audioOf(Audio& audio, std::int64_t frame) const;

  Clock clock_;
  std::set<LiveSource> feedbackSources_;
  std::map<LiveSource, Audio> audio_;
  std::map<LiveSource, Video> videos_;
  std::map<LiveSource, SignalId> signals_;
};

}  // namespace mainimage
