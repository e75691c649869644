#include <fmt/format.h>

#include <filesystem>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "player/devices/capture.h"
#include "runtime/media/video/frame_stream.h"

namespace mainimage {
namespace {

void readCamera(const std::string& device, const std::stop_token& stop,
                const DeviceReader<LiveFrame>::Publish& publish) {
  std::string errorText;
  bool hasFrames = false;
  // Over USB 2, most cameras only reach their full frame rate at this size with MJPEG, but not all offer it.
  for (const bool asksForMjpeg : {true, false}) {
    std::vector<std::string> command = {"ffmpeg", "-v", "error", "-f", "v4l2", "-video_size", "1280x720"};
    if (asksForMjpeg) command.insert(command.end(), {"-input_format", "mjpeg"});
    command.insert(command.end(), {"-i", device});
    for (const std::string& argument : FrameStream::outputArguments("null")) command.push_back(argument);

    FrameStream stream(command, stop);
    for (; const std::optional<LiveFrame> frame = stream.next(); hasFrames = true) publish({frame->image});
    errorText = stream.finish().errorText;
    if (hasFrames) break;
  }
  throw InputError("no-camera", fmt::format("The camera {} delivers no frames. ffmpeg says: {}", device,
                                            splitLines(errorText).back()));
}

}  // namespace

std::unique_ptr<DeviceReader<LiveFrame>> openCamera(std::string device) {
  if (device.empty()) device = "/dev/video0";
  if (std::error_code ignored; !std::filesystem::exists(device, ignored)) {
    throw InputError(
        "no-camera",
        fmt::format(
            "There is no camera at {}. Plug one in, or pass another camera or a video file with --webcam.",
            device));
  }
  return std::make_unique<DeviceReader<LiveFrame>>(std::bind_front(readCamera, device));
}

}  // namespace mainimage
