// Videos are encoded by an ffmpeg child process, since linking its libraries would slow every start.
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "compat/os/child_process.h"
#include "compat/os/files.h"
#include "runtime/export/earlier_output.h"
#include "runtime/export/gif.h"
#include "runtime/export/sinks.h"
#include "runtime/export/soundtrack.h"

namespace mainimage {
namespace {

// Without -xerror, ffmpeg 5 exits with status 0 if the disk fills while it closes the file.
constexpr const char* kFfmpeg = "ffmpeg -v error -xerror -nostdin -y";
constexpr const char* kColorTags =
    "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
constexpr const char* kMetadata =
    "-metadata title={title} -metadata artist={author} -metadata copyright={licence} -metadata "
    "comment={comment}";
// A faint ordered dither softens banding. Unlike error diffusion, it does not change the pixels of areas that
// stand still, so it is both smaller and closer to the image.
constexpr const char* kGifSecondPass =
    "-f nut -i file:{frames} -f image2pipe -c:v png -i file:{palette} "
    "-lavfi paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle -f gif -";

class VideoSink : public FrameSink {
 public:
  VideoSink(const OutputName& name, const Job& job, SinkOptions options)
      : path_(name.pathOf()), format_(name.format()), job_(job), options_(std::move(options)) {
    if (format_.hasPalette) gif_.emplace();
    // The first encoder nearly always works, so it is started while the encoders are still being probed.
    start(format_.encoders.front());
    if (format_.encoders.size() > 1)
      probing_ = std::async(std::launch::async, [this] { return findEncoder(); });
    if (!format_.layouts.front().needsEvenSize || layout_.needsEvenSize) return;
    options_.report(
        {Severity::Note, "odd-size",
         "H.264 can hold an odd width or height only as 4:4:4, which phones and QuickTime do not play."});
  }

  [[nodiscard]] FrameLayout layout() const override { return layout_; }

  void write(const Frame& frame) override {
    if (probing_.valid()) switchTo(probing_.get());
    if (writeAll(ffmpeg_->pipe(), frame.rows) != 0) fail(ffmpeg_->wait());
    ++written_;
  }

  void finish(bool isComplete) override {
    std::unique_ptr<PendingFile> file = std::move(file_);
    if (written_ == 0) return ffmpeg_.reset();
    const bool trimsSound = options_.sound && !isComplete;
    if (trimsSound) options_.sound->shorten(job_.sampleOf(written_) * Soundtrack::kBytesPerSample);
    if (const ChildProcess::Result result = ffmpeg_->wait(); !result.succeeded) fail(result);
    if (trimsSound || (options_.sound && options_.isSoundLive)) replaceSound(file);
    if (gif_) writeGif(argumentsOf(fmt::format("{} {}", kFfmpeg, kGifSecondPass)), gifComment(), *file);
    if (isSpherical()) tagAsSpherical(file->path(), *format_.spherical);
    if (isComplete) return commitShard(*file, path_, options_.shard);

    const std::filesystem::path kept = commitBeside(*file, path_, "partial");
    options_.report(
        {Severity::Note, "interrupted",
         fmt::format("Interrupted. {} holds the {} frames drawn so far.", kept.string(), written_)});
  }

 private:
  /// The other encoders take only the usual pixel format.
  [[nodiscard]] bool needsFirstEncoder() const {
    return std::string_view(layout_.ffmpegName) != format_.layouts.front().ffmpegName;
  }

  [[nodiscard]] bool isSpherical() const { return job_.isEquirect && format_.spherical != nullptr; }

  [[nodiscard]] std::string gifComment() const {
    const auto& [title, author, url, licence] = options_.credit;
    std::vector<std::string> lines = {title, author, url, licence, commentOf(options_.shard)};
    std::erase(lines, "");
    return absl::StrJoin(lines, "\n");
  }

  /// Splits `text` before it fills in the placeholders, so that a user's value always stays one argument.
  [[nodiscard]] std::vector<std::string> argumentsOf(const std::string& text,
                                                     const PendingFile* input = nullptr,
                                                     const PendingFile* output = nullptr) const {
    const int crf = options_.crf.value_or(format_.defaultCrf);
    // This gives encoders without a constant rate factor about the same quality. Adding 6 to the CRF halves
    // the bitrate.
    const double bitsPerPixel = 0.25 * std::exp2((format_.defaultCrf - crf) / 6.0);
    const double bitrate = bitsPerPixel * static_cast<double>(job_.size.area()) * job_.frameRate();
    const std::vector<std::pair<std::string, std::string>> values = {
        {"{size}", fmt::format("{}x{}", job_.size.width, job_.size.height)},
        {"{rate}", fmt::to_string(job_.frameRate())},
        {"{pixels}", layout_.ffmpegName},
        {"{crf}", std::to_string(crf)},
        {"{preset}", options_.preset},
        {"{bitrate}", fmt::format("{:.0f}", std::clamp(bitrate, 1e6, 2e8))},
        {"{colors}", std::to_string(options_.colors.value_or(256))},
        {"{title}", options_.credit.title},
        {"{author}", options_.credit.author},
        {"{licence}", options_.credit.licence},
        {"{track}", isSpherical() ? format_.spherical->trackTitle() : ""},
        {"{frames}", gif_ ? gif_->frames.path() : ""},
        {"{palette}", gif_ ? gif_->palette.path() : ""},
        {"{comment}", commentOf(options_.shard)},
        {"{sound}", options_.sound ? options_.sound->path() : ""},
        {"{input}", input != nullptr ? input->path().string() : ""},
        {"{output}", output != nullptr ? output->path().string() : ""}};
    std::vector<std::string> arguments = absl::StrSplit(text, ' ', absl::SkipEmpty());
    for (std::string& argument : arguments) absl::StrReplaceAll(values, &argument);
    return arguments;
  }

