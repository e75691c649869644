#pragma once

#include <memory>
#include <vector>

#include "compat/os/temporary_file.h"
#include "runtime/export/job.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// The Sound pass mixed with the audio files, as 16-bit stereo.
struct Soundtrack {
  static constexpr int kBytesPerSample = 4;

  std::shared_ptr<const ScratchFile> file = std::make_shared<const ScratchFile>();
  Diagnostics warnings;  // These name the files that proved to be damaged.
};

/// Renders the audio for `frames`. Consecutive ranges join without gaps. Needs the shader's GL context.
/// Throws Error.
[[nodiscard]] Soundtrack renderSoundtrack(const std::shared_ptr<const CompiledShader>& shader,
                                          const std::vector<FfmpegInput>& inputs, const Job& job,
                                          Range frames);

}  // namespace mainimage
