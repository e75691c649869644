#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace mainimage {

constexpr int kStandardInput = 0;
constexpr int kStandardOutput = 1;
constexpr int kStandardError = 2;

/// Owns a file descriptor. A negative number means that there is none.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(other.release()) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

[[nodiscard]] bool isTerminal(int descriptor);

/// These open a file that exists. If that fails, so does every use of the descriptor.
[[nodiscard]] FileDescriptor openForReading(const std::filesystem::path& path);
[[nodiscard]] FileDescriptor openForWriting(const std::filesystem::path& path);

/// Writes the pieces one after another. Returns 0, or an error code for checkWritten(). A negative `offset`
/// stands for the current position.
[[nodiscard]] int writeAll(int descriptor, std::span<const std::span<const std::uint8_t>> pieces,
                           std::int64_t offset = -1);
[[nodiscard]] int writeAll(int descriptor, std::span<const std::byte> bytes, std::int64_t offset = -1);

/// Throws SystemError, which mentions `name`, if `result` is an error code.
void checkWritten(int result, const std::string& name);

/// Writes a command's result to standard output. Throws SystemError, or exits if the reader has gone.
void printResult(std::string_view text);
/// Writes to standard error, and ignores a failure.
void printMessage(std::string_view text);

/// Reads to the end. Throws InputError, which mentions `name`, on failure or past limits::kMaxFileBytes.
[[nodiscard]] std::string readAll(int descriptor, const std::string& name);

}  // namespace mainimage
