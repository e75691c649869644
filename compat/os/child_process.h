#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace mainimage {

/// Owns a file descriptor.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

constexpr int kStandardOutput = 1;
constexpr int kStandardError = 2;

[[nodiscard]] bool isTerminal(int descriptor);

/// For a file that exists. If it cannot be opened, writing to the descriptor fails.
[[nodiscard]] FileDescriptor openForWriting(const std::filesystem::path& path);

/// Writes the pieces one after another. Returns 0, or the errno that stopped it.
[[nodiscard]] int writeAll(int descriptor, std::span<const std::span<const std::uint8_t>> pieces);
[[nodiscard]] int writeAll(int descriptor, std::span<const std::byte> bytes);

/// Another program, started from an argument vector and never through a shell. It has its own
/// process group, so Ctrl-C reaches only us. It is killed if it outlives this object.
class ChildProcess {
 public:
  enum class Pipe {
    ToItsInput,
    FromItsOutput,
    FromItsOutputAndSide,  // A second pipe comes from its descriptor 3.
  };

  struct Result {
    bool succeeded = false;
    std::string errorText;        // The end of its standard error, or else how it ended.
    bool hasErrorOutput = false;  // Whether it wrote anything there.
  };

  /// Throws SystemError if the program is not installed.
  ChildProcess(const std::vector<std::string>& arguments, Pipe pipe);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Our end of the pipe.
  [[nodiscard]] int pipe() const { return pipe_.number(); }
  [[nodiscard]] int sidePipe() const { return sidePipe_.number(); }

  /// Closes the pipe and waits for the end. Call it once.
  Result wait();

 private:
  int id_ = 0;
  FileDescriptor pipe_;
  FileDescriptor sidePipe_;
  FileDescriptor errors_;
};

}  // namespace mainimage
