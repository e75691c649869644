#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

namespace mainimage {

/// Reads what a child process writes. Once `stop` is requested, reading throws an Error, which
/// unwinds the thread and thereby ends the child.
class PipeReader {
 public:
  PipeReader(int pipe, std::stop_token stop) : pipe_(pipe), stop_(std::move(stop)) {}

  /// Returns how many bytes came, which is fewer than asked only at the end.
  std::size_t read(std::span<std::byte> bytes);
  /// Without its line feed. Nothing at the end.
  std::optional<std::string> readLine();

 private:
  std::size_t readSome(std::span<std::byte> bytes);

  int pipe_;
  std::stop_token stop_;
  std::string buffered_;
};

}  // namespace mainimage
