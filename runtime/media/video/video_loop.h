#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/media/video/frame_stream.h"

namespace mainimage {

/// Reads the frames of an endlessly looping video, with timestamps that keep increasing from loop to loop.
/// Calls wait for ffmpeg, and throw InputError if the file cannot be played.
class VideoLoop {
 public:
  VideoLoop(FfmpegInput input, std::stop_token stop);

  /// Returns the duration of one loop in seconds.
  [[nodiscard]] double length() const { return info_.seconds; }

  /// Returns the frame that is shown at that time, and the one after it. Call this before the first next().
  [[nodiscard]] std::vector<LiveFrame> jumpTo(double seconds);
  [[nodiscard]] LiveFrame next();

 private:
  [[nodiscard]] std::unique_ptr<FrameStream> open(double position) const;
  void startLoop(std::int64_t loop);
  [[nodiscard]] std::optional<LiveFrame> nextInLoop();
  void checkExit();
  void cache(const LiveFrame& frame);
  [[nodiscard]] double startOf(std::int64_t loop) const { return static_cast<double>(loop) * length(); }

  std::stop_token stop_;
  FfmpegInput input_;
  VideoInfo info_;
  std::int64_t loop_ = 0;
  std::optional<double> position_;  // This is the last frame's time within its loop, if any.
  std::unique_ptr<FrameStream> stream_;
  std::unique_ptr<FrameStream> nextLoop_;  // This is opened early to avoid a stall when the video loops.

  // A short clip is decoded once and then played from memory.
  enum class Caching { Off, FromStart, Complete };
  Caching caching_ = Caching::Off;
  std::vector<LiveFrame> cached_;
  std::size_t nextCached_ = 0;
};

}  // namespace mainimage
