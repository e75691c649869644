#pragma once

#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "runtime/live/music_file.h"
#include "runtime/sound/sound_pass.h"
#include "tools/export/job.h"

namespace mainimage {

/// What is heard during a job: the Sound pass and the music, added up. Sample 0 goes with frame 0.
class Soundtrack {
 public:
  /// Asked between pieces whether to go on.
  using Watcher = std::function<bool()>;

  static constexpr int kBytesPerSample = 4;

  /// Needs the shader's context. The job must outlive this.
  Soundtrack(const std::shared_ptr<const CompiledShader>& shader, const std::vector<LiveFile>& music,
             const Job& job);

  /// Both write the sound of those frames as 16-bit stereo; that of consecutive ranges joins exactly.
  /// A WAV file that the watcher stops is not written. They throw Error.
  void writeWav(FrameRange frames, const std::filesystem::path& path, const Watcher& goesOn);
  [[nodiscard]] std::shared_ptr<const ScratchFile> writeScratch(FrameRange frames, const Watcher& goesOn);

  /// A warning for each file that has proved to be damaged.
  [[nodiscard]] Diagnostics warnings();

 private:
  /// Over a stretch, the shader's time runs evenly or stands still. Only a replay has several.
  struct Stretch {
    std::int64_t start = 0;
    std::optional<std::int64_t> shaderStart;  // Nothing while paused.
    std::int64_t frame = 0;
  };

  bool write(FrameRange frames, const Watcher& goesOn,
             const std::function<void(std::span<const std::byte>)>& append);
  void findStretches();
  void mix(std::int64_t first, std::span<Stereo> samples, std::int64_t frame);

  const Job& job_;
  std::optional<SoundPass> pass_;
  std::list<MusicFile> music_;
  std::vector<Stretch> stretches_;
};

}  // namespace mainimage
