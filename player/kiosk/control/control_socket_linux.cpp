#include "player/kiosk/control/control_socket.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>

#include "compat/os/files.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxClients = 32;
constexpr std::chrono::seconds kMaxCall(15);

[[noreturn]] void failOnSocket(const std::string& doing, const fs::path& path, int error = errno) {
  throw SystemError("no-socket", fmt::format("cannot {} {}: {}", doing, path.string(),
                                             std::generic_category().message(error)));
}

/// Calls connect() or bind().
bool attach(decltype(connect) call, const FileDescriptor& socket, const fs::path& path) {
  sockaddr_un address{AF_UNIX};
  errno = ENAMETOOLONG;
  return path.string().copy(address.sun_path, sizeof address.sun_path) < sizeof address.sun_path &&
         call(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

FileDescriptor streamSocket(int flags = 0) {
  return FileDescriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
}

/// In /tmp, another user could have made it first.
bool isOurPrivateFolder(const fs::path& folder) {
  struct stat facts {};
  return lstat(folder.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
         (facts.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

void limitWaits(const FileDescriptor& socket, std::chrono::seconds longest) {
  const timeval limit{longest.count()};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(socket.number(), SOL_SOCKET, option, &limit, sizeof limit);
}

void sendLine(const FileDescriptor& socket, const Json& value) {
  const std::string line = toJsonLine(value) + "\n";
  send(socket.number(), line.data(), line.size(), MSG_NOSIGNAL);
}

/// Appends what has come. Returns what recv() does.
ssize_t receiveInto(std::string& text, const FileDescriptor& socket, int flags) {
  std::array<char, kMaxRequestBytes> bytes;
  const ssize_t count = recv(socket.number(), bytes.data(), bytes.size(), flags);
  if (count > 0) text.append(bytes.data(), count);
  return count;
}

}  // namespace

fs::path socketPathOf(const std::string& kioskName) {
  const fs::path runtime = environmentValue("XDG_RUNTIME_DIR");
  return (runtime.is_absolute() ? runtime / "mainimage"
                                : fs::path(fmt::format("/tmp/mainimage-{}", geteuid()))) /
         (kioskName + ".socket");
}

Json sendKioskRequest(const std::string& kioskName, const Words& words) {
  const fs::path path = socketPathOf(kioskName);
  const FileDescriptor socket = streamSocket();
  limitWaits(socket, kMaxCall + std::chrono::seconds(5));
  if (!isOurPrivateFolder(path.parent_path()) || !attach(connect, socket, path)) {
    throw SystemError("no-kiosk", fmt::format("no kiosk of this user listens at {}; is one running, and "
                                              "under this --name?",
                                              path.string()));
  }
  sendLine(socket, words);
  std::string text;
  while (receiveInto(text, socket, 0) > 0) continue;
  if (!text.ends_with('\n')) throw SystemError("no-reply", "the kiosk has not answered");
  return parseJson(text);
}

ControlSocket::ControlSocket(const std::string& kioskName) : path_(socketPathOf(kioskName)) {
  if (!isOurPrivateFolder(path_.parent_path()) || !attach(connect, streamSocket(SOCK_NONBLOCK), path_))
    return;
  throw InputError("running", fmt::format("a kiosk named \"{}\" is running; give this one another --name, or "
                                          "use \"mainimage remote load\"",
                                          kioskName));
}

ControlSocket::~ControlSocket() {
  if (listener_.number() >= 0) unlink(path_.c_str());
}

void ControlSocket::keepOpen() {
  if (listener_.number() >= 0 && access(path_.c_str(), F_OK) == 0) return;
  listener_ = FileDescriptor();
  const fs::path folder = path_.parent_path();
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) failOnSocket("make the folder", folder);
  if (!isOurPrivateFolder(folder)) failOnSocket("keep other users out of", folder, EPERM);
  unlink(path_.c_str());
  FileDescriptor listener = streamSocket(SOCK_NONBLOCK);
  if (!attach(bind, listener, path_) || chmod(path_.c_str(), S_IRUSR | S_IWUSR) != 0 ||
      listen(listener.number(), kMaxClients) != 0)
    failOnSocket("listen at", path_);
  listener_ = std::move(listener);
}

std::vector<int> ControlSocket::descriptors() const {
  std::vector<int> numbers;
  if (clients_.size() < kMaxClients) numbers.push_back(listener_.number());
  for (const auto& [requestId, client] : clients_) {
    if (!client.hasAsked) numbers.push_back(client.socket.number());
  }
  return numbers;
}

std::vector<ControlSocket::Call> ControlSocket::receive(TimePoint now) {
  while (clients_.size() < kMaxClients) {
    FileDescriptor socket(accept(listener_.number(), nullptr, nullptr));
    if (socket.number() < 0) break;
    limitWaits(socket, std::chrono::seconds(1));
    lastRequestId_ = lastRequestId_ % (1 << 30) + 1;
    clients_[lastRequestId_] = {std::move(socket), now};
  }
  std::vector<Call> calls;
  std::map<int, std::string> refusals;
  for (auto& [requestId, client] : clients_) {
    if (now - client.since > kMaxCall) refusals[requestId] = "the request has taken too long";
    if (client.hasAsked) continue;
    const ssize_t count = receiveInto(client.text, client.socket, MSG_DONTWAIT);
    const bool hasEnded = count == 0 || (count < 0 && errno != EAGAIN);
    client.hasAsked = hasEnded || client.text.ends_with('\n') || client.text.size() > kMaxRequestBytes;
    try {
      if (client.hasAsked) calls.push_back({requestId, parseJson(client.text).get<Words>()});
    } catch (const std::exception&) {
      refusals[requestId] =
          fmt::format(R"(expected a line such as ["go", "3"], of at most {} bytes)", kMaxRequestBytes);
    }
  }
  for (const auto& [requestId, error] : refusals) refuse(requestId, error);
  return calls;
}

void ControlSocket::reply(int requestId, Json result) {
  result["ok"] = true;
  finish(requestId, result);
}

void ControlSocket::refuse(int requestId, const std::string& error) {
  finish(requestId, {{"ok", false}, {"error", error}});
}

void ControlSocket::finish(int requestId, const Json& reply) {
  if (const auto client = clients_.extract(requestId)) sendLine(client.mapped().socket, reply);
}

}  // namespace mainimage::kiosk
