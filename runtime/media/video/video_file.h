#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/media/ffmpeg/frame_stream.h"
#include "runtime/media/live_file.h"

namespace mainimage {

/// A video that loops for ever, decoded by a thread of its own a few frames ahead of the time that
/// was last asked for.
class VideoFile {
 public:
  /// Starts to decode at `seconds`.
  VideoFile(LiveFile file, double seconds);

  /// The last frame that starts by `seconds`, whatever was asked for before. In a hurry it is the
  /// nearest at hand, and nothing before the first. Throws Error once decoding has failed.
  [[nodiscard]] std::optional<LiveFrame> frameAt(double seconds, ReadMode mode);

  /// Whether the last answer was the right frame.
  [[nodiscard]] bool isInStep() const { return isInStep_; }

 private:
  void decode(const LiveFile& file, const std::stop_token& stop);
  void dropPassedFrames();
  [[nodiscard]] bool holdsWantedFrame() const;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  double wanted_;
  double length_ = 0;
  std::deque<VideoFrame> frames_;  // Consecutive, with times that run on through the loops.
  std::exception_ptr failure_;
  std::shared_ptr<const Image> shown_;
  bool isInStep_ = false;
  std::jthread decoder_;
};

}  // namespace mainimage
