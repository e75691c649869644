#include "runtime/media/video/video_file.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "runtime/media/video/video_loop.h"

namespace mainimage {
namespace {

constexpr std::size_t kFramesAhead = 4;
// WebM stores timestamps in milliseconds, so a frame that is due at 2/30 s is stamped 0.067.
constexpr double kTimeTolerance = 0.001;
// For a shorter skip than this, decoding the frames in between is faster than restarting ffmpeg.
constexpr double kMinSeekSeconds = 1.5;

double timeToFind(double seconds) {
  return std::max(seconds, 0.0) + kTimeTolerance;
}

}  // namespace

VideoFile::VideoFile(FfmpegInput file, double seconds)
    : wanted_(timeToFind(seconds)), decoder_([this, file = std::move(file)](const std::stop_token& stop) {
        try {
          decode(file, stop);
        } catch (...) {
          const std::scoped_lock lock(mutex_);
          failure_ = std::current_exception();
          changed_.notify_all();
        }
      }) {}

std::optional<LiveFrame> VideoFile::frameAt(double seconds, ReadMode mode) {
  std::unique_lock lock(mutex_);
  wanted_ = timeToFind(seconds);
  dropPassedFrames();
  changed_.notify_all();
  if (mode == ReadMode::Blocking) changed_.wait(lock, [&] { return failure_ || holdsWantedFrame(); });
  isInSync_ = holdsWantedFrame();
  // If the requested frame was decoded before the failure, it is still returned.
  if (failure_ && !isInSync_) std::rethrow_exception(failure_);
  if (!frames_.empty()) shown_ = frames_.front().image;
  if (!shown_) return std::nullopt;
  return LiveFrame{shown_, std::max(std::fmod(wanted_, length_) - kTimeTolerance, 0.0)};
}

void VideoFile::decode(const FfmpegInput& file, const std::stop_token& stop) {
  VideoLoop loop(file, stop);
  std::unique_lock lock(mutex_);
  length_ = loop.length();
  double seekThreshold = kMinSeekSeconds;
  const auto mustSeek = [&] {
    return frames_.empty() || wanted_ < frames_.front().seconds ||
           wanted_ > frames_.back().seconds + seekThreshold;
  };
  while (changed_.wait(lock, stop, [&] { return mustSeek() || frames_.size() < kFramesAhead; }) &&
         !stop.stop_requested()) {
    const std::optional<double> target = mustSeek() ? std::optional(wanted_) : std::nullopt;
    if (target) frames_.clear();
    lock.unlock();
    std::vector<LiveFrame> decoded;
    if (target) {
      const auto start = std::chrono::steady_clock::now();
      decoded = loop.jumpTo(*target);
      // The threshold grows with the cost of a seek, or a slow machine would do nothing but seek.
      const std::chrono::duration<double> cost = std::chrono::steady_clock::now() - start;
      seekThreshold = std::max(kMinSeekSeconds, 3 * cost.count());
    } else {
      decoded = {loop.next()};
    }
    lock.lock();
    frames_.insert(frames_.end(), decoded.begin(), decoded.end());
    dropPassedFrames();
    changed_.notify_all();
  }
}

void VideoFile::dropPassedFrames() {
  while (frames_.size() > 1 && frames_[1].seconds <= wanted_) frames_.pop_front();
}

bool VideoFile::holdsWantedFrame() const {
  return frames_.size() > 1 && frames_[0].seconds <= wanted_;
}

}  // namespace mainimage
