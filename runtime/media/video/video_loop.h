#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/media/ffmpeg/frame_stream.h"
#include "runtime/media/ffmpeg/probe.h"

namespace mainimage {

/// The frames of a video that is played over and over, with times that run on from lap to lap.
/// Calls wait for ffmpeg, and throw InputError for a file that cannot be played.
class VideoLoop {
 public:
  VideoLoop(const LiveFile& file, std::stop_token stop);

  /// Of one lap, in seconds.
  [[nodiscard]] double length() const { return facts_.seconds; }

  /// Returns the frame that shows at that time and the one after it. Call it before next().
  [[nodiscard]] std::vector<VideoFrame> jumpTo(double seconds);
  [[nodiscard]] VideoFrame next();

 private:
  [[nodiscard]] std::unique_ptr<FrameStream> open(double position) const;
  void startLap(std::int64_t lap);
  [[nodiscard]] std::optional<VideoFrame> nextOfLap();
  void checkEnding();
  void keep(const VideoFrame& frame);
  [[nodiscard]] double startOf(std::int64_t lap) const { return static_cast<double>(lap) * length(); }

  std::stop_token stop_;
  FfmpegInput input_;
  VideoInfo facts_;
  std::int64_t lap_ = 0;
  std::optional<double> position_;  // Of the last frame within its lap; nothing before a lap's first.
  std::unique_ptr<FrameStream> stream_;
  std::unique_ptr<FrameStream> nextLap_;  // Started early, so that the seam does not show.

  // A short clip is decoded once and then played from memory.
  enum class Keeping { No, FromStart, Whole };
  Keeping keeping_ = Keeping::No;
  std::vector<VideoFrame> kept_;
  std::size_t nextKept_ = 0;
};

}  // namespace mainimage
