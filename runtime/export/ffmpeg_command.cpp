#include "runtime/export/ffmpeg_command.h"

#include <fmt/format.h>

namespace mainimage {
namespace {

using Words = std::vector<std::string>;

constexpr int kDefaultH264Crf = 18;
constexpr int kDefaultVp9Crf = 28;

// A palette for each frame, since one for the whole film would keep every frame in memory.
constexpr const char* kGifFilter =
    "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4";

const char* pixelFormatOf(FrameLayout layout) {
  switch (layout) {
    case FrameLayout::Nv12: return "nv12";
    case FrameLayout::Yuv444: return "yuv444p";
    case FrameLayout::Yuva420: return "yuva420p";
    default: return "rgba";
  }
}

void add(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words colorTags() {
  return {"-color_range",
          "tv",
          "-colorspace",
          "bt709",
          "-color_primaries",
          "bt709",
          "-color_trc",
          "bt709",
          "-chroma_sample_location",
          "center"};
}

Words soundWords(OutputFormat format, const ScratchFile& sound) {
  Words words = {
      "-probesize",          "32", "-f", "s16le", "-ar", std::to_string(kSampleRate), "-ac", "2", "-i",
      "file:" + sound.path()};
  add(words, format == OutputFormat::Mp4 ? Words{"-c:a", "aac", "-b:a", "256k"}
                                         : Words{"-c:a", "libopus", "-b:a", "192k"});
  return words;
}

Words encoderWords(OutputFormat format, const SinkOptions& options) {
  if (format == OutputFormat::Gif) return {"-filter_complex", kGifFilter, "-f", "gif"};
  Words words = colorTags();
  if (format == OutputFormat::Mp4) {
    add(words,
        {"-c:v", "libx264", "-preset", options.preset, "-crf",
         std::to_string(options.crf.value_or(kDefaultH264Crf)), "-movflags", "+faststart", "-f", "mp4"});
  } else {
    add(words,
        {"-c:v", "libvpx-vp9", "-b:v", "0", "-crf", std::to_string(options.crf.value_or(kDefaultVp9Crf)),
         "-row-mt", "1", "-cpu-used", "4", "-f", "webm"});
  }
  return words;
}

}  // namespace

FrameLayout videoLayout(OutputFormat format, const Job& job) {
  if (format == OutputFormat::Gif) return FrameLayout::Rgba;
  if (job.keepsAlpha) return FrameLayout::Yuva420;
  const bool isOdd = job.size.width % 2 != 0 || job.size.height % 2 != 0;
  return format == OutputFormat::Mp4 && isOdd ? FrameLayout::Yuv444 : FrameLayout::Nv12;
}

Words ffmpegCommand(OutputFormat format, const Job& job, const SinkOptions& options,
                    const std::filesystem::path& file) {
  const FrameLayout layout = videoLayout(format, job);
  // Without -xerror, ffmpeg 5 ends with status 0 when the disk fills as it closes the file.
  Words words = {"ffmpeg",
                 "-v",
                 "error",
                 "-xerror",
                 "-y",
                 "-f",
                 "rawvideo",
                 "-pixel_format",
                 pixelFormatOf(layout),
                 "-video_size",
                 fmt::format("{}x{}", job.size.width, job.size.height),
                 "-framerate",
                 fmt::format("{}", job.input.framesPerSecond)};
  // Tagging the input too keeps ffmpeg 7 from converting it.
  if (layout != FrameLayout::Rgba) add(words, colorTags());
  add(words, {"-i", "pipe:0"});
  if (options.sound) add(words, soundWords(format, *options.sound));
  add(words, encoderWords(format, options));
  words.push_back("file:" + file.string());
  return words;
}

}  // namespace mainimage
