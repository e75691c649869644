#include "runtime/media/ffmpeg/ffmpeg_input.h"

#include <fmt/format.h>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr const char* kSelfContainedFormats =
    "aac,ac3,aiff,ape,apng,asf,au,avi,caf,eac3,flac,flv,gif,ivf,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,w64,wav,"
    "wv,yuv4mpegpipe";

}  // namespace

FfmpegInput::Arguments FfmpegInput::command(Arguments before, const Arguments& after) const {
  before.insert(before.end(), {"-v", "error", "-protocol_whitelist", "file", "-format_whitelist",
                               kSelfContainedFormats, "-i", "file:" + path.string()});
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

InputError FfmpegInput::failure(const std::string& reason) const {
  return {"bad-media", fmt::format("Cannot play {}. {}", name, reason)};
}

std::string FfmpegInput::explain(const std::string& errorText) const {
  const auto mentions = [&](const std::string& text) { return errorText.find(text) != std::string::npos; };
  const std::string prefix = "file:" + path.string() + ": ";
  if (mentions("not on whitelist"))
    return "It is a playlist, a script or another kind of file that has no audio or video of its own.";
  if (mentions("matches no streams")) return "It has no audio.";
  // The second form is that of FFmpeg 6.1 and later.
  if (mentions(prefix + "Invalid") || mentions("Error opening input: Invalid"))
    return "It is damaged, or is not audio or video.";
  std::string_view line = splitLines(errorText).back();
  // This removes the component's name from a line such as "[flac @ 0x55d0] invalid residual".
  if (const std::size_t end = line.find("] "); line.starts_with('[') && end != std::string::npos)
    line.remove_prefix(end + 2);
  if (line.starts_with(prefix)) line.remove_prefix(prefix.size());
  return fmt::format("ffmpeg says: {}", line);
}

}  // namespace mainimage
