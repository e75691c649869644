#include "compat/os/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <system_error>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr int kPipeBytes = 1 << 20;  // The most that Linux gives any user.
constexpr off_t kComplaintBytes = 600;

[[noreturn]] void failToStart(const std::string& program, int error) {
  throw SystemError(
      "no-program",
      error == ENOENT ? fmt::format("this needs the program {}; install it, or put it on the PATH", program)
                      : fmt::format("cannot start {}: {}", program, std::generic_category().message(error)));
}

int spawn(pid_t& id, const std::vector<std::string>& arguments, const std::vector<int>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < std::ssize(streams); ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  const int error = posix_spawnp(&id, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) close(number_);
}

bool isTerminal(int descriptor) {
  return isatty(descriptor) != 0;
}

FileDescriptor openForWriting(const std::filesystem::path& path) {
  return FileDescriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
}

int writeAll(int descriptor, std::span<const std::span<const std::uint8_t>> pieces) {
  std::vector<iovec> left;
  for (const auto& piece : pieces) left.push_back({const_cast<std::uint8_t*>(piece.data()), piece.size()});
  for (auto next = left.begin(); next != left.end();) {
    const ssize_t count =
        writev(descriptor, &*next, static_cast<int>(std::min<std::ptrdiff_t>(left.end() - next, IOV_MAX)));
    if (count < 0 && errno != EINTR) return errno;
    std::size_t written = std::max<ssize_t>(count, 0);
    for (; next != left.end() && written >= next->iov_len; ++next) written -= next->iov_len;
    if (written > 0) *next = {static_cast<char*>(next->iov_base) + written, next->iov_len - written};
  }
  return 0;
}

int writeAll(int descriptor, std::span<const std::byte> bytes) {
  const std::span piece(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  return writeAll(descriptor, std::span(&piece, 1));
}

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, Pipe pipe)
    : errors_(memfd_create("stderr", MFD_CLOEXEC)) {
  const bool isInput = pipe == Pipe::ToItsInput;
  const auto connect = [&](FileDescriptor& ours) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) failToStart(arguments.at(0), errno);
    ours = FileDescriptor(ends[isInput ? 1 : 0]);
    return FileDescriptor(ends[isInput ? 0 : 1]);
  };
  const FileDescriptor theirs = connect(pipe_);
  const FileDescriptor theirSide = pipe == Pipe::FromItsOutputAndSide ? connect(sidePipe_) : FileDescriptor();
  const FileDescriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  fcntl(pipe_.number(), F_SETPIPE_SZ, kPipeBytes);
  std::vector<int> streams = {(isInput ? theirs : nothing).number(), (isInput ? nothing : theirs).number(),
                              errors_.number()};
  if (theirSide.number() >= 0) streams.push_back(theirSide.number());
  const int error = spawn(id_, arguments, streams);
  if (error != 0) failToStart(arguments.at(0), error);
}

ChildProcess::~ChildProcess() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

ChildProcess::Result ChildProcess::wait() {
  pipe_ = FileDescriptor();
  sidePipe_ = FileDescriptor();
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;

  std::string text(kComplaintBytes, '\0');
  const off_t start = std::max<off_t>(lseek(errors_.number(), 0, SEEK_END) - kComplaintBytes, 0);
  text.resize(std::max<ssize_t>(pread(errors_.number(), text.data(), text.size(), start), 0));
  const bool hasErrorOutput = !text.empty();
  if (WIFSIGNALED(status)) text += fmt::format("it was ended by signal {}", WTERMSIG(status));
  if (trim(text).empty()) text = fmt::format("it ended with status {}", WEXITSTATUS(status));
  return {status == 0, std::string(trim(text)), hasErrorOutput};
}

}  // namespace mainimage
