#include "runtime/media/ffmpeg/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "compat/base/text.h"
#include "compat/os/child_process.h"
#include "runtime/media/ffmpeg/media_limits.h"

namespace mainimage {
namespace {

using EntryVisitor = std::function<void(const std::string& key, const std::string& value)>;

/// Visits what ffprobe knows of `entries`. Streams and packets are those of the first video.
void probe(const FfmpegInput& input, const std::string& entries, const std::stop_token& stop,
           const EntryVisitor& visit) {
  ChildProcess ffprobe(input.command({"ffprobe"}, {"-select_streams", "V:0", "-show_entries", entries, "-of",
                                                   "default=noprint_wrappers=1"}),
                       ChildProcess::Pipe::FromItsOutput);
  PipeReader output(ffprobe.pipe(), stop);
  while (const std::optional<std::string> line = output.readLine()) {
    const std::size_t equals = line->find('=');
    visit(line->substr(0, equals), line->substr(equals + 1));
  }
  if (const ChildProcess::Result ending = ffprobe.wait(); !ending.succeeded)
    throw input.failure(ending.errorText);
}

/// For a file that does not state its length, as those that browsers record do not.
double endOfLastPacket(const FfmpegInput& input, const std::stop_token& stop) {
  double start = 0;
  double end = 0;
  probe(input, "packet=pts_time,duration_time", stop, [&](const std::string& key, const std::string& value) {
    constexpr double kUsualFrame = 1.0 / 30;
    const double number = leadingNumber(value);
    if (key == "pts_time") start = number;
    if (key == "duration_time") end = std::max(end, start + (number > 0 ? number : kUsualFrame));
  });
  return end;
}

}  // namespace

VideoInfo probeVideo(const FfmpegInput& input, const std::stop_token& stop) {
  std::map<std::string, std::string> stated;
  probe(input,
        "format=duration,start_time:stream=width,height,sample_aspect_ratio,color_space:stream_side_data="
        "rotation",
        stop, [&](const std::string& key, const std::string& value) { stated[key] = value; });

  const std::string& aspect = stated["sample_aspect_ratio"];
  const double stretch = leadingNumber(aspect) / leadingNumber(aspect.substr(aspect.find(':') + 1));
  double width = leadingNumber(stated["width"]);
  double height = leadingNumber(stated["height"]);
  if (width < 1 || height < 1) throw input.failure("it has no video");
  // As browsers do, stretch one side and never squeeze the other.
  if (stretch > 1) width = std::round(width * stretch);
  if (stretch > 0 && stretch < 1) height = std::round(height / stretch);
  if (std::lround(leadingNumber(stated["rotation"]) / 90) % 2 != 0) std::swap(width, height);
  if (std::max(width, height) > limits::kVideoSide) {
    throw input.failure(
        fmt::format("it is {}x{}, and the limit is {} pixels a side", width, height, limits::kVideoSide));
  }

  double seconds = leadingNumber(stated["duration"]);
  if (seconds <= 0) seconds = endOfLastPacket(input, stop) - leadingNumber(stated["start_time"]);
  if (seconds <= 0) throw input.failure("it has no frames");
  return {{static_cast<int>(width), static_cast<int>(height)}, seconds, stated["color_space"] != "unknown"};
}

double probeSeconds(const FfmpegInput& input) {
  double seconds = 0;
  probe(input, "format=duration", {},
        [&](const std::string& /*key*/, const std::string& value) { seconds = leadingNumber(value); });
  return seconds;
}

}  // namespace mainimage
