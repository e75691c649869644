#pragma once

#include <chrono>
#include <csignal>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compat/os/file_descriptor.h"

namespace mainimage {

/// As a program's name, this stands for the running executable, even after an upgrade has replaced its file.
constexpr const char* kOwnProgram = "";

/// This is SIGKILL, which Windows does not define.
constexpr int kKillSignal = 9;

struct PipeEnds {
  /// Throws SystemError.
  PipeEnds();

  FileDescriptor readEnd;
  FileDescriptor writeEnd;
};

/// Another program, started from a list of arguments and never through a shell. It is killed if it outlives
/// this object. Starting one neither forks this process nor touches its signal handlers or other children,
/// so the library may do it inside a host. The constructors throw SystemError if the program cannot be run.
class ChildProcess {
 public:
  enum class Pipe {
    Stdin,
    Stdout,
    StdoutAndFd3,  // A second pipe is connected to the child's descriptor 3.
  };

  /// The terminal's Ctrl-C and Ctrl-Z reach only a child that shares our process group.
  enum class Group { Own, Shared };

  struct Result {
    bool succeeded = false;
    std::string errorText;        // The end of its captured standard error, or else how it ended.
    bool hasErrorOutput = false;  // The child wrote to its standard error.
    int status = 0;               // The exit status, or 128 plus the number of the fatal signal.
    bool wasSignalled = false;
    std::size_t peakMemoryBytes = 0;
  };

  /// The child gets `streams` as its descriptors 0, 1, 2 and so on, and the null device for a negative one.
  ChildProcess(const std::vector<std::string>& arguments, const std::vector<int>& streams,
               Group group = Group::Own);
  /// Connects a pipe to the child, and captures its standard error.
  ChildProcess(const std::vector<std::string>& arguments, Pipe pipe);
  /// Waits only briefly, because a process that is stuck in a driver may never end.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  [[nodiscard]] int id() const { return id_; }
  /// Returns our end of the pipe.
  [[nodiscard]] int pipe() const { return pipe_.number(); }
  [[nodiscard]] int extraPipe() const { return extraPipe_.number(); }
  /// Counts both RAM and swap.
  [[nodiscard]] std::size_t memoryBytes() const;

  /// Lets other processes go first. Call it before the child has started threads.
  void lowerPriority() const;
  /// SIGINT and SIGTERM only ask for a stop. On Windows they end any program at once that has no
  /// Interruption.
  void kill(int signal = kKillSignal);
  /// Closes the pipes and waits for the child to end.
  Result wait();
  /// Returns nothing if the child still runs after `timeout`. The errorText is like "ended with status 1".
  std::optional<Result> waitFor(std::chrono::milliseconds timeout);

 private:
  void start(const std::vector<std::string>& arguments, const std::vector<int>& streams, Group group);
  /// Sets result_ if the child has ended, and returns whether it has.
  bool reap(bool blocks);

  struct Handles;  // Only Windows needs more than the id.

  int id_ = 0;
  std::shared_ptr<Handles> handles_;
  std::optional<Result> result_;
  FileDescriptor pipe_;
  FileDescriptor extraPipe_;
  FileDescriptor errors_;
};

/// Reads what a child process writes. Once `stop` is requested or `deadline` has passed, reading throws an
/// Error, which unwinds the thread and thereby ends the child.
class PipeReader {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  PipeReader(int pipe, std::stop_token stop, TimePoint deadline = TimePoint::max())
      : pipe_(pipe), stop_(std::move(stop)), deadline_(deadline) {}

  /// Returns how many bytes were read, which is fewer than asked for only at the end.
  std::size_t read(std::span<std::byte> bytes);
  /// Returns a line without its line feed, or nothing at the end.
  std::optional<std::string> readLine();

 private:
  std::size_t readAvailable(std::span<std::byte> bytes);

  int pipe_;
  std::stop_token stop_;
  TimePoint deadline_;
  std::string buffered_;
};

}  // namespace mainimage
