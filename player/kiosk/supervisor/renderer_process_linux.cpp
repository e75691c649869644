#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "player/kiosk/limits.h"
#include "player/kiosk/supervisor/renderer_process.h"

namespace mainimage::kiosk {
namespace {

constexpr int kChildSocket = 3;
constexpr int kReapingTries = 100;
constexpr std::chrono::milliseconds kBetweenReapingTries(5);

[[noreturn]] void becomeRenderer(const RendererProcess::Main& main, pid_t parent, int socket, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) std::_Exit(EXIT_FAILURE);
  prctl(PR_SET_NAME, "mainimage-draw");
  std::signal(SIGINT, SIG_IGN);  // Ctrl+C is for the supervisor, to which it would look like a crash.
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(socket, kChildSocket);
  fcntl(kChildSocket, F_SETFD, FD_CLOEXEC);
  closefrom(kChildSocket + 1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit noCores{};  // Dumping one would keep the screen dark, and fill the disk.
  setrlimit(RLIMIT_CORE, &noCores);
  std::ofstream("/proc/self/oom_score_adj") << 800;  // If memory runs out, the kernel takes this process.
  try {
    main(kChildSocket);
  } catch (const Error& error) {
    std::fputs((error.diagnostics().front().message + "\n").c_str(), stderr);
  } catch (const std::exception& error) {
    std::fputs((error.what() + std::string("\n")).c_str(), stderr);
  }
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

RendererProcess::RendererProcess(const Main& main) {
  const auto check = [](int result) {
    if (result >= 0) return;
    throw SystemError("no-renderer", "cannot start the renderer: " + std::generic_category().message(errno));
  };
  std::array<int, 2> ends{};
  check(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()));
  socket_ = FileDescriptor(ends[0]);
  const FileDescriptor theirSocket(ends[1]);
  check(pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK));
  output_ = FileDescriptor(ends[0]);
  const FileDescriptor theirOutput(ends[1]);
  fcntl(socket_.number(), F_SETFL, O_NONBLOCK);
  const pid_t parent = getpid();
  check(id_ = fork());
  if (id_ == 0) becomeRenderer(main, parent, theirSocket.number(), theirOutput.number());
}

RendererProcess::~RendererProcess() {
  const auto waitAWhile = [&] {
    for (int i = 0; i < kReapingTries && !hasEnded_ && !ending(); ++i)
      std::this_thread::sleep_for(kBetweenReapingTries);
  };
  // A sound renderer ends when its socket does, and gives a bare console its keyboard back.
  socket_ = FileDescriptor();
  waitAWhile();
  kill();
  waitAWhile();
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;  // Earlier ones that were stuck.
}

void RendererProcess::kill() const {
  if (!hasEnded_) ::kill(id_, SIGKILL);
}

std::vector<std::string> RendererProcess::takeOutput() {
  std::array<char, 1 << 16> bytes;
  const ssize_t count = read(output_.number(), bytes.data(), bytes.size());
  std::vector<std::string> lines;
  if (count == 0) output_ = FileDescriptor();
  if (count <= 0) return lines;
  for (const std::string_view line : splitLines({bytes.data(), static_cast<std::size_t>(count)})) {
    if (!trim(line).empty()) lines.push_back(lastLine_ = printable(trim(line), kMaxReasonLength));
  }
  return lines;
}

std::optional<std::string> RendererProcess::ending() {
  int status = 0;
  if (waitpid(id_, &status, WNOHANG) != id_) return std::nullopt;
  hasEnded_ = true;
  if (WIFSIGNALED(status))
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  static_cast<void>(takeOutput());
  return "stopped: " + (lastLine_.empty() ? fmt::format("status {}", WEXITSTATUS(status)) : lastLine_);
}

std::size_t RendererProcess::memoryBytes() const {
  std::ifstream status(fmt::format("/proc/{}/status", id_));
  std::size_t sum = 0;
  for (std::string word; status >> word;) {
    std::size_t kilobytes = 0;
    if ((word == "VmRSS:" || word == "VmSwap:") && status >> kilobytes) sum += kilobytes << 10;
  }
  return sum;
}

}  // namespace mainimage::kiosk
