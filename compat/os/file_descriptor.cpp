#include "compat/os/file_descriptor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/base/limits.h"
#include "compat/os/libuv.h"
#include "compat/os/platform.h"

namespace mainimage {

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) fileCall(uv_fs_close, number_);
}

bool isTerminal(int descriptor) {
  return uv_guess_handle(descriptor) == UV_TTY;
}

FileDescriptor openForReading(const std::filesystem::path& path) {
  return FileDescriptor(fileCall(uv_fs_open, path.string().c_str(), UV_FS_O_RDONLY, 0));
}

FileDescriptor openForWriting(const std::filesystem::path& path) {
  return FileDescriptor(fileCall(uv_fs_open, path.string().c_str(), UV_FS_O_WRONLY, 0));
}

int writeAll(int descriptor, std::span<const std::span<const std::uint8_t>> pieces, std::int64_t offset) {
  std::vector<uv_buf_t> left(pieces.size());
  std::ranges::transform(pieces, left.begin(), bufferOf<const std::uint8_t>);
  // libuv reports an error only if nothing was written, so a short write is continued to learn its cause.
  for (auto next = left.begin(); next != left.end();) {
    const int count = fileCall(uv_fs_write, descriptor, &*next, left.end() - next, offset);
    if (count < 0) return count;
    if (offset >= 0) offset += count;
    std::size_t written = count;
    for (; next != left.end() && written >= next->len; ++next) written -= next->len;
    if (written > 0) *next = uv_buf_init(next->base + written, next->len - written);
  }
  return 0;
}

int writeAll(int descriptor, std::span<const std::byte> bytes, std::int64_t offset) {
  const std::span piece(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  return writeAll(descriptor, std::span(&piece, 1), offset);
}

void checkWritten(int result, const std::string& name) {
  if (result < 0)
    throw SystemError("unwritable", fmt::format("Cannot write {}: {}.", name, errorText(result)));
}

void printResult(std::string_view text) {
  const int result = writeText(kStandardOutput, text);
  if (result == UV_EPIPE) std::_Exit(141);  // Shells expect SIGPIPE's status if the reader quits early.
  checkWritten(result, "to standard output");
}

void printMessage(std::string_view text) {
  std::ignore = writeText(kStandardError, text);
}

std::string readAll(int descriptor, const std::string& name) {
  std::string bytes;
  std::array<char, 1 << 16> block;
  // A failed open leaves its error code in place of the descriptor.
  while (const int count =
             descriptor < 0 ? descriptor : readSome(descriptor, std::as_writable_bytes(std::span(block)))) {
    if (count < 0) throw InputError("unreadable", fmt::format("Cannot read {}: {}.", name, errorText(count)));
    if (bytes.size() + count > limits::kMaxFileBytes) {
      throw InputError("too-large",
                       fmt::format("{} is over the limit of {} MiB.", name, limits::kMaxFileBytes >> 20));
    }
    bytes.append(block.data(), count);
  }
  return bytes;
}

}  // namespace mainimage
