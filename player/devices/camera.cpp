#include <fmt/format.h>

#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "player/devices/capture.h"
#include "runtime/media/live_input.h"
#include "runtime/media/video/frame_stream.h"

namespace mainimage {
namespace {

void readCamera(const std::string& choice, const std::stop_token& stop,
                const DeviceReader<LiveFrame>::Publish& publish) {
  const CameraInput camera = findCamera(choice);
  // Over USB 2, most cameras only reach their full frame rate at this size with MJPEG, but not all offer it.
  // DirectShow refuses a size that the camera lacks.
  const std::vector<std::vector<std::string>> modes = {
      {"-video_size", "1280x720", camera.codecOption, "mjpeg"}, {"-video_size", "1280x720"}, {}};
  std::string errorText;
  bool hasFrames = false;
  for (const std::vector<std::string>& mode : modes) {
    std::vector<std::string> command = {"ffmpeg", "-v", "error", "-f", camera.format};
    command.insert(command.end(), mode.begin(), mode.end());
    command.insert(command.end(), {"-i", camera.input});
    for (const std::string& argument : FrameStream::outputArguments("null")) command.push_back(argument);

    FrameStream stream(command, stop);
    for (; const std::optional<LiveFrame> frame = stream.next(); hasFrames = true) publish({frame->image});
    errorText = stream.finish().errorText;
    if (hasFrames) break;
  }
  throw InputError("no-camera", fmt::format("The camera {} delivers no frames. ffmpeg says: {}", camera.name,
                                            splitLines(errorText).back()));
}

}  // namespace

std::unique_ptr<DeviceReader<LiveFrame>> openCamera(const std::string& choice) {
  return std::make_unique<DeviceReader<LiveFrame>>(
      std::bind_front(readCamera, choice.empty() ? fmt::format("{}0", kCameraPrefix) : choice));
}

}  // namespace mainimage
