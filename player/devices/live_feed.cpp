#include "player/devices/live_feed.h"

#include <fmt/format.h>

#include "player/devices/audio_capture.h"
#include "runtime/media/audio/audio_file.h"
#include "runtime/media/live_overrides.h"
#include "runtime/media/video/camera.h"
#include "runtime/media/video/video_file.h"

namespace mainimage {
namespace {

constexpr std::chrono::seconds kBetweenLooks(1);

/// Tells when a source's file has appeared or changed. A damaged one is not tried again until then.
class FileWatch {
 public:
  explicit FileWatch(LiveSource source) : source_(std::move(source)) {}

  /// Throws InputError while it is missing.
  std::optional<LiveFile> changed(const CompiledShader& shader) {
    std::optional<LiveFile> file = findLiveFile(shader.media, shader.shader, source_);
    if (!file) {
      seen_ = {};
      throw InputError("missing-media", fmt::format("cannot find {}", source_.media.path));
    }
    std::error_code ignored;
    const State state = {file->path, file_size(file->path, ignored), last_write_time(file->path, ignored)};
    return std::exchange(seen_, state) == state ? std::nullopt : file;
  }

 private:
  using State = std::tuple<std::filesystem::path, std::uintmax_t, std::filesystem::file_time_type>;

  LiveSource source_;
  State seen_;
};

class MusicFeed : public LiveFeed {
 public:
  explicit MusicFeed(const LiveSource& source) : watch_(source) {}

  [[nodiscard]] std::optional<Mixer::Voice> voice() const override {
    if (!file_) return std::nullopt;
    return [file = file_](std::int64_t first, std::span<StereoSample> samples) {
      file->read(first, samples, ReadMode::NonBlocking);
    };
  }

 private:
  void reopen(const CompiledShader& shader, double /*seconds*/) override {
    if (const std::optional<LiveFile> file = watch_.changed(shader))
      file_ = std::make_shared<AudioFile>(*file);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    if (!file_) return std::nullopt;
    file_->check();
    // Pausing freezes the texture, though the mouse may bring further frames.
    if (std::exchange(heardAt_, transport.seconds) != transport.seconds) {
      AudioWindow window;
      file_->read(sampleAt(transport.seconds) - std::ssize(window), window, ReadMode::NonBlocking);
      analyser_.update(window);
    }
    return LiveFrame{analyser_.texture(), file_->positionAt(transport.seconds)};
  }

  void close() override { file_.reset(); }
  std::optional<Diagnostic> flaw() override { return file_->check(); }

  FileWatch watch_;
  std::shared_ptr<AudioFile> file_;
  Analyser analyser_;
  std::optional<double> heardAt_;
};

class VideoFeed : public LiveFeed {
 public:
  explicit VideoFeed(const LiveSource& source)
      : watch_(source), hasTime_(source.kind == ChannelKind::Video) {}

  [[nodiscard]] bool isCatchingUp() const override { return file_ && !file_->isInStep(); }

 private:
  void reopen(const CompiledShader& shader, double seconds) override {
    if (const std::optional<LiveFile> file = watch_.changed(shader)) file_.emplace(*file, seconds);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    std::optional<LiveFrame> frame =
        file_ ? file_->frameAt(transport.seconds, ReadMode::NonBlocking) : std::nullopt;
    if (frame && !hasTime_) frame->seconds = 0;
    return frame;
  }

  void close() override { file_.reset(); }

  FileWatch watch_;
  bool hasTime_;
  std::optional<VideoFile> file_;
};

class CaptureFeed : public LiveFeed {
 public:
  explicit CaptureFeed(AudioCapture::Device device) : device_(device) {}

 private:
  void reopen(const CompiledShader& /*shader*/, double /*seconds*/) override {
    if (!capture_) capture_.emplace(device_);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    const std::optional<AudioWindow> window = capture_ ? capture_->newest() : std::nullopt;
    if (!window) return std::nullopt;
    if (transport.speed != 0) analyser_.update(*window);
    return LiveFrame{analyser_.texture()};
  }

  void close() override { capture_.reset(); }

  std::optional<Diagnostic> flaw() override {
    if (device_ != AudioCapture::Device::Microphone || !capture_->hearsOutput()) return std::nullopt;
    return Diagnostic{Severity::Warning, "no-microphone",
                      "the default input is no microphone, but what the computer plays"};
  }

  AudioCapture::Device device_;
  std::optional<AudioCapture> capture_;
  Analyser analyser_;
};

class CameraFeed : public LiveFeed {
 public:
  explicit CameraFeed(std::string device) : device_(std::move(device)) {}

 private:
  void reopen(const CompiledShader& /*shader*/, double /*seconds*/) override {
    if (!camera_) camera_.emplace(device_);
  }

  std::optional<LiveFrame> read(Transport transport) override {
    std::shared_ptr<const Image> newest = camera_ ? camera_->newest() : nullptr;
    if (!newest) return std::nullopt;
    if (transport.speed != 0 || !shown_) shown_ = std::move(newest);
    return LiveFrame{shown_};
  }

  void close() override { camera_.reset(); }

  std::string device_;
  std::optional<Camera> camera_;
  std::shared_ptr<const Image> shown_;
};

}  // namespace

std::unique_ptr<LiveFeed> LiveFeed::of(const LiveSource& source) {
  if (source.kind == ChannelKind::Music) return std::make_unique<MusicFeed>(source);
  if (isFileSource(source)) return std::make_unique<VideoFeed>(source);
  if (source.kind == ChannelKind::Webcam) return std::make_unique<CameraFeed>(source.media.path);
  return std::make_unique<CaptureFeed>(source.media.path == kSystemAudio ? AudioCapture::Device::SystemOutput
                                                                         : AudioCapture::Device::Microphone);
}

std::optional<LiveFrame> LiveFeed::frameAt(const CompiledShader& shader, Transport transport,
                                           Mixer::TimePoint now) {
  try {
    if (!lastLook_ || now - *lastLook_ >= kBetweenLooks) {
      lastLook_ = now;
      reopen(shader, transport.seconds);
    }
    std::optional<LiveFrame> frame = read(transport);
    if (frame) problem_ = flaw();
    return frame;
  } catch (const Error& error) {
    close();
    problem_ = error.diagnostics().front();
    problem_->severity = Severity::Warning;
    return std::nullopt;
  }
}

}  // namespace mainimage
