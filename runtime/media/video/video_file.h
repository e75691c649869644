#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/media/ffmpeg/ffmpeg_input.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// An endlessly looping video. Its own thread decodes a few frames ahead of the last requested time.
class VideoFile {
 public:
  /// Starts decoding at `seconds`.
  VideoFile(FfmpegInput file, double seconds);

  /// Returns the last frame that starts by `seconds`, regardless of earlier requests. A non-blocking call
  /// returns the nearest frame that is ready, or nothing before the first. Throws Error once decoding has
  /// failed.
  [[nodiscard]] std::optional<LiveFrame> frameAt(double seconds, ReadMode mode);

  /// Returns whether the last frameAt() returned the exact frame.
  [[nodiscard]] bool isInSync() const { return isInSync_; }

 private:
  void decode(const FfmpegInput& file, const std::stop_token& stop);
  void dropPassedFrames();
  [[nodiscard]] bool holdsWantedFrame() const;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  double wanted_;
  double length_ = 0;
  std::deque<LiveFrame> frames_;  // The frames are consecutive, also across loops.
  std::exception_ptr failure_;
  std::shared_ptr<const Image> shown_;
  bool isInSync_ = false;
  std::jthread decoder_;
};

}  // namespace mainimage
