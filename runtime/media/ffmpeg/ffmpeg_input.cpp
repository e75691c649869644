#include "runtime/media/ffmpeg/ffmpeg_input.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <array>

#include "compat/base/text.h"
#include "compat/media/media_format.h"
#include "compat/os/child_process.h"

namespace mainimage {
namespace {

constexpr const char* kSelfContainedFormats =
    "aac,ac3,aiff,ape,apng,asf,au,avi,caf,eac3,flac,flv,gif,ivf,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,w64,wav,"
    "wv,yuv4mpegpipe,exr_pipe,tiff_pipe";

/// Returns a filter that maps each colour X, from 0 to 1, to `formula`. The filter uses a lookup table, so
/// any formula is fast.
std::string curveFilter(const std::string& formula) {
  return fmt::format(
      "lutrgb=r='{0}':g='{0}':b='{0}'",
      "st(0,val/maxval);maxval*clip(" + absl::StrReplaceAll(formula, {{"X", "ld(0)"}}) + ",0,1)");
}

// This ffmpeg expression encodes the linear value in its variable 1, ld(1), as sRGB.
constexpr const char* kSrgbFormula = "if(lte(ld(1),0.0031308),12.92*ld(1),1.055*pow(ld(1),1/2.4)-0.055)";

}  // namespace

FfmpegInput::Arguments FfmpegInput::command(Arguments before, const Arguments& after) const {
  // By default, ffmpeg slows a GIF frame of a hundredth of a second down to a tenth.
  if (detectMediaFormatOfFile(path) == MediaFormat::Gif) before.insert(before.end(), {"-min_delay", "1"});
  before.insert(before.end(), {"-v", "error", "-protocol_whitelist", "file", "-format_whitelist",
                               kSelfContainedFormats, "-i", "file:" + path.string()});
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

std::string FfmpegInput::convert(Arguments inputOptions, const Arguments& outputOptions) const {
  inputOptions.insert(inputOptions.begin(), "ffmpeg");
  ChildProcess ffmpeg(command(std::move(inputOptions), outputOptions), ChildProcess::Pipe::Stdout);
  PipeReader reader(ffmpeg.pipe(), {});
  std::string output;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = reader.read(std::as_writable_bytes(std::span(block))))
    output.append(block.data(), count);
  if (const ChildProcess::Result result = ffmpeg.wait(); !result.succeeded)
    throw failure(explain(result.errorText));
  return output;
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

std::string toneMapFilters(bool isPq) {
  // These are BT.2100's formulas for the light in nits. HLG's system gamma is applied to each colour alone.
  const std::string nits =
      isPq
          ? "10000*pow(max(pow(X,1/78.84375)-0.8359375,0)/(18.8515625-18.6875*pow(X,1/78.84375)),6.277394636)"
          : "1000*pow(if(lte(X,0.5),X*X/3,(exp((X-0.55991073)/0.17883277)+0.28466892)/12),1.2)";
  // Between the two curves, the 16 bits span this many times the reference white of BT.2408.
  constexpr int kHeadroom = 8;
  constexpr int kWhiteNits = 203;
  // Light up to this fraction of white stays as it is, and brighter light approaches white smoothly.
  constexpr double kKnee = 0.7;
  const std::string compressed = fmt::format(
      "st(1,{0}*X);st(1,if(lte(ld(1),{1}),ld(1),1-pow(1-{1},2)/(ld(1)+1-2*{1})))", kHeadroom, kKnee);
  constexpr const char* kBt2020ToBt709 =
      "colorchannelmixer=1.6605:-0.5876:-0.0728:0:-0.1246:1.1329:-0.0083:0:-0.0182:-0.1006:1.1187:0";
  return fmt::format("format=gbrp16le,{},{},{}",
                     curveFilter(fmt::format("{}/{}", nits, kHeadroom * kWhiteNits)), kBt2020ToBt709,
                     curveFilter(compressed + ";" + kSrgbFormula));
}

std::string linearToSrgbFilters() {
  return "format=gbrap16le,unpremultiply=inplace=1," + curveFilter(std::string("st(1,X);") + kSrgbFormula);
}

}  // namespace mainimage
