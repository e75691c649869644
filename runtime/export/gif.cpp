#include "runtime/export/gif.h"

#include <absl/strings/str_split.h>

#include "compat/base/diagnostic.h"
#include "compat/os/child_process.h"

namespace mainimage {
namespace {

std::string commentExtensionOf(const std::string& comment) {
  constexpr int kMaxBlockBytes = 255;
  std::string bytes = "\x21\xFE";
  for (const auto block : absl::StrSplit(comment, absl::ByLength(kMaxBlockBytes)))
    bytes += static_cast<char>(block.size()) + std::string(block);
  return bytes + '\0';
}

/// The header, the palette and the extension that makes a GIF loop must stay at the start.
std::size_t endOfGifHeader(std::string_view gif) {
  constexpr std::size_t kHeaderBytes = 13;
  constexpr std::size_t kLoopExtensionBytes = 19;
  const auto flags = static_cast<std::uint8_t>(gif.at(10));
  const std::size_t end = kHeaderBytes + ((flags & 0x80) != 0 ? std::size_t{6} << (flags & 7) : 0);
  return gif.substr(end).starts_with("\x21\xFF") ? end + kLoopExtensionBytes : end;
}

}  // namespace

void writeGif(const std::vector<std::string>& ffmpeg, const std::string& comment, const PendingFile& file) {
  ChildProcess encoder(ffmpeg, ChildProcess::Pipe::Stdout);
  PipeReader reader(encoder.pipe(), {});
  const FileDescriptor output = openForWriting(file.path());
  std::string block;
  for (bool isFirst = true;; isFirst = false) {
    block.resize(1 << 16);
    block.resize(reader.read(std::as_writable_bytes(std::span(block))));
    if (block.empty()) break;
    if (isFirst && !comment.empty()) block.insert(endOfGifHeader(block), commentExtensionOf(comment));
    checkWritten(writeAll(output.number(), std::as_bytes(std::span(block))), "the GIF");
  }
  if (const ChildProcess::Result result = encoder.wait(); !result.succeeded)
    throw SystemError("encoder", "ffmpeg could not write the GIF: " + result.errorText);
}

}  // namespace mainimage
