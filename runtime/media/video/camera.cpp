#include "runtime/media/video/camera.h"

#include <fmt/format.h>

#include <filesystem>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "runtime/media/ffmpeg/frame_stream.h"

namespace mainimage {

Camera::Camera(std::string device) {
  if (device.empty()) device = "/dev/video0";
  if (std::error_code ignored; !std::filesystem::exists(device, ignored)) {
    throw InputError(
        "no-camera",
        fmt::format("there is no camera {}; plug one in, or name another or a video with --webcam", device));
  }
  watcher_ = std::jthread([this, device](const std::stop_token& stop) {
    try {
      watch(device, stop);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  });
}

std::shared_ptr<const Image> Camera::newest() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return newest_;
}

void Camera::watch(const std::string& device, const std::stop_token& stop) {
  std::string errorText;
  // Over USB 2, most cameras reach their full rate at this size only in MJPEG. Some do not offer it.
  for (const bool asksForMjpeg : {true, false}) {
    std::vector<std::string> words = {"ffmpeg", "-v", "error", "-f", "v4l2", "-video_size", "1280x720"};
    if (asksForMjpeg) words.insert(words.end(), {"-input_format", "mjpeg"});
    words.insert(words.end(), {"-i", device});
    for (const std::string& word : FrameStream::outputWords("iw:ih")) words.push_back(word);

    FrameStream stream(words, stop);
    while (const std::optional<VideoFrame> frame = stream.next()) {
      const std::scoped_lock lock(mutex_);
      newest_ = frame->picture;
    }
    errorText = stream.finish().errorText;
    if (newest_) break;
  }
  throw InputError("no-camera",
                   fmt::format("the camera {} gives no picture: {}", device, splitLines(errorText).back()));
}

}  // namespace mainimage