  [[nodiscard]] std::string soundArguments() const {
    if (!options_.sound) return "";
    return fmt::format("-probesize 32 -f s16le -ar {} -ac 2 -i file:{{sound}} {}", kSampleRate,
                       format_.audioArguments);
  }

  [[nodiscard]] std::string outputArguments() const {
    return fmt::format("{} {} {} file:{}", kMetadata, isSpherical() ? "-metadata:s:v:0 title={track}" : "",
                       format_.muxerArguments, gif_ ? "{palette}" : "{output}");
  }

  void start(const VideoEncoder& encoder) {
    // The input gets the colour tags too, because ffmpeg 7 would otherwise convert its colours.
    const std::string tags =
        *layout_.planes == '\0'
            ? ""
            : fmt::format("{} -chroma_sample_location {}", kColorTags, layout_.depth > 8 ? "left" : "center");
    const std::string command = fmt::format(
        "{} -f rawvideo -pixel_format {{pixels}} -video_size {{size}} -framerate {{rate}} {} -i pipe:0 {} {} "
        "-c:v {} {} {} {}",
        kFfmpeg, tags, options_.isSoundLive ? "" : soundArguments(), tags, encoder.name, encoder.arguments,
        layout_.encoderArguments, outputArguments());
    ffmpeg_.emplace(argumentsOf(command, nullptr, file_.get()), ChildProcess::Pipe::Stdin);
  }

  /// ffmpeg also lists encoders whose library is a stub or whose hardware is absent, so each has to encode a
  /// frame.
  [[nodiscard]] const VideoEncoder* findEncoder() const {
    for (const VideoEncoder& encoder :
         format_.encoders.first(needsFirstEncoder() ? 1 : format_.encoders.size())) {
      // The first encoder accepts any size. It is probed without options, so that a wrong --preset does not
      // rule it out.
      const bool isFirst = &encoder == &format_.encoders.front();
      const std::string command = fmt::format(
          "{} -f lavfi -i color=size={}:rate={{rate}},format={{pixels}} -frames:v 1 -c:v {} {} -f null -",
          kFfmpeg, isFirst ? "16x16" : "{size}", encoder.name, isFirst ? "" : encoder.arguments);
      const auto result = ChildProcess(argumentsOf(command), {-1, -1, -1}).waitFor(std::chrono::seconds(30));
      if (result && result->succeeded) return &encoder;
    }
    return nullptr;
  }

  /// If no encoder has worked, the first keeps running, so that its own message can be shown.
  void switchTo(const VideoEncoder* encoder) {
    lacksEncoder_ = encoder == nullptr;
    if (lacksEncoder_ || encoder == &format_.encoders.front()) return;
    start(*encoder);
    options_.report({Severity::Note, "other-encoder",
                     fmt::format("This ffmpeg has no {}. Encoding with {}.", format_.encoders.front().name,
                                 encoder->name)});
  }

  /// ffmpeg 6 and later read the sound far ahead of the frames, so an interrupted video has too much of it.
  void replaceSound(std::unique_ptr<PendingFile>& file) const {
    if (file->path() == path_) return;  // A pipe or a device cannot be read back.
    auto trimmed = std::make_unique<PendingFile>(path_);
    const std::string command = fmt::format("{} -i file:{{input}} {} -map 0:v -map 1:a -c:v copy {}", kFfmpeg,
                                            soundArguments(), outputArguments());
    if (ChildProcess(argumentsOf(command, file.get(), trimmed.get()), {-1, -1, -1}).wait().succeeded)
      return file.swap(trimmed);
    options_.report(
        {Severity::Warning, "encoder",
         fmt::format("ffmpeg could not finish the audio of {}, so it is missing or too long. Check that the "
                     "disk has room.",
                     path_.string())});
  }

  [[noreturn]] void fail(const ChildProcess::Result& result) const {
    if (!lacksEncoder_)
      throw SystemError("encoder",
                        fmt::format("ffmpeg could not write {}: {}", path_.string(), result.errorText));
    const char* advice = needsFirstEncoder() ? "An MP4 with an odd size or --depth 16 needs an ffmpeg with "
                                               "libx264. Install one, or write a .webm file."
                                             : "No H.264 encoder of this ffmpeg works. Install an ffmpeg "
                                               "with libx264, or on Fedora the package "
                                               "openh264. A .webm file needs neither.";
    throw SystemError("encoder", fmt::format("{} ffmpeg said: {}", advice, result.errorText));
  }

  std::filesystem::path path_;
  const OutputFormat& format_;
  const Job& job_;
  SinkOptions options_;
  FrameLayout layout_ = format_.layoutFor(job_);
  std::unique_ptr<PendingFile> file_ = std::make_unique<PendingFile>(path_);
  std::optional<PendingGif> gif_;
  std::optional<ChildProcess> ffmpeg_;
  std::future<const VideoEncoder*> probing_;
  bool lacksEncoder_ = false;
  std::int64_t written_ = 0;
};

}  // namespace

std::unique_ptr<FrameSink> openVideoSink(const OutputName& name, const Job& job, const SinkOptions& options) {
  return std::make_unique<VideoSink>(name, job, options);
}

}  // namespace mainimage
