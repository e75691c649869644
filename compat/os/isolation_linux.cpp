#include "compat/os/isolation.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <system_error>

#include "compat/base/diagnostic.h"
#include "compat/os/child_process.h"

namespace mainimage {
namespace {

constexpr int kPatienceFactor = 12;  // Of time on the clock, which ends a copy that waits for a lock.

std::size_t mappedBytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// The result goes to `file` after its length, which shows that it is whole.
[[noreturn]] void workAndExit(const std::function<std::string()>& work, ResourceLimits allowance, int file) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) {
    std::signal(number, SIG_DFL);  // The handlers are the host's, and would report a crash of its own.
    sigaddset(&signals, number);
  }
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  prctl(PR_SET_DUMPABLE, 0);
  close(kStandardError);
  const auto seconds = static_cast<rlim_t>(allowance.processorTime.count());
  const rlimit time = {seconds, seconds};
  const rlimit memory = {allowance.bytes, allowance.bytes};
  setrlimit(RLIMIT_CPU, &time);  // These fail only where the limit is lower already.
  setrlimit(RLIMIT_AS, &memory);
  alarm(seconds * kPatienceFactor);
  try {
    const std::string result = work();
    const std::size_t length = result.size();
    if (writeAll(file, std::as_bytes(std::span(&length, 1))) == 0)
      _exit(writeAll(file, std::as_bytes(std::span(result))));
  } catch (...) {
    _exit(1);
  }
  _exit(1);
}

}  // namespace

std::optional<std::string> runIsolated(const std::function<std::string()>& work, ResourceLimits allowance) {
  allowance.bytes += mappedBytes();
  const FileDescriptor file(memfd_create("result", MFD_CLOEXEC));
  const pid_t copy = file.number() < 0 ? -1 : fork();
  if (copy == 0) workAndExit(work, allowance, file.number());
  if (copy < 0)
    throw SystemError("no-program", "cannot start a process: " + std::generic_category().message(errno));
  // A host that ignores SIGCHLD leaves us no status, so the file alone tells how it went.
  while (waitpid(copy, nullptr, 0) < 0 && errno == EINTR) continue;
  std::size_t length = 0;
  if (pread(file.number(), &length, sizeof length, 0) != sizeof length) return std::nullopt;
  std::string result(length, '\0');
  if (pread(file.number(), result.data(), length, sizeof length) != std::ssize(result)) return std::nullopt;
  return result;
}

}  // namespace mainimage
