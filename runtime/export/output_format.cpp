#include "runtime/export/output_format.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/base/diagnostic.h"
#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/os/paths.h"

namespace mainimage {
namespace {

// clang-format off
constexpr auto kRgbaLayouts = std::to_array<FrameLayout>({{}, {.depth = 16}});
constexpr auto kJpegLayouts = std::to_array<FrameLayout>({{.hasAlpha = false}});
constexpr auto kExrLayouts = std::to_array<FrameLayout>({{.depth = 32}, {.depth = 16}});
constexpr auto kGifLayouts = std::to_array<FrameLayout>({{}});
constexpr auto kH264Layouts = std::to_array<FrameLayout>({
    {"nv12", 8, false, "Y UV", {2, 2}, true},
    {"yuv444p", 8, false, "Y U V"},
    {"yuv420p10le", 10, false, "Y U V", {2, 2}, true},
    {"yuv444p10le", 10, false, "Y U V"}});
constexpr auto kVp9Layouts = std::to_array<FrameLayout>({
    {"nv12", 8, false, "Y UV", {2, 2}},
    {"yuva420p", 8, true, "Y U V A", {2, 2}},
    {"yuv420p10le", 10, false, "Y U V", {2, 2}}});
constexpr auto kProResLayouts = std::to_array<FrameLayout>({
    {"yuv422p10le", 10, false, "Y U V", {2, 1}, false, "-profile:v hq"},
    {"yuva444p10le", 10, true, "Y U V A", {}, false, "-profile:v 4444"}});
// clang-format on

constexpr auto kH264 =
    std::to_array<VideoEncoder>({{"libx264", "-preset {preset} -crf {crf}"},
                                 {"libopenh264", "-b:v {bitrate}"},
                                 {"h264_nvenc", "-b:v {bitrate}"},
                                 {"h264_vaapi", "-init_hw_device vaapi -vf hwupload -b:v {bitrate}"},
                                 {"h264_qsv", "-b:v {bitrate}"},
                                 {"h264_amf", "-b:v {bitrate}"},
                                 {"h264_v4l2m2m", "-b:v {bitrate}"}});
constexpr std::array kVp9 = {VideoEncoder{"libvpx-vp9", "-b:v 0 -crf {crf} -row-mt 1 -cpu-used 4"}};
constexpr std::array kProRes = {VideoEncoder{"prores_ks", "-vendor apl0"}};
// This is a GIF's first pass; see PendingGif. Frames beyond 50 a second are dropped, because a GIF counts in
// hundredths of a second, and browsers slow down any frame that lasts less than two.
constexpr std::array kGifFrames = {VideoEncoder{
    "ffvhuff",
    "-filter_complex fps='min(source_fps,50)',split[frames][all];[all]palettegen={colors}[palette] -map "
    "[frames]"}};

// clang-format off
constexpr auto kOutputFormats = std::to_array<OutputFormat>({
    {.extension = ".png", .kind = OutputKind::Image, .layouts = kRgbaLayouts, .startImage = startPng,
     .trailer = "IEND\xAE\x42\x60\x82"},
    {.extension = ".jpg", .kind = OutputKind::Image, .layouts = kJpegLayouts, .startImage = startJpeg,
     .maxImageSize = 65500, .trailer = "\xFF\xD9"},
    {.extension = ".exr", .kind = OutputKind::Image, .layouts = kExrLayouts, .startImage = startExr, .isLinear = true},
    {.extension = ".mp4", .kind = OutputKind::Video, .layouts = kH264Layouts, .encoders = kH264,
     .audioArguments = "-c:a aac -b:a 256k", .muxerArguments = "-movflags +faststart -f mp4",
     .spherical = &kSphericalMp4, .defaultCrf = 18},
    {.extension = ".mov", .kind = OutputKind::Video, .layouts = kProResLayouts, .encoders = kProRes,
     .audioArguments = "-c:a pcm_s16le", .muxerArguments = "-movflags +faststart -f mov", .spherical = &kSphericalMp4},
    {.extension = ".webm", .kind = OutputKind::Video, .layouts = kVp9Layouts, .encoders = kVp9,
     .audioArguments = "-c:a libopus -b:a 192k", .muxerArguments = "-f webm", .spherical = &kSphericalWebm,
     .defaultCrf = 28},
    {.extension = ".gif", .kind = OutputKind::Video, .layouts = kGifLayouts, .encoders = kGifFrames,
     .muxerArguments = "-pix_fmt bgra -f nut file:{frames} -map [palette] -c:v png -f image2pipe", .hasPalette = true,
     .maxDefaultFrameRate = 50},
    {.extension = ".wav", .kind = OutputKind::Audio, .layouts = kRgbaLayouts},
});
// clang-format on
constexpr OutputFormat kRawFormat = {.extension = "-", .kind = OutputKind::Raw, .layouts = kRgbaLayouts};

const OutputFormat& outputFormatOf(const std::string& name) {
  if (name == "-") return kRawFormat;
  std::string extension = lowercase(std::filesystem::path(name).extension().string());
  if (extension == ".jpeg") extension = ".jpg";
  std::string extensions;
  for (const OutputFormat& format : kOutputFormats) {
    if (extension == format.extension) return format;
    extensions += fmt::format("{}, ", format.extension);
  }
  throw InputError("bad-output",
                   fmt::format("The output {} must end in {}or be - for raw frames.", name, extensions));
}

}  // namespace

FrameLayout OutputFormat::layoutFor(const Job& job) const {
  const bool isEven = job.size.width % 2 == 0 && job.size.height % 2 == 0;
  for (const FrameLayout& layout : layouts) {
    const bool hasDepth =
        !job.depth || (*job.depth == 8 ? layout.depth == 8 : layout.depth > 8 && layout.depth <= 16);
    if (hasDepth && (layout.hasAlpha || !job.keepsAlpha) && (isEven || !layout.needsEvenSize)) return layout;
  }
  if (job.keepsAlpha && !holdsAlpha())
    throw InputError("bad-output",
                     fmt::format("A {} file cannot hold alpha. Use .png, .exr, .mov or .webm.", extension));
  throw InputError("bad-output",
                   fmt::format("A {} file cannot have --depth {}{}. Leave that out, or use another format.",
                               extension, job.depth.value_or(8), job.keepsAlpha ? " with --alpha" : ""));
}

std::span<const OutputFormat> outputFormats() {
  return kOutputFormats;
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
  for (const auto& entry :
       std::filesystem::directory_iterator(pathFrom(".", pathOf().parent_path()), missing)) {
    const std::string name = entry.path().filename().string();
    std::int64_t frame = 0;
    const bool hasNumber =
        absl::SimpleAtoi(absl::StripSuffix(absl::StripPrefix(name, prefix), afterNumber_), &frame);
    if (hasNumber && frame >= 0 && pathOf(frame).filename() == name) frames.insert(frame);
  }
  return frames;
}

}  // namespace mainimage
