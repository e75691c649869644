#include "tests/player/devices/pulse_server.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace mainimage::test {

void PulseServer::start() {
  std::filesystem::remove(home_ / "socket");
  const std::string home = home_.path();
  server_.emplace(
      Words{"pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no",
            "--high-priority=no", "-L", "module-null-sink sink_name=out norewinds=1", "-L",
            "module-null-sink sink_name=room norewinds=1", "-L",
            "module-native-protocol-unix auth-anonymous=1 socket=" + home_ / "socket"},
      ProcessOptions{.environment = {"HOME=" + home, "PULSE_RUNTIME_PATH=" + home, "PULSE_STATE_PATH=" + home,
                                     "DBUS_SESSION_BUS_ADDRESS=unix:path=" + home_ / "no-bus"}});
  if (!eventually([] { return run({"pactl", "set-default-sink", "out"}).status == 0; }))
    throw std::runtime_error("PulseAudio did not start: " + server_->err());
}

void PulseServer::plugInMicrophone() {
  run({"pactl", "load-module", "module-remap-source", "master=room.monitor", "source_name=microphone"});
  run({"pactl", "set-default-source", "microphone"});
}

void PulseServer::unplugMicrophone() {
  run({"pactl", "unload-module", "module-remap-source"});
}

std::size_t PulseServer::listeners() {
  const std::string streams = run({"pactl", "list", "short", "source-outputs"}).out;
  std::size_t count = 0;
  for (std::size_t at = 0; (at = streams.find("protocol-native", at + 1)) != std::string::npos;) ++count;
  return count;
}

std::optional<StereoSample> Ear::newest() const {
  const std::string bytes = recorder_.out();
  if (bytes.size() < sizeof(StereoSample)) return std::nullopt;
  StereoSample sample;
  std::memcpy(static_cast<void*>(&sample), &bytes[(bytes.size() / sizeof sample - 1) * sizeof sample],
              sizeof sample);
  return sample;
}

}  // namespace mainimage::test
