#include "runtime/export/output_format.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr FrameLayout kRgba;
constexpr FrameLayout kNv12 = {"nv12", PixelFormat::Rgba8, "Y UV", 2};
constexpr FrameLayout kYuv444 = {"yuv444p", PixelFormat::Rgba8, "Y U V", 1};
constexpr FrameLayout kYuva420 = {"yuva420p", PixelFormat::Rgba8, "Y U V A", 2};

constexpr auto kH264 =
    std::to_array<VideoEncoder>({{"libx264", "-preset {preset} -crf {crf}"},
                                 {"libopenh264", "-b:v {bitrate}"},
                                 {"h264_nvenc", "-b:v {bitrate}"},
                                 {"h264_vaapi", "-init_hw_device vaapi -vf hwupload -b:v {bitrate}"},
                                 {"h264_qsv", "-b:v {bitrate}"},
                                 {"h264_amf", "-b:v {bitrate}"},
                                 {"h264_v4l2m2m", "-b:v {bitrate}"}});
constexpr std::array kVp9 = {VideoEncoder{"libvpx-vp9", "-b:v 0 -crf {crf} -row-mt 1 -cpu-used 4"}};
// Frames beyond 50 a second are dropped, because a GIF counts in hundredths of a second, and browsers slow
// down any frame that lasts less than two. Each frame gets its own palette, since one for the whole video
// would keep every frame in memory.
constexpr std::array kGif = {VideoEncoder{"gif",
                                          "-filter_complex "
                                          "fps='min(source_fps,50)',split[a][b];[a]palettegen=stats_mode="
                                          "single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4"}};

constexpr auto kToPng = [](const Frame& frame, bool withAlpha, int) { return encodePng(frame, withAlpha); };
constexpr auto kToJpeg = [](const Frame& frame, bool, int quality) { return encodeJpeg(frame, quality); };

// clang-format off
constexpr auto kOutputFormats = std::to_array<OutputFormat>({
    {.extension = ".png", .kind = OutputKind::Image, .alphaLayout = kRgba, .encodeImage = kToPng,
     .trailer = "IEND\xAE\x42\x60\x82"},
    {.extension = ".jpg", .kind = OutputKind::Image, .encodeImage = kToJpeg, .trailer = "\xFF\xD9"},
    {.extension = ".jpeg", .kind = OutputKind::Image, .encodeImage = kToJpeg, .trailer = "\xFF\xD9"},
    {.extension = ".mp4", .kind = OutputKind::Video, .layout = kNv12, .oddSizeLayout = kYuv444, .encoders = kH264,
     .audioArguments = "-c:a aac -b:a 256k", .muxerArguments = "-metadata comment={comment} -movflags +faststart -f mp4",
     .defaultCrf = 18},
    {.extension = ".webm", .kind = OutputKind::Video, .layout = kNv12, .alphaLayout = kYuva420, .encoders = kVp9,
     .audioArguments = "-c:a libopus -b:a 192k", .muxerArguments = "-metadata comment={comment} -f webm",
     .defaultCrf = 28},
    {.extension = ".gif", .kind = OutputKind::Video, .alphaLayout = kRgba, .encoders = kGif,
     .muxerArguments = "-f gif", .maxDefaultFrameRate = 50},
    {.extension = ".wav", .kind = OutputKind::Audio, .alphaLayout = kRgba},
});
// clang-format on
constexpr OutputFormat kRawFormat = {.extension = "-", .kind = OutputKind::Raw, .alphaLayout = kRgba};

const OutputFormat& outputFormatOf(const std::string& name) {
  if (name == "-") return kRawFormat;
  std::string extensions;
  for (const OutputFormat& format : kOutputFormats) {
    if (lowercase(std::filesystem::path(name).extension().string()) == format.extension) return format;
    extensions += fmt::format("{}, ", format.extension);
  }
  throw InputError("bad-output",
                   fmt::format("The output {} must end in {}or be - for raw frames.", name, extensions));
}

}  // namespace

std::span<const OutputFormat> outputFormats() {
  return kOutputFormats;
}

FrameLayout OutputFormat::layoutFor(const Job& job) const {
  if (job.keepsAlpha && alphaLayout) return *alphaLayout;
  return job.size.width % 2 != 0 || job.size.height % 2 != 0 ? oddSizeLayout.value_or(layout) : layout;
}

OutputName::OutputName(const std::string& name) : format_(&outputFormatOf(name)), beforeNumber_(name) {
  if (kind() != OutputKind::Image) return;
  // Only %d and %0Nd in the file's own name count, so "100%.png" and "my%20docs/x.png" are plain names.
  const std::string file = std::filesystem::path(name).filename().string();
  const std::vector<Match> numbers = Pattern(R"(%(?:0(\d{0,2}))?d)").findAll(file);
  if (numbers.empty()) return;
  afterNumber_ = file.substr(numbers.back().end);
  beforeNumber_.resize(name.size() - afterNumber_.size() - numbers.back()[0].size());
  digits_ = std::max(1, std::stoi(fmt::format("0{}", numbers.back()[1])));
}

std::filesystem::path OutputName::pathOf(std::int64_t frame) const {
  return isSequence() ? fmt::format("{}{:0{}}{}", beforeNumber_, frame, digits_, afterNumber_)
                      : beforeNumber_;
}

std::set<std::int64_t> OutputName::existingFrames() const {
  std::set<std::int64_t> frames;
  const std::string prefix = std::filesystem::path(beforeNumber_).filename().string();
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator("." / pathOf().parent_path(), missing)) {
    const std::string name = entry.path().filename().string();
    std::int64_t frame = 0;
    const bool hasNumber =
        absl::SimpleAtoi(absl::StripSuffix(absl::StripPrefix(name, prefix), afterNumber_), &frame);
    if (hasNumber && frame >= 0 && pathOf(frame).filename() == name) frames.insert(frame);
  }
  return frames;
}

}  // namespace mainimage
