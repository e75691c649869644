#include <fmt/format.h>

#include <algorithm>

#include "compat/base/diagnostic.h"
#include "player/devices/capture.h"

namespace mainimage {

void CapturedAudio::append(std::span<const StereoSample> samples) {
  const std::span fresh = samples.last(std::min(samples.size(), window.size()));
  std::ranges::copy(fresh, std::shift_left(window.begin(), window.end(), std::ssize(fresh)));
}

std::unique_ptr<DeviceReader<CapturedAudio>> openAudioInput(AudioInput input) {
  return std::make_unique<DeviceReader<CapturedAudio>>(std::bind_front(recordAudio, input));
}

void failToRecord(AudioInput input, std::string_view reason) {
  const char* what = input == AudioInput::Microphone ? "the microphone" : "the computer's audio output";
  throw SystemError("no-audio-input", fmt::format("Cannot record {}. {}", what, reason));
}

}  // namespace mainimage
