#pragma once

#include <memory>
#include <optional>

#include "compat/os/child_process.h"
#include "runtime/media/image/image.h"

namespace mainimage {

struct VideoFrame {
  double seconds = 0;
  std::shared_ptr<const Image> picture;  // RGBA, with the bottom row first.
};

/// One run of ffmpeg, which hands over every frame of a video with that frame's own time. It works
/// ahead only as far as its pipe holds.
class FrameStream {
 public:
  /// The words that follow an input in a command for this class. `scaling` has the scale filter's options.
  [[nodiscard]] static std::vector<std::string> outputWords(const std::string& scaling);

  FrameStream(const std::vector<std::string>& command, const std::stop_token& stop);

  /// Nothing at the end. Then finish() tells how it went.
  [[nodiscard]] std::optional<VideoFrame> next();
  ChildProcess::Result finish() { return ffmpeg_.wait(); }

 private:
  ChildProcess ffmpeg_;
  PipeReader pictures_;
  PipeReader times_;
};

}  // namespace mainimage
