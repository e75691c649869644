#include "compat/os/child_process.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "compat/base/diagnostic.h"
#include "compat/base/text.h"
#include "compat/os/libuv.h"
#include "compat/os/platform.h"

namespace mainimage {

PipeEnds::PipeEnds() {
  std::array<int, 2> ends{};
  if (const int error = makePipe(ends))
    throw SystemError("no-program", fmt::format("Cannot create a pipe: {}.", uv_strerror(error)));
  readEnd = FileDescriptor(ends[0]);
  writeEnd = FileDescriptor(ends[1]);
}

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, const std::vector<int>& streams,
                           Group group) {
  start(arguments, streams, group);
}

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, Pipe pipe) : errors_(memoryFile({})) {
  const bool isInput = pipe == Pipe::Stdin;
  PipeEnds ends;
  std::vector<int> streams = {isInput ? ends.readEnd.number() : -1, isInput ? -1 : ends.writeEnd.number(),
                              errors_.number()};
  pipe_ = std::move(isInput ? ends.writeEnd : ends.readEnd);
  std::optional<PipeEnds> extra;
  if (pipe == Pipe::StdoutAndFd3) {
    streams.push_back(extra.emplace().writeEnd.number());
    extraPipe_ = std::move(extra->readEnd);
  }
  start(arguments, streams, Group::Own);
}

void ChildProcess::lowerPriority() const {
  uv_os_setpriority(id_, UV_PRIORITY_BELOW_NORMAL);
}

ChildProcess::Result ChildProcess::wait() {
  pipe_ = FileDescriptor();
  extraPipe_ = FileDescriptor();
  while (!reap(true)) continue;

  constexpr std::int64_t kMaxErrorBytes = 600;
  std::string text(kMaxErrorBytes, '\0');
  const std::int64_t offset =
      std::max<std::int64_t>(fileStatus(errors_.number()).st_size - kMaxErrorBytes, 0);
  text.resize(std::max(readSome(errors_.number(), std::as_writable_bytes(std::span(text)), offset), 0));
  Result result = *result_;
  result.hasErrorOutput = !text.empty();
  result.errorText = trim(result.wasSignalled || trim(text).empty() ? text + "it " + result.errorText : text);
  return result;
}

std::size_t PipeReader::read(std::span<std::byte> bytes) {
  std::size_t filled = std::min(bytes.size(), buffered_.size());
  std::memcpy(bytes.data(), buffered_.data(), filled);
  buffered_.erase(0, filled);
  for (std::size_t count = 1; count > 0 && filled < bytes.size(); filled += count)
    count = readAvailable(bytes.subspan(filled));
  return filled;
}

std::optional<std::string> PipeReader::readLine() {
  std::size_t end = 0;
  while ((end = buffered_.find('\n')) == std::string::npos) {
    std::array<char, 4096> more{};
    const std::size_t count = readAvailable(std::as_writable_bytes(std::span(more)));
    if (count == 0) return std::nullopt;
    buffered_.append(more.data(), count);
  }
  std::string line = buffered_.substr(0, end);
  buffered_.erase(0, end + 1);
  return line;
}

std::size_t PipeReader::readAvailable(std::span<std::byte> bytes) {
  while (!stop_.stop_requested() && std::chrono::steady_clock::now() < deadline_) {
    if (waitUntilReadable(pipe_, std::chrono::milliseconds(10))) return std::max(readSome(pipe_, bytes), 0);
  }
  throw Error("stopped", "Decoding was stopped.");
}

}  // namespace mainimage
