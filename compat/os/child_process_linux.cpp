// uv_spawn is not used on Linux, where it forks the process and installs a handler for SIGCHLD.
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>
#include <thread>

#include "compat/base/diagnostic.h"
#include "compat/os/child_process.h"

namespace mainimage {

void ChildProcess::start(const std::vector<std::string>& arguments, const std::vector<int>& streams,
                         Group group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto count = static_cast<int>(streams.size());
  std::vector<FileDescriptor> copies;  // These are numbered from `count` up, so dup2 cannot overwrite them.
  for (int stream = 0; stream < count; ++stream) {
    const int copy = copies.emplace_back(fcntl(streams[stream], F_DUPFD_CLOEXEC, count)).number();
    if (streams[stream] < 0) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, copy, stream);
    }
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, count);
  posix_spawnattr_t attributes;  // Its signal mask starts empty.
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | (group == Group::Own ? POSIX_SPAWN_SETPGROUP : 0));

  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  const bool isOwn = arguments.at(0) == kOwnProgram;
  if (isOwn) words[0] = program_invocation_name;
  const int error =
      posix_spawnp(&id_, isOwn ? "/proc/self/exe" : words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return;
  throw SystemError(
      "no-program",
      error == ENOENT
          ? fmt::format("This needs the program {}. Install it, or put it on the PATH.", words[0])
          : fmt::format("Cannot start {}: {}.", words[0], std::generic_category().message(error)));
}

ChildProcess::~ChildProcess() {
  kill();
  if (!waitFor(std::chrono::milliseconds(500))) std::thread(waitpid, id_, nullptr, 0).detach();
}

void ChildProcess::kill(int signal) {
  if (!reap(false)) ::kill(id_, signal);
}

std::optional<ChildProcess::Result> ChildProcess::waitFor(std::chrono::milliseconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!reap(false) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  return result_;
}

bool ChildProcess::reap(bool blocks) {
  if (result_) return true;
  int status = 0;  // It stays 0 in a host that ignores SIGCHLD or reaps all children itself.
  rusage usage{};
  const pid_t ended = wait4(id_, &status, blocks ? 0 : WNOHANG, &usage);
  if (ended == 0 || (ended < 0 && errno == EINTR)) return false;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result_ = {.succeeded = status == 0,
             .errorText = signal != 0 ? fmt::format("was ended by signal {} ({})", signal, strsignal(signal))
                                      : fmt::format("ended with status {}", WEXITSTATUS(status)),
             .status = signal != 0 ? 128 + signal : WEXITSTATUS(status),
             .wasSignalled = signal != 0,
             .peakMemoryBytes = static_cast<std::size_t>(usage.ru_maxrss) << 10};
  return true;
}

std::size_t ChildProcess::memoryBytes() const {
  std::ifstream status(fmt::format("/proc/{}/status", id_));
  std::size_t sum = 0;
  for (std::string word; status >> word;) {
    std::size_t kilobytes = 0;
    if ((word == "VmRSS:" || word == "VmSwap:") && status >> kilobytes) sum += kilobytes << 10;
  }
  return sum;
}

}  // namespace mainimage
