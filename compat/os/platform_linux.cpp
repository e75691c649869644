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
#include "compat/os/files.h"
#include "compat/os/libuv.h"
#include "compat/os/platform.h"
#include "compat/os/temporary_file.h"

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

FileDescriptor namelessFileOnDisk() {
  std::error_code error;
  const std::string pattern = std::filesystem::temp_directory_path(error) / "mainimage-XXXXXX";
  checkTemporaryFile(uv_translate_sys_error(error.value()));
  uv_fs_t request;
  FileDescriptor file(uv_fs_mkstemp(nullptr, &request, pattern.c_str(), nullptr));
  if (file.number() >= 0) unlink(request.path);
  uv_fs_req_cleanup(&request);
  checkTemporaryFile(file.number());
  return file;
}

}  // namespace

const char* const kCurlLibrary = "libcurl.so.4";
const char* const kTemporaryFolderVariable = "TMPDIR";

std::string errorText(int code) {
  return std::generic_category().message(-code);  // This is strerror's wording, not libuv's.
}

TemporaryFile::TemporaryFile(Storage storage)
    : file_(storage == Storage::Memory ? memoryFile({}) : namelessFileOnDisk()) {}

TemporaryFile::~TemporaryFile() = default;

bool isTemporaryPath(const std::filesystem::path& path) {
  return path.native().starts_with("/proc/");
}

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

// A network disk may hide the locks of other machines, so this is the id of the boot.
const std::string& lockDomain() {
  static const std::string id = [] {
    unsigned number = std::random_device()();
    if (std::ifstream file("/proc/sys/kernel/random/boot_id"); file) file >> std::hex >> number;
    return fmt::format("{:08x}", number);
  }();
  return id;
}

int replaceFile(const std::filesystem::path& file, const std::filesystem::path& target) {
  std::error_code ignored;
  if (const auto earlier = status(target, ignored); exists(earlier))
    permissions(file, earlier.permissions(), ignored);
  return fileCall(uv_fs_rename, file.c_str(), target.c_str());
}

std::filesystem::path homeFolder() {
  return environmentValue("HOME");
}

std::filesystem::path standardFolder(UserFolder kind) {
  const char* below = kind == UserFolder::Cache  ? ".cache"
                      : kind == UserFolder::Data ? ".local/share"
                                                 : ".local/state";
  const std::filesystem::path home = homeFolder();
  return home.empty() ? home : home / below / "mainimage";
}

int makePipe(std::array<int, 2>& ends) {
  const int result = uv_pipe(ends.data(), 0, 0);
  if (result == 0)
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);  // This is the default limit for unprivileged users.
  return result;
}

bool waitUntilReadable(int pipe, std::chrono::milliseconds timeout) {
  pollfd watched = {.fd = pipe, .events = POLLIN};
  return poll(&watched, 1, static_cast<int>(timeout.count())) > 0;
}

int bindPrivateSocket(uv_pipe_s& server, const std::string& path) {
  constexpr std::size_t kMaxLength = 107;  // Older versions of libuv would cut a longer path short.
  unlink(path.c_str());
  const int result = path.size() > kMaxLength ? UV_ENAMETOOLONG : uv_pipe_bind(&server, path.c_str());
  if (result == 0) fileCall(uv_fs_chmod, path.c_str(), 0600);
  return result;
}

bool isSocketStillBound(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

bool isOwnServer(const uv_pipe_s& /*client*/) {
  return true;  // No other user can make a socket in the folder of privateSocketPath().
}

int writeText(int descriptor, std::string_view text) {
  return writeAll(descriptor, std::as_bytes(std::span(text)));
}

std::vector<int> stopSignalNumbers() {
  // Under nohup, SIGHUP stays ignored.
  struct sigaction hangUp {};
  sigaction(SIGHUP, nullptr, &hangUp);
  return hangUp.sa_handler == SIG_IGN ? std::vector{SIGINT, SIGTERM} : std::vector{SIGINT, SIGTERM, SIGHUP};
}

std::shared_ptr<void> listenForSentSignals(const std::function<void(int)>& /*onSignal*/) {
  return nullptr;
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
