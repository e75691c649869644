#include "player/kiosk/control/control_socket.h"

#include <fmt/format.h>

#include "compat/os/system.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace {

constexpr std::size_t kMaxClients = 32;
constexpr std::chrono::seconds kCallTimeout(15);

}  // namespace

Json sendKioskRequest(const std::string& kioskName, const Words& words) {
  const std::filesystem::path path = privateSocketPath(kioskName, false);
  EventLoop loop;
  Stream kiosk(loop, path);
  if (kiosk.hasEnded) {
    throw SystemError("no-kiosk", fmt::format("There is no kiosk at {}. Check that one is running as this "
                                              "user, and under this --name.",
                                              path.string()));
  }
  kiosk.write(toJsonLine(words) + "\n");
  const auto deadline = std::chrono::steady_clock::now() + kCallTimeout + std::chrono::seconds(5);
  while (!kiosk.hasEnded && std::chrono::steady_clock::now() < deadline) loop.wait(std::chrono::seconds(1));
  if (!kiosk.received.ends_with('\n')) throw SystemError("no-reply", "The kiosk did not answer.");
  return parseJson(kiosk.received);
}

ControlSocket::ControlSocket(EventLoop& loop, std::string kioskName)
    : loop_(loop), kioskName_(std::move(kioskName)) {
  try {
    if (Stream(loop, privateSocketPath(kioskName_, false)).hasEnded) return;
  } catch (const SystemError&) {
    return;  // The kiosk runs without its socket, and keepOpen() reports why.
  }
  throw InputError("running", fmt::format("A kiosk named \"{}\" is running. Give this one another --name, or "
                                          "use \"mainimage remote load\".",
                                          kioskName_));
}

void ControlSocket::keepOpen() {
  const std::filesystem::path path = privateSocketPath(kioskName_, true);
  if (!server_ || !server_->isReachable()) server_.emplace(loop_, path);
}

std::vector<ControlSocket::Call> ControlSocket::receive(TimePoint now) {
  // A long reply is sent over several runs of the event loop.
  std::erase_if(clients_, [&](const auto& entry) {
    const Client& client = entry.second;
    return client.isAnswered && (client.stream->unsentBytes() == 0 || now - client.since > kCallTimeout);
  });
  while (auto stream = server_ && clients_.size() < kMaxClients ? server_->accept() : nullptr) {
    lastRequestId_ = lastRequestId_ % (1 << 30) + 1;
    clients_[lastRequestId_] = {std::move(stream), now};
  }
  std::vector<Call> calls;
  std::map<int, std::string> refusals;
  for (auto& [requestId, client] : clients_) {
    std::string& text = client.stream->received;
    if (now - client.since > kCallTimeout) refusals[requestId] = "The request took too long.";
    if (client.hasAsked) {
      text.clear();
      continue;
    }
    client.hasAsked = client.stream->hasEnded || text.ends_with('\n') || text.size() > kMaxRequestBytes;
    try {
      if (client.hasAsked)
        calls.push_back({requestId, parseJson(text.substr(0, kMaxRequestBytes)).get<Words>()});
    } catch (const std::exception&) {
      refusals[requestId] =
          fmt::format(R"(Expected a line such as ["go", "3"], of at most {} bytes.)", kMaxRequestBytes);
    }
  }
  for (const auto& [requestId, error] : refusals) refuse(requestId, error);
  return calls;
}

void ControlSocket::reply(int requestId, Json result) {
  result["ok"] = !result.contains("error");
  const auto entry = clients_.find(requestId);
  if (entry == clients_.end() || std::exchange(entry->second.isAnswered, true)) return;
  entry->second.stream->write(toJsonLine(result) + "\n");
  if (entry->second.stream->unsentBytes() == 0) clients_.erase(entry);
}

}  // namespace mainimage::kiosk
