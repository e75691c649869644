#include "runtime/media/video/frame_stream.h"

#include <fmt/format.h>

#include "compat/base/text.h"

namespace mainimage {
namespace {

// PAM frames carry no timestamps, so the metadata filter prints them in microseconds to file descriptor 3. It
// only prints frames that have a tag, so one is added. Afterwards the frames get new, distinct timestamps, so
// that ffmpeg merges none of them.
constexpr const char* kPrintTimes =
    "settb=AVTB,metadata=delete,metadata=add:key=seen:value=1,metadata=print:direct=1:file='pipe\\:3',"
    "setpts=N/TB";

/// Returns the number after `label` on the next line that contains the label.
std::optional<double> nextNumber(PipeReader& reader, std::string_view label) {
  while (const std::optional<std::string> line = reader.readLine()) {
    if (const std::size_t at = line->find(label); at != std::string::npos)
      return leadingNumber(line->substr(at + label.size()));
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> FrameStream::outputArguments(const std::string& filters) {
  return {"-map",      "0:V:0",       "-vf",      fmt::format("{},vflip,{}", kPrintTimes, filters),
          "-fps_mode", "passthrough", "-pix_fmt", "rgba",
          "-c:v",      "pam",         "-threads", "1",
          "-f",        "image2pipe",  "pipe:1"};
}

FrameStream::FrameStream(const std::vector<std::string>& command, const std::stop_token& stop)
    : ffmpeg_(command, ChildProcess::Pipe::StdoutAndFd3),
      images_(ffmpeg_.pipe(), stop),
      times_(ffmpeg_.extraPipe(), stop) {}

std::optional<LiveFrame> FrameStream::next() {
  const std::optional<double> width = nextNumber(images_, "WIDTH");
  const std::optional<double> height = nextNumber(images_, "HEIGHT");
  if (!width || !height || !nextNumber(images_, "ENDHDR")) return std::nullopt;

  Image image{.size = {static_cast<int>(*width), static_cast<int>(*height)}};
  image.texels.resize(image.size.area() * 4);
  if (images_.read(std::as_writable_bytes(std::span(image.texels))) < image.texels.size())
    return std::nullopt;
  const std::optional<double> microseconds = nextNumber(times_, " pts:");
  if (!microseconds) return std::nullopt;
  return LiveFrame{std::make_shared<const Image>(std::move(image)), *microseconds / 1e6};
}

}  // namespace mainimage
