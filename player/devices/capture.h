// Live input from the camera, the microphone and the computer's own audio output.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>

#include "runtime/media/audio/analyser.h"

namespace mainimage {

/// Reads a device on a thread of its own for as long as this object lives, and keeps the latest value.
template <typename Value>
class DeviceReader {
 public:
  using Publish = std::function<void(const Value&)>;

  /// `read` publishes values until it is asked to stop, or throws when the device fails.
  explicit DeviceReader(const std::function<void(const std::stop_token&, const Publish&)>& read)
      : thread_([this, read](const std::stop_token& stop) {
          try {
            read(stop, [this](const Value& value) {
              const std::scoped_lock lock(mutex_);
              latest_ = value;
            });
          } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
          }
        }) {}

  /// Returns nothing until the first value arrives. Throws Error once the device has failed or is unplugged.
  [[nodiscard]] std::optional<Value> latest() {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    return latest_;
  }

 private:
  std::mutex mutex_;
  std::optional<Value> latest_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

/// `choice` is "camera:N", a Video4Linux device, or empty for the first camera.
[[nodiscard]] std::unique_ptr<DeviceReader<LiveFrame>> openCamera(const std::string& choice);

enum class AudioInput { Microphone, SystemOutput };

struct CapturedAudio {
  AudioWindow window;
  bool isLoopback = false;  // The device is the monitor of an output, not a real input.

  void append(std::span<const StereoSample> samples);
};

/// Follows changes of the default device. SDL cannot be used for this, because it cannot record an output.
[[nodiscard]] std::unique_ptr<DeviceReader<CapturedAudio>> openAudioInput(AudioInput input);

// The rest serves the two functions above. Each operating system implements findCamera() and recordAudio().

/// Tells ffmpeg how to open a camera.
struct CameraInput {
  std::string name;  // This is for messages.
  std::string format;
  std::string codecOption;
  std::string input;
};

/// Throws InputError if there is no such camera.
[[nodiscard]] CameraInput findCamera(const std::string& choice);

void recordAudio(AudioInput input, const std::stop_token& stop,
                 const DeviceReader<CapturedAudio>::Publish& publish);

constexpr std::string_view kAudioDeviceMissing = "The device is missing or was unplugged.";
[[noreturn]] void failToRecord(AudioInput input, std::string_view reason);

}  // namespace mainimage
