#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/media/audio/samples.h"
#include "tests/support/process.h"

namespace mainimage::test {

/// A real PulseAudio server on a private socket, which this process and its children then use. Its
/// default output is the null sink "out". What is played into the sink "room" reaches its microphone.
class PulseServer {
 public:
  PulseServer() { start(); }

  void start();
  void stop() { server_.reset(); }
  void plugInMicrophone();
  void unplugMicrophone();

  /// Returns how many streams are recording.
  [[nodiscard]] static std::size_t listeners();

 private:
  TempFolder home_;
  ScopedVariable address_{"PULSE_SERVER", "unix:" + home_ / "socket"};
  ScopedVariable cookie_{"PULSE_COOKIE", home_ / "cookie"};
  ScopedVariable driver_{"SDL_AUDIODRIVER", "pulseaudio"};
  std::optional<Process> server_;
};

/// Records the server's output.
class Ear {
 public:
  /// Returns the latest sample, or nothing before the first.
  [[nodiscard]] std::optional<StereoSample> newest() const;

 private:
  Process recorder_{{"parec", "--device=out.monitor", "--format=float32le", "--latency-msec=20"}};
};

}  // namespace mainimage::test
