#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <limits>
#include <random>

#include "compat/base/diagnostic.h"
#include "compat/os/platform.h"

namespace mainimage {
namespace {

std::filesystem::path findOwnSharedLibrary() noexcept {
  Dl_info symbol;
  link_map* module = nullptr;  // The executable's name is empty here.
  dladdr1(reinterpret_cast<void*>(findOwnSharedLibrary), &symbol, reinterpret_cast<void**>(&module),
          RTLD_DL_LINKMAP);
  std::error_code ignored;
  return std::filesystem::canonical(module->l_name, ignored);
}

// This is resolved at load time, because the name may be relative and the host may change its directory.
const std::filesystem::path kOwnSharedLibrary = findOwnSharedLibrary();

}  // namespace

FileDescriptor memoryFile(std::string_view bytes) {
  FileDescriptor file(memfd_create("mainimage", MFD_CLOEXEC));
  if (writeAll(file.number(), std::as_bytes(std::span(bytes))) != 0 || lseek(file.number(), 0, SEEK_SET) != 0)
    throw SystemError("out-of-memory", "Cannot create a temporary file in memory.");
  return file;
}

std::string pathOf(int descriptor) {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
}

int tryLock(int descriptor) {
  // Locks on SMB block reads and writes, so this one covers a byte far past the end of the file.
  struct flock lock = {.l_type = F_WRLCK, .l_start = std::numeric_limits<off_t>::max() / 2, .l_len = 1};
  return fcntl(descriptor, F_OFD_SETLK, &lock) == 0 ? 0 : -errno;
}

const std::string& bootId() {
  static const std::string id = [] {
    unsigned number = std::random_device()();
    if (std::ifstream file("/proc/sys/kernel/random/boot_id"); file) file >> std::hex >> number;
    return fmt::format("{:08x}", number);
  }();
  return id;
}

void enlargePipe(int pipe) {
  fcntl(pipe, F_SETPIPE_SZ, 1 << 20);  // This is Linux's default limit for unprivileged users.
}

bool waitUntilReadable(int pipe, std::chrono::milliseconds timeout) {
  pollfd watched = {.fd = pipe, .events = POLLIN};
  return poll(&watched, 1, static_cast<int>(timeout.count())) > 0;
}

std::vector<int> stopSignalNumbers() {
  // Under nohup, SIGHUP stays ignored.
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  return hangUp.sa_handler == SIG_IGN ? std::vector{SIGINT, SIGTERM} : std::vector{SIGINT, SIGTERM, SIGHUP};
}

std::filesystem::path ownSharedLibrary() {
  return kOwnSharedLibrary;
}

void limitOwnResources(std::chrono::seconds cpuTime, std::size_t bytes) {
  prctl(PR_SET_DUMPABLE, 0);
  std::size_t mappedPages = 0;
  std::ifstream("/proc/self/statm") >> mappedPages;
  bytes += mappedPages * sysconf(_SC_PAGESIZE);
  const auto seconds = static_cast<rlim_t>(cpuTime.count());
  const rlimit time = {seconds, seconds};
  const rlimit memory = {bytes, bytes};
  setrlimit(RLIMIT_CPU, &time);  // These fail only where the limit is lower already.
  setrlimit(RLIMIT_AS, &memory);
}

}  // namespace mainimage
