#include "player/devices/live_feed.h"

#include <fmt/format.h>

#include "player/devices/capture.h"
#include "runtime/media/audio/audio_file.h"
#include "runtime/media/live_input.h"
#include "runtime/media/video/video_file.h"

namespace mainimage {
namespace {

constexpr std::chrono::seconds kReopenInterval(1);

class MusicFeed : public LiveFeed {
 public:
  using LiveFeed::LiveFeed;

  [[nodiscard]] std::optional<Mixer::Voice> voice() const override {
    if (!file_) return std::nullopt;
    return [file = file_](std::int64_t first, std::span<StereoSample> samples) {
      file->read(first, samples, ReadMode::NonBlocking);
    };
  }

 private:
  void reopen(const CompiledShader& shader, double /*seconds*/) override {
    if (const std::optional<FfmpegInput> file = changedFile(shader))
      file_ = std::make_shared<AudioFile>(*file);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    if (!file_) return std::nullopt;
    file_->check();
    // The texture freezes during a pause, even though mouse movement may cause more frames.
    if (std::exchange(analysedAt_, transport.seconds) != transport.seconds) {
      AudioWindow window;
      file_->read(sampleAt(transport.seconds) - std::ssize(window), window, ReadMode::NonBlocking);
      analyser_.update(window);
    }
    return analyser_.frame(file_->positionAt(transport.seconds));
  }

  void close() override { file_.reset(); }
  std::optional<Diagnostic> warning() override { return file_->check(); }

  std::shared_ptr<AudioFile> file_;
  Analyser analyser_;
  std::optional<double> analysedAt_;
};

class VideoFeed : public LiveFeed {
 public:
  using LiveFeed::LiveFeed;

  [[nodiscard]] bool isCatchingUp() const override { return file_ && !file_->isInSync(); }

 private:
  void reopen(const CompiledShader& shader, double seconds) override {
    if (const std::optional<FfmpegInput> file = changedFile(shader)) file_.emplace(*file, seconds);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    std::optional<LiveFrame> frame =
        file_ ? file_->frameAt(transport.seconds, ReadMode::NonBlocking) : std::nullopt;
    if (frame && source().kind == ChannelKind::Webcam) frame->seconds = 0;
    return frame;
  }

  void close() override { file_.reset(); }

  std::optional<VideoFile> file_;
};

class CaptureFeed : public LiveFeed {
  using LiveFeed::LiveFeed;

  void reopen(const CompiledShader& /*shader*/, double /*seconds*/) override {
    if (!capture_)
      capture_ = openAudioInput(isSystemAudio() ? AudioInput::SystemOutput : AudioInput::Microphone);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    const std::optional<CapturedAudio> audio = capture_ ? capture_->latest() : std::nullopt;
    if (!audio) return std::nullopt;
    isLoopback_ = audio->isLoopback;
    if (transport.speed != 0) analyser_.update(audio->window);
    return analyser_.frame();
  }

  void close() override { capture_.reset(); }
  [[nodiscard]] bool isSystemAudio() const { return source().media.path == kSystemAudio; }

  std::optional<Diagnostic> warning() override {
    if (isSystemAudio() || !isLoopback_) return std::nullopt;
    return Diagnostic{
        Severity::Warning, "no-microphone",
        "The default audio input is not a microphone. It records what the computer is playing."};
  }

  std::unique_ptr<DeviceReader<CapturedAudio>> capture_;
  bool isLoopback_ = false;
  Analyser analyser_;
};

class CameraFeed : public LiveFeed {
  using LiveFeed::LiveFeed;

  void reopen(const CompiledShader& /*shader*/, double /*seconds*/) override {
    if (!camera_) camera_ = openCamera(source().media.path);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    std::optional<LiveFrame> latest = camera_ ? camera_->latest() : std::nullopt;
    if (!latest) return std::nullopt;
    if (transport.speed != 0 || !shown_) shown_ = std::move(latest);
    return shown_;
  }

  void close() override { camera_.reset(); }

  std::unique_ptr<DeviceReader<LiveFrame>> camera_;
  std::optional<LiveFrame> shown_;
};

}  // namespace

std::unique_ptr<LiveFeed> LiveFeed::create(const LiveSource& source) {
  if (source.kind == ChannelKind::Music) return std::make_unique<MusicFeed>(source);
  if (isFileSource(source)) return std::make_unique<VideoFeed>(source);
  if (source.kind == ChannelKind::Webcam) return std::make_unique<CameraFeed>(source);
  return std::make_unique<CaptureFeed>(source);
}

std::optional<FfmpegInput> LiveFeed::changedFile(const CompiledShader& shader) {
  std::optional<FfmpegInput> file = findLiveFile(shader.media, shader.shader, source_);
  const auto previous = std::exchange(fileState_, {});
  if (!file) throw InputError("missing-media", fmt::format("Cannot find {}.", source_.media.path));
  std::error_code ignored;
  fileState_ = {file->path, file_size(file->path, ignored), last_write_time(file->path, ignored)};
  return fileState_ == previous ? std::nullopt : file;
}

std::optional<LiveFrame> LiveFeed::frameAt(const CompiledShader& shader, Transport transport,
                                           Mixer::TimePoint now) {
  try {
    if (!lastReopen_ || now - *lastReopen_ >= kReopenInterval) {
      lastReopen_ = now;
      reopen(shader, transport.seconds);
    }
    std::optional<LiveFrame> frame = read(transport);
    if (frame) problem_ = warning();
    return frame;
  } catch (const Error& error) {
    close();
    problem_ = error.diagnostics().front();
    problem_->severity = Severity::Warning;
    return std::nullopt;
  }
}

}  // namespace mainimage
