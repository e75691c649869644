// How `mainimage remote` reaches a kiosk: a line with a JSON array of words, and a line with a JSON object
// back.
#pragma once

#include <filesystem>
#include <map>

#include "compat/base/json.h"
#include "compat/os/child_process.h"
#include "player/kiosk/clock.h"
#include "player/kiosk/control/request.h"

namespace mainimage::kiosk {

/// In a folder that only this user may enter.
[[nodiscard]] std::filesystem::path socketPathOf(const std::string& kioskName);

/// Sends a request and waits for the reply, which has an "error" if it is a refusal. Throws Error.
[[nodiscard]] Json sendKioskRequest(const std::string& kioskName, const Words& words);

/// The kiosk's end. It never waits for a client.
class ControlSocket {
 public:
  struct Call {
    int requestId = 0;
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
  [[nodiscard]] std::vector<Call> receive(TimePoint now);

  /// Each ends the call. A ticket that is unknown, as 0 always is, does nothing.
  void reply(int requestId, Json result = Json::object());
  void refuse(int requestId, const std::string& error);

 private:
  struct Client {
    FileDescriptor socket;
    TimePoint since;
    std::string text;
    bool hasAsked = false;
  };

  void finish(int requestId, const Json& reply);

  std::filesystem::path path_;
  FileDescriptor listener_;
  std::map<int, Client> clients_;
  int lastRequestId_ = 0;
};

}  // namespace mainimage::kiosk
