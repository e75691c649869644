#pragma once

#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "runtime/export/job.h"
#include "runtime/media/audio/audio_file.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {

/// What is heard during a job: the Sound pass and the music, added up. Sample 0 goes with frame 0.
class Soundtrack {
 public:
  /// Asked between pieces whether to go on.
  using Watcher = std::function<bool()>;

  static constexpr int kBytesPerSample = 4;

  /// Needs the shader's context. The job must outlive this.
  Soundtrack(const std::shared_ptr<const CompiledShader>& shader, const std::vector<FfmpegInput>& music,
             const Job& job);

  /// Both write the sound of those frames as 16-bit stereo; that of consecutive ranges joins exactly.
  /// A WAV file that the watcher stops is not written. They throw Error.
  void writeWav(FrameRange frames, const std::filesystem::path& path, const Watcher& shouldContinue);
  [[nodiscard]] std::shared_ptr<const ScratchFile> writeScratch(FrameRange frames,
                                                                const Watcher& shouldContinue);

  /// A warning for each file that has proved to be damaged.
  [[nodiscard]] Diagnostics warnings();

 private:
  /// Over a stretch, the shader's time runs evenly or stands still. Only a replay has several.
  struct Segment {
    std::int64_t start = 0;
    std::optional<std::int64_t> shaderStart;  // Nothing while paused.
    std::int64_t frame = 0;
  };

  bool write(FrameRange frames, const Watcher& shouldContinue,
             const std::function<void(std::span<const std::byte>)>& append);
  void findSegments();
  void mix(std::int64_t first, std::span<StereoSample> samples, std::int64_t frame);

  const Job& job_;
  std::optional<SoundPass> pass_;
  std::list<AudioFile> music_;
  std::vector<Segment> segments_;
};

}  // namespace mainimage
