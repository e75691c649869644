#include "tools/cli/options/live_options.h"

#include "compat/os/input_protection.h"
#include "tools/cli/options/option_values.h"

namespace mainimage {
namespace {

constexpr const char* kLiveGroup = "Sound and video";

}  // namespace

void addLiveChoices(CLI::App& command, LiveOverrides& choices) {
  command
      .add_option(
          "--audio", choices.audio,
          "An audio file for every audio channel. In a window, mic or system listens to the microphone or to "
          "the system's output")
      ->type_name("FILE")
      ->each(protectInput)
      ->group(kLiveGroup);
  command
      .add_option("--webcam", choices.webcam,
                  "A video in place of the webcam. In a window, camera:N chooses a camera")
      ->type_name("FILE")
      ->each(protectInput)
      ->group(kLiveGroup);
}

void addLiveOptions(CLI::App& command, LiveOptions& options) {
  addLiveChoices(command, options.choices);
  const auto allow = [&options](const std::vector<std::string>& devices) {
    for (const std::string& device : devices)
      options.allowed.insert(device == "mic" ? ChannelKind::Microphone : ChannelKind::Webcam);
  };
  command.add_option_function<std::vector<std::string>>("--allow", allow, "Let shaders open these devices")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"mic", "webcam"}))
      ->type_name("")
      ->group(kLiveGroup);
  addNumber(command, "--volume", "0..1", options.volume, 0, 1, "The volume (default: 1)")->group(kLiveGroup);
  command.add_flag("--mute", options.isMuted, "Start without sound")->group(kLiveGroup);
}

}  // namespace mainimage
