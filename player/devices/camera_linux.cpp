#include <fmt/format.h>

#include <filesystem>

#include "compat/base/diagnostic.h"
#include "player/devices/capture.h"
#include "runtime/media/live_input.h"

namespace mainimage {

CameraInput findCamera(const std::string& choice) {
  const std::string device =
      choice.starts_with(kCameraPrefix) ? "/dev/video" + choice.substr(kCameraPrefix.size()) : choice;
  if (std::error_code ignored; !std::filesystem::exists(device, ignored)) {
    throw InputError(
        "no-camera",
        fmt::format(
            "There is no camera at {}. Plug one in, or pass another camera or a video file with --webcam.",
            device));
  }
  return {.name = device, .format = "v4l2", .codecOption = "-input_format", .input = device};
}

}  // namespace mainimage
