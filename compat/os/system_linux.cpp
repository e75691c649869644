#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "compat/os/files.h"
#include "compat/os/system.h"

namespace mainimage::kiosk {

Signals::Signals() {
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) sigaddset(&watched, signal);
  // Under nohup, SIGHUP stays ignored.
  struct sigaction hangUp {};
  if (sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler == SIG_IGN) sigdelset(&watched, SIGHUP);
  std::signal(SIGCHLD, SIG_DFL);  // Were it ignored, nobody could learn how a child has ended.
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  descriptor_ = FileDescriptor(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
}

bool Signals::takeStop() const {
  bool isStop = false;
  for (signalfd_siginfo signal{}; read(descriptor(), &signal, sizeof signal) > 0;)
    isStop |= signal.ssi_signo != SIGCHLD;
  return isStop;
}

void waitForInput(const std::vector<int>& descriptors, std::chrono::milliseconds timeout) {
  std::vector<pollfd> waits(descriptors.size());
  std::ranges::transform(descriptors, waits.begin(), [](int number) { return pollfd{number, POLLIN}; });
  poll(waits.data(), waits.size(), static_cast<int>(timeout.count()));
}

bool canPrint() {
  pollfd terminal = {STDERR_FILENO, POLLOUT};
  return poll(&terminal, 1, 0) > 0;
}

bool flushToDisk(const std::filesystem::path& path) {
  return fsync(FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).number()) == 0;
}

// The protocol is one datagram, which is not worth loading libsystemd at every start of the program.
void notifyServiceManager(const std::string& text) {
  const std::string name = environmentValue("NOTIFY_SOCKET");
  if (name.empty()) return;
  sockaddr_un address{AF_UNIX};
  const std::size_t length = name.copy(address.sun_path, sizeof address.sun_path);
  if (name.front() == '@') address.sun_path[0] = '\0';
  const FileDescriptor sender(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  sendto(sender.number(), text.data(), text.size(), MSG_DONTWAIT, reinterpret_cast<const sockaddr*>(&address),
         offsetof(sockaddr_un, sun_path) + length);
}

std::size_t physicalMemoryBytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::set<std::string> connectedDisplays(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    std::string status;
    std::ifstream(entry.path() / "status") >> status;
    if (status == "connected") names.insert(entry.path().filename());
  }
  return names;
}

}  // namespace mainimage::kiosk
