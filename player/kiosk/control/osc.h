#pragma once

#include <string>
#include <string_view>

#include "compat/os/child_process.h"
#include "player/kiosk/control/request.h"

namespace mainimage::kiosk {

/// The requests in a message or a bundle: "/mainimage/set/speed 2" is the words "set", "speed", "2".
/// What is damaged or meant for others is left out, and so is the 0 that a button sends as it comes up.
[[nodiscard]] std::vector<Words> parseOscPacket(std::string_view packet);

/// Listens on UDP. The socket is our own, since liblo's cannot be kept to one interface.
class OscListener {
 public:
  /// `address` is "PORT" for loopback, "1.2.3.4:PORT" or "[::1]:PORT". Throws InputError or SystemError.
  explicit OscListener(const std::string& address);

  [[nodiscard]] int descriptor() const { return socket_.number(); }
  /// Such as "127.0.0.1:9000". It names the port that the system has chosen for port 0.
  [[nodiscard]] std::string address() const;
  /// Never waits.
  [[nodiscard]] std::vector<Words> receive() const;

 private:
  FileDescriptor socket_;
};

}  // namespace mainimage::kiosk
