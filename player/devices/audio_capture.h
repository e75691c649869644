#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "runtime/media/audio/analyser.h"

namespace mainimage {

/// Listens through PulseAudio, or PipeWire's server for it, for as long as this lives. It follows the
/// user's choice of default device. SDL is no use here: it hides what the computer plays.
class AudioCapture {
 public:
  enum class Device { Microphone, SystemOutput };

  explicit AudioCapture(Device device);

  /// Nothing before the first samples. Throws SystemError once the device or the server has failed or gone.
  [[nodiscard]] std::optional<AudioWindow> newest();

  /// Whether the default input turned out to be the echo of an output.
  [[nodiscard]] bool hearsOutput();

 private:
  class Connection;

  std::mutex mutex_;
  std::optional<AudioWindow> window_;
  bool hearsOutput_ = false;
  std::exception_ptr failure_;
  std::jthread listener_;
};

}  // namespace mainimage
