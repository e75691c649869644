// How `mainimage remote` reaches a kiosk: a line with a JSON array of words, and a line with a JSON object
// back.
#pragma once

#include <filesystem>
#include <map>

#include "compat/base/child_process.h"
#include "compat/base/json.h"
#include "player/kiosk/control/request.h"
#include "player/kiosk/show_clock.h"

namespace mainimage::kiosk {

/// In a folder that only this user may enter.
[[nodiscard]] std::filesystem::path socketPathOf(const std::string& kioskName);

/// Sends a request and waits for the reply, which has an "error" if it is a refusal. Throws Error.
[[nodiscard]] Json askKiosk(const std::string& kioskName, const Words& words);

/// The kiosk's end. It never waits for a client.
class ControlSocket {
 public:
  struct Call {
    int ticket = 0;
    Words words;
  };

  /// Throws InputError if a kiosk of that name is running.
  explicit ControlSocket(const std::string& kioskName);
  ~ControlSocket();
  ControlSocket(const ControlSocket&) = delete;
  ControlSocket& operator=(const ControlSocket&) = delete;

  /// Opens the socket, and again whenever something has removed it. Throws SystemError.
  void keepOpen();

  /// Those that have something for receive() when they can be read.
  [[nodiscard]] std::vector<int> descriptors() const;
  [[nodiscard]] std::vector<Call> receive(Moment now);

  /// Each ends the call. A ticket that is unknown, as 0 always is, does nothing.
  void reply(int ticket, Json result = Json::object());
  void refuse(int ticket, const std::string& error);

 private:
  struct Client {
    Descriptor socket;
    Moment since;
    std::string text;
    bool hasAsked = false;
  };

  void finish(int ticket, const Json& reply);

  std::filesystem::path path_;
  Descriptor listener_;
  std::map<int, Client> clients_;
  int lastTicket_ = 0;
};

}  // namespace mainimage::kiosk
