#pragma once

#include <memory>
#include <optional>

#include "compat/os/child_process.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// One ffmpeg process, which delivers every frame of a video as RGBA with the bottom row first, together with
/// its timestamp. It only decodes as far ahead as its pipe holds.
class FrameStream {
 public:
  /// Returns the arguments that must follow the input in `command`. Each frame passes through `filters`.
  [[nodiscard]] static std::vector<std::string> outputArguments(const std::string& filters);

  FrameStream(const std::vector<std::string>& command, const std::stop_token& stop);

  /// Returns nothing at the end of the stream. Call finish() then to learn whether it succeeded.
  [[nodiscard]] std::optional<LiveFrame> next();
  ChildProcess::Result finish() { return ffmpeg_.wait(); }

 private:
  ChildProcess ffmpeg_;
  PipeReader images_;
  PipeReader times_;
};

}  // namespace mainimage
