#pragma once

#include <string>
#include <string_view>

#include "compat/os/event_loop.h"
#include "player/kiosk/control/request.h"

namespace mainimage::kiosk {

/// Returns the requests in a message or bundle: "/mainimage/set/speed 2" gives the words "set", "speed", "2".
/// It skips what is damaged or meant for other programs, and the 0 that a button sends when it is released.
[[nodiscard]] std::vector<Words> parseOscPacket(std::string_view packet);

/// Receives Open Sound Control over UDP. liblo's own socket cannot be bound to one interface.
class OscListener {
 public:
  /// `address` is "PORT" for loopback, "1.2.3.4:PORT" or "[::1]:PORT". Throws InputError or SystemError.
  OscListener(EventLoop& loop, const std::string& address);

  [[nodiscard]] std::string address() const { return socket_.address(); }
  [[nodiscard]] std::vector<Words> receive();

 private:
  UdpListener socket_;
};

}  // namespace mainimage::kiosk
