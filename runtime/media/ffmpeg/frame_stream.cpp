#include "runtime/media/ffmpeg/frame_stream.h"

#include <fmt/format.h>

#include "compat/base/text.h"

namespace mainimage {
namespace {

// No format that is this easy to read carries times, so a filter prints them, in microseconds, to the
// side pipe. It prints only frames that have a tag. Then frames are renumbered, lest any be merged.
constexpr const char* kPrintTimes =
    "settb=AVTB,metadata=delete,metadata=add:key=seen:value=1,metadata=print:direct=1:file='pipe\\:3',"
    "setpts=N/TB";

/// The number after `label` on the next line that has that label.
std::optional<double> nextNumber(PipeReader& reader, std::string_view label) {
  while (const std::optional<std::string> line = reader.readLine()) {
    if (const std::size_t at = line->find(label); at != std::string::npos)
      return leadingNumber(line->substr(at + label.size()));
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> FrameStream::outputWords(const std::string& scaling) {
  return {"-map",      "0:V:0",       "-vf",      fmt::format("{},vflip,scale={}", kPrintTimes, scaling),
          "-fps_mode", "passthrough", "-pix_fmt", "rgba",
          "-c:v",      "pam",         "-threads", "1",
          "-f",        "image2pipe",  "pipe:1"};
}

FrameStream::FrameStream(const std::vector<std::string>& command, const std::stop_token& stop)
    : ffmpeg_(command, ChildProcess::Pipe::FromItsOutputAndSide),
      pictures_(ffmpeg_.pipe(), stop),
      times_(ffmpeg_.sidePipe(), stop) {}

std::optional<VideoFrame> FrameStream::next() {
  const std::optional<double> width = nextNumber(pictures_, "WIDTH");
  const std::optional<double> height = nextNumber(pictures_, "HEIGHT");
  if (!width || !height || !nextNumber(pictures_, "ENDHDR")) return std::nullopt;

  Image picture{.size = {static_cast<int>(*width), static_cast<int>(*height)}};
  picture.texels.resize(picture.size.area() * 4);
  if (pictures_.read(std::as_writable_bytes(std::span(picture.texels))) < picture.texels.size())
    return std::nullopt;
  const std::optional<double> microseconds = nextNumber(times_, " pts:");
  if (!microseconds) return std::nullopt;
  return VideoFrame{*microseconds / 1e6, std::make_shared<const Image>(std::move(picture))};
}

}  // namespace mainimage
