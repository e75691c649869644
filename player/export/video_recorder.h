#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "player/devices/mixer.h"
#include "runtime/export/frame_packer.h"
#include "runtime/export/sinks.h"

namespace mainimage {

/// Records the player's image in real time, at a fixed size and frame rate. Frames are repeated while the
/// image stays the same, or while the encoder lags. Use it on the window's thread; it encodes on another.
class VideoRecorder {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  /// If there is a `sound`, it must outlive the recorder. Throws Error.
  VideoRecorder(const std::filesystem::path& path, Size size, const gl::Device& device, Mixer* sound);
  /// Waits until the file is complete.
  ~VideoRecorder() { closeQueue(); }

  /// Call this at least once for each frame of the video. `hasChanged` refers to the last call.
  void update(const gl::Texture& image, bool hasChanged);
  /// Ends the video with `image`. The encoder wakes the event loop when it is done.
  void stop(const gl::Texture& image);
  /// Returns whether the file is complete. Throws Error if the encoder has failed.
  [[nodiscard]] bool isFinished();

  [[nodiscard]] bool isRecording() const { return !isStopped_; }
  [[nodiscard]] double seconds() const {
    return static_cast<double>(frameCount_) / job_.input.framesPerSecond;
  }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  using Pixels = std::shared_ptr<const std::vector<std::uint8_t>>;

  struct HeldFrame {
    Pixels pixels;
    std::int64_t count = 0;
  };

  [[nodiscard]] Pixels capture(const gl::Texture& image);
  void addFramesUpTo(std::int64_t count, Pixels pixels);
  void closeQueue();
  void addSoundUpTo(std::int64_t sample);
  void encode();

  std::filesystem::path path_;
  Job job_;
  Mixer* mixer_;
  std::shared_ptr<const ScratchFile> sound_;
  std::unique_ptr<FrameSink> sink_;
  FramePacker packer_;
  gl::Canvas canvas_;
  gl::Texture fitted_;
  gl::Object<gl::Kind::Framebuffer> framebuffer_;
  TimePoint start_ = std::chrono::steady_clock::now();
  Pixels latest_;
  bool isLatestStale_ = true;
  std::int64_t frameCount_ = 0;
  std::int64_t sampleCount_ = 0;

  std::mutex mutex_;  // This guards the queue, and changes of isStopped_.
  std::condition_variable hasWork_;
  std::deque<HeldFrame> queue_;
  bool isStopped_ = false;
  std::promise<void> done_;
  std::future<void> result_ = done_.get_future();
  std::jthread encoder_;
};

}  // namespace mainimage
