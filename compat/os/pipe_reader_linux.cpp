#include "compat/os/pipe_reader.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

constexpr int kMillisecondsBetweenLooks = 10;

}  // namespace

std::size_t PipeReader::read(std::span<std::byte> bytes) {
  std::size_t filled = std::min(bytes.size(), buffered_.size());
  std::memcpy(bytes.data(), buffered_.data(), filled);
  buffered_.erase(0, filled);
  for (std::size_t count = 1; count > 0 && filled < bytes.size(); filled += count)
    count = readSome(bytes.subspan(filled));
  return filled;
}

std::optional<std::string> PipeReader::readLine() {
  std::size_t end = 0;
  while ((end = buffered_.find('\n')) == std::string::npos) {
    std::array<char, 4096> more{};
    const std::size_t count = readSome(std::as_writable_bytes(std::span(more)));
    if (count == 0) return std::nullopt;
    buffered_.append(more.data(), count);
  }
  std::string line = buffered_.substr(0, end);
  buffered_.erase(0, end + 1);
  return line;
}

std::size_t PipeReader::readSome(std::span<std::byte> bytes) {
  pollfd watched = {.fd = pipe_, .events = POLLIN};
  while (!stop_.stop_requested()) {
    if (poll(&watched, 1, kMillisecondsBetweenLooks) > 0)
      return std::max<ssize_t>(::read(pipe_, bytes.data(), bytes.size()), 0);
  }
  throw Error("stopped", "decoding was stopped");
}

}  // namespace mainimage
