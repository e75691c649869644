#pragma once

#include <functional>
#include <map>

#include "runtime/media/audio/analyser.h"
#include "runtime/media/audio/audio_file.h"
#include "runtime/media/video/video_file.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// The live inputs of frames that are drawn at leisure. Each frame gets the video frame and the audio
/// of its own time, whichever frames were asked for before it. It opens no device: audio that has no
/// file is silent, and video that has none is unbound.
class OfflineMedia {
 public:
  /// Gives the iTime of any frame from 0 on.
  using Clock = std::function<double(std::int64_t frame)>;

  OfflineMedia(const CompiledShader& shader, Clock clock);

  /// Frames must not go backwards. Waits for the decoders, and throws InputError for a damaged file.
  [[nodiscard]] LiveInputs inputsOf(std::int64_t frame, bool onlyForState = false);

  /// Spectra are smoothed from frame to frame. This starts them from silence.
  void resetSmoothing();

 private:
  struct Audio {
    std::optional<AudioFile> file;
    Analyser analyser;
    std::int64_t nextFrame = 0;
  };
  struct Video {
    LiveFile file;
    std::optional<VideoFile> decoder;  // Started by the first frame that needs it, at that frame's time.
  };

  LiveFrame audioOf(Audio& audio, std::int64_t frame) const;

  Clock clock_;
  std::set<LiveSource> forState_;
  std::map<LiveSource, Audio> audios_;
  std::map<LiveSource, Video> videos_;
};

}  // namespace mainimage
