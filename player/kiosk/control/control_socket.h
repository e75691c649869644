// `mainimage remote` sends the kiosk a JSON array of words and receives a JSON object, each on one line.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compat/base/json.h"
#include "compat/os/event_loop.h"
#include "player/kiosk/clock.h"
#include "player/kiosk/control/request.h"

namespace mainimage::kiosk {

/// Sends a request and waits for the reply, which has an "error" if it is a refusal. Throws Error.
[[nodiscard]] Json sendKioskRequest(const std::string& kioskName, const Words& words);

/// The kiosk's end of the socket. It never waits for a client.
class ControlSocket {
 public:
  struct Call {
    int requestId = 0;
    Words words;
  };

  /// Throws InputError if a kiosk of that name is running.
  ControlSocket(EventLoop& loop, std::string kioskName);

  /// Opens the socket, and does so again whenever something has removed it. Throws SystemError.
  void keepOpen();

  [[nodiscard]] std::vector<Call> receive(TimePoint now);

  /// reply() and refuse() both finish the request. They ignore unknown ids, including 0.
  void reply(int requestId, Json result = Json::object());
  void refuse(int requestId, const std::string& error) { reply(requestId, {{"error", error}}); }

 private:
  struct Client {
    std::unique_ptr<Stream> stream;
    TimePoint since;
    bool hasAsked = false;
    bool isAnswered = false;
  };

  EventLoop& loop_;
  std::string kioskName_;
  std::optional<LocalServer> server_;
  std::map<int, Client> clients_;
  int lastRequestId_ = 0;
};

}  // namespace mainimage::kiosk
