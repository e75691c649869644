#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/os/file_descriptor.h"
#include "compat/os/files.h"
#include "compat/os/system.h"

namespace mainimage {

void setUpProgram() {
  // Mesa 25 and later warn at every start that a chosen EGL device overrides this, even if it is llvmpipe.
  if (!environmentValue("LIBGL_ALWAYS_SOFTWARE").empty()) setenv("EGL_LOG_LEVEL", "fatal", 0);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the exit status of children would be lost.
  // A closed standard stream is reopened read-only, so that no file reuses its descriptor. Writes still fail.
  for (int stream = 0; stream <= kStandardError; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

std::vector<std::string> programArguments(int count, char** words) {
  return {words, words + count};
}

void showErrorWithoutConsole(const std::string& /*text*/) {}

std::filesystem::path defaultSaveFolder() {
  return {};
}

std::string shellQuoted(const std::string& word) {
  static const Pattern plain(R"(\A[\w./:=,+@%-]+\z)");
  return plain.isIn(word) ? word : singleQuoted(word);
}

// Mesa 22 maps its cache's index as a sparse file, and gets SIGBUS when it touches a page
// for which the disk has no room. So the index is preallocated here, or else the cache is turned off.
void guardDriverCache() {
  constexpr off_t kIndexBytes = 8 + 20 * 65536;
  constexpr std::uintmax_t kMinFreeBytes = 4 << 20;  // Btrfs and ZFS need free room even to overwrite.
  std::filesystem::path folder = environmentValue("MESA_SHADER_CACHE_DIR");
  if (folder.empty()) folder = environmentValue("MESA_GLSL_CACHE_DIR");
  if (folder.empty()) folder = cacheFolder().parent_path();
  const auto claimIndex = [&] {
    std::error_code error;
    std::filesystem::create_directories(folder / "mesa_shader_cache", error);
    if (error || std::filesystem::space(folder, error).available < kMinFreeBytes) return false;
    const FileDescriptor index(
        open((folder / "mesa_shader_cache/index").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644));
    return posix_fallocate(index.number(), 0, kIndexBytes) == 0;
  };
  if (!folder.empty() && claimIndex()) {
    setenv("MESA_SHADER_CACHE_DIR", folder.c_str(), 1);  // Mesa's own default may ignore HOME.
  } else {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  }
}

void becomeSupervisedProcess(int parentId, const char* name) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parentId) std::_Exit(EXIT_FAILURE);
  prctl(PR_SET_NAME, name);
  uv_disable_stdio_inheritance();
  std::signal(SIGINT, SIG_IGN);
  const rlimit noCores{};
  setrlimit(RLIMIT_CORE, &noCores);
  std::ofstream("/proc/self/oom_score_adj") << 800;
}

int ownProcessId() {
  return getpid();
}

std::vector<std::string> ownCommandLine() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

void trimHeap() {
  malloc_trim(0);
}

std::tm localTimeOf(std::time_t time) {
  std::tm fields{};
  localtime_r(&time, &fields);
  return fields;
}

void reloadTimeZone() {
  tzset();
}

bool canPrint() {
  pollfd terminal = {kStandardError, POLLOUT};
  return poll(&terminal, 1, 0) > 0;
}

std::filesystem::path privateSocketPath(const std::string& name, bool createsFolder) {
  const std::filesystem::path runtime = environmentValue("XDG_RUNTIME_DIR");
  const std::string folder =
      runtime.is_absolute() ? (runtime / "mainimage").string() : fmt::format("/tmp/mainimage-{}", geteuid());
  if (createsFolder) mkdir(folder.c_str(), S_IRWXU);
  // In /tmp, another user could have created it first.
  struct stat status {};
  if (lstat(folder.c_str(), &status) == 0 &&
      (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0))
    throw SystemError("no-socket", fmt::format("Cannot keep other users out of {}. Remove it.", folder));
  return fmt::format("{}/{}.socket", folder, name);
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

}  // namespace mainimage
