#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/os/child_process.h"
#include "runtime/media/ffmpeg/ffmpeg_input.h"

namespace mainimage {
namespace {

using EntryVisitor = std::function<void(const std::string& key, const std::string& value)>;

/// Calls `visit` with each of the `entries` that ffprobe reports. Streams and packets are limited to
/// `stream`.
void probe(const FfmpegInput& input, const std::string& entries, const std::stop_token& stop,
           const EntryVisitor& visit, const char* stream = "V:0") {
  ChildProcess ffprobe(input.command({"ffprobe"}, {"-select_streams", stream, "-show_entries", entries, "-of",
                                                   "default=noprint_wrappers=1"}),
                       ChildProcess::Pipe::Stdout);
  PipeReader output(ffprobe.pipe(), stop);
  while (const std::optional<std::string> line = output.readLine()) {
    const std::size_t equals = line->find('=');
    visit(line->substr(0, equals), line->substr(equals + 1));
  }
  if (const ChildProcess::Result result = ffprobe.wait(); !result.succeeded)
    throw input.failure(input.explain(result.errorText));
}

/// Measures a file that declares no duration, such as one recorded by a browser.
double endOfLastPacket(const FfmpegInput& input, const std::stop_token& stop) {
  double start = 0;
  double end = 0;
  probe(input, "packet=pts_time,duration_time", stop, [&](const std::string& key, const std::string& value) {
    constexpr double kDefaultFrameSeconds = 1.0 / 30;
    const double number = leadingNumber(value);
    if (key == "pts_time") start = number;
    if (key == "duration_time") end = std::max(end, start + (number > 0 ? number : kDefaultFrameSeconds));
  });
  return end;
}

}  // namespace

VideoInfo FfmpegInput::probeVideo(const std::stop_token& stop) const {
  std::map<std::string, std::string> entries;
  probe(*this,
        "format=duration,start_time:stream=width,height,sample_aspect_ratio,codec_name,pix_fmt,color_space,"
        "color_transfer:stream_tags=alpha_mode:stream_side_data=rotation",
        stop, [&](const std::string& key, const std::string& value) { entries[lowercase(key)] = value; });

  const std::string& aspect = entries["sample_aspect_ratio"];
  const double stretch = leadingNumber(aspect) / leadingNumber(aspect.substr(aspect.find(':') + 1));
  double width = leadingNumber(entries["width"]);
  double height = leadingNumber(entries["height"]);
  if (width < 1 || height < 1) throw failure("It has no video.");
  // Like a browser, this stretches one side for non-square pixels, and never shrinks the other.
  if (stretch > 1) width = std::round(width * stretch);
  if (stretch > 0 && stretch < 1) height = std::round(height / stretch);
  if (std::lround(leadingNumber(entries["rotation"]) / 90) % 2 != 0) std::swap(width, height);
  if (std::max(width, height) > kMaxVideoSize) {
    throw failure(
        fmt::format("It is {}x{}, and the limit is {} pixels per side.", width, height, kMaxVideoSize));
  }

  double seconds = leadingNumber(entries["duration"]);
  if (seconds <= 0) seconds = endOfLastPacket(*this, stop) - leadingNumber(entries["start_time"]);
  if (seconds <= 0) throw failure("It has no frames.");
  VideoInfo video = {{static_cast<int>(width), static_cast<int>(height)},
                     seconds,
                     entries["codec_name"],
                     entries["pix_fmt"]};

  // WebM stores alpha beside the colours, and only libvpx decodes it.
  if (entries["tag:alpha_mode"] == "1" && (video.codec == "vp8" || video.codec == "vp9"))
    video.inputOptions = {"-c:v", video.codec == "vp8" ? "libvpx" : "libvpx-vp9"};
  static const Pattern withAlpha("yuva|gbrap|rgba|bgra|argb|abgr|pal8");
  video.hasAlpha = !video.inputOptions.empty() || !withAlpha.findAll(video.pixelFormat).empty();

  const bool isPq = entries["color_transfer"] == "smpte2084";
  video.isHdr = isPq || entries["color_transfer"] == "arib-std-b67";
  // Like other players, this guesses an untagged video's colour matrix from its size.
  constexpr int kMinHdSize = 720;
  const char* guess = video.isHdr ? "bt2020" : std::min(width, height) >= kMinHdSize ? "bt709" : "auto";
  video.filters = fmt::format("scale={}:{}:in_color_matrix={}", width, height,
                              entries["color_space"] == "unknown" ? guess : "auto");
  if (video.isHdr) video.filters += ',' + toneMapFilters(isPq);
  return video;
}

AudioInfo FfmpegInput::probeAudio() const {
  std::map<std::string, std::string> entries;
  probe(
      *this, "format=format_name,duration:stream=codec_name", {},
      [&](const std::string& key, const std::string& value) { entries[key] = value; }, "a:0");
  return {entries["format_name"], entries["codec_name"], leadingNumber(entries["duration"])};
}

}  // namespace mainimage
