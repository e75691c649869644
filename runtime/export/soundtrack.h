#pragma once

#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "compat/os/temporary_file.h"
#include "runtime/export/job.h"
#include "runtime/media/audio/audio_file.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {

/// The sound of a job: the Sound pass mixed with the audio files. Sample 0 belongs to frame 0.
class Soundtrack {
 public:
  static constexpr int kBytesPerSample = 4;

  /// Needs the shader's context. The job must outlive this.
  Soundtrack(const std::shared_ptr<const CompiledShader>& shader, const std::vector<FfmpegInput>& files,
             const Job& job);

  /// Renders the sound of those frames as 16-bit stereo. Consecutive ranges join exactly. Throws Error.
  [[nodiscard]] std::shared_ptr<const ScratchFile> render(FrameRange frames);

  /// Returns a warning for each file that has proved to be damaged.
  [[nodiscard]] Diagnostics warnings();

 private:
  /// Within a segment, the shader's time runs evenly or stands still. Only a replay has several.
  struct Segment {
    std::int64_t start = 0;
    std::optional<std::int64_t> shaderStart;  // This is empty during a pause.
    std::int64_t frame = 0;
  };

  void findSegments();
  void mix(std::int64_t first, std::span<StereoSample> samples, std::int64_t frame);

  const Job& job_;
  std::optional<SoundPass> pass_;
  std::list<AudioFile> files_;
  std::vector<Segment> segments_;
};

}  // namespace mainimage
