#include "runtime/media/ffmpeg/ffmpeg_input.h"

#include <fmt/format.h>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr const char* kSelfContainedFormats =
    "aac,ac3,aiff,ape,apng,asf,au,avi,caf,eac3,flac,flv,gif,ivf,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,w64,wav,"
    "wv,yuv4mpegpipe";

}  // namespace

FfmpegInput::Words FfmpegInput::command(Words before, const Words& after) const {
  before.insert(before.end(), {"-v", "error", "-protocol_whitelist", "file", "-format_whitelist",
                               kSelfContainedFormats, "-i", url()});
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

InputError FfmpegInput::failure(const std::string& reason) const {
  return {"bad-media", fmt::format("cannot play {}: {}", file_.name, plainly(reason))};
}

Diagnostic FfmpegInput::damage(const std::string& errorText) const {
  return {Severity::Warning, "damaged-media",
          fmt::format("{} is damaged, and plays only in part: {}", file_.name, plainly(errorText))};
}

std::string FfmpegInput::plainly(const std::string& errorText) const {
  if (errorText.find("not on whitelist") != std::string::npos)
    return "it is a playlist, a script or another kind of file that holds no music or video of its own";
  if (errorText.find("matches no streams") != std::string::npos) return "it has no sound";
  if (errorText.find(url() + ": Invalid") != std::string::npos)
    return "it is damaged, or is not music or video";
  std::string_view line = splitLines(errorText).back();
  // As "[flac @ 0x55d0] invalid residual".
  if (const std::size_t end = line.find("] "); line.starts_with('[') && end != std::string::npos)
    line.remove_prefix(end + 2);
  if (line.starts_with(url() + ": ")) line.remove_prefix(url().size() + 2);
  return std::string(line);
}

}  // namespace mainimage
