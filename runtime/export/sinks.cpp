#include "runtime/export/sinks.h"

#include <fmt/format.h>

#include <limits>
#include <system_error>

#include "compat/os/files.h"
#include "runtime/export/soundtrack.h"

namespace mainimage {
namespace {

constexpr std::int64_t kWavHeaderBytes = 44;

class RawSink : public FrameSink {
 public:
  void write(const Frame& frame) override {
    checkWritten(writeAll(kStandardOutput, frame.rows), "to standard output");
  }
};

class ImageSink : public FrameSink {
 public:
  ImageSink(OutputName name, const Job& job, SinkOptions options)
      : name_(std::move(name)), job_(job), options_(std::move(options)) {}

  [[nodiscard]] FrameLayout layout() const override { return name_.format().layoutFor(job_); }
  [[nodiscard]] bool needsOrder() const override { return false; }

  // An image gets its name only when it is complete, though a power cut can leave an empty file.
  [[nodiscard]] bool wants(std::int64_t frame) const override {
    if (name_.isStill()) return frame == job_.frameCount - 1;
    std::error_code missing;
    return !options_.resumes || std::filesystem::file_size(name_.pathOf(frame), missing) == 0 || missing;
  }

  void write(const Frame& frame) override {
    writeFile(name_.pathOf(frame.number),
              name_.format().encodeImage(frame, job_.keepsAlpha, options_.jpegQuality));
  }

 private:
  OutputName name_;
  const Job& job_;
  SinkOptions options_;
};

class WavSink : public FrameSink {
 public:
  WavSink(std::filesystem::path path, std::shared_ptr<const ScratchFile> sound)
      : path_(std::move(path)), sound_(std::move(sound)) {}

  void finish(bool isComplete) override {
    if (!isComplete) return;
    const auto field = [](std::int64_t value, int size) {
      return std::string(reinterpret_cast<const char*>(&value), size);
    };
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(sound_->path()));
    const std::string format = field(1, 2) + field(2, 2) +
                               field(kSampleRate, 4) +  // It has integers and two channels.
                               field(kSampleRate * Soundtrack::kBytesPerSample, 4) +
                               field(Soundtrack::kBytesPerSample, 2) + field(16, 2);
    std::string bytes = "RIFF" + field(size + kWavHeaderBytes - 8, 4) + "WAVEfmt " +
                        field(std::ssize(format), 4) + format + "data" + field(size, 4);
    PendingFile pending(path_);
    const FileDescriptor file = openForWriting(pending.path());
    for (std::int64_t at = 0; !bytes.empty(); at += std::ssize(bytes)) {
      checkWritten(writeAll(file.number(), std::as_bytes(std::span(bytes))), path_.string());
      bytes.resize(std::min<std::int64_t>(size - at, 1 << 20));
      sound_->read(at, std::as_writable_bytes(std::span(bytes)));
    }
    pending.commit();
  }

 private:
  std::filesystem::path path_;
  std::shared_ptr<const ScratchFile> sound_;
};

}  // namespace

void checkOutput(const OutputName& name, const Job& job, const SinkOptions& options) {
  const auto refuseIf = [](bool isWrong, const std::string& message) {
    if (isWrong) throw InputError("bad-output", message);
  };
  const OutputFormat& format = name.format();
  refuseIf(job.keepsAlpha && !format.alphaLayout,
           fmt::format("A {} file cannot hold alpha. Use PNG, WebM, GIF or raw frames.", format.extension));
  refuseIf(format.kind == OutputKind::Video && job.input.framesPerSecond > format.maxFrameRate,
           fmt::format("A {} file cannot hold more than {} frames a second.", format.extension,
                       format.maxFrameRate));
  refuseIf(options.resumes && !name.isSequence(), "--resume needs a sequence of images, such as x_%04d.png.");
  refuseIf(format.kind == OutputKind::Raw && isTerminal(kStandardOutput),
           "Raw frames are not written to a terminal. Pipe them into a program or a file.");
  const std::int64_t wavBytes = job.sampleOf(job.frameCount) * Soundtrack::kBytesPerSample + kWavHeaderBytes;
  refuseIf(format.kind == OutputKind::Audio && wavBytes > std::numeric_limits<std::uint32_t>::max(),
           "A WAV file cannot hold more than 6 hours and 45 minutes.");
  if (format.kind != OutputKind::Raw) const PendingFile probe(name.pathOf(job.frameCount - 1));
}

std::unique_ptr<FrameSink> openSink(const OutputName& name, const Job& job, const SinkOptions& options) {
  switch (name.kind()) {
    case OutputKind::Image: return std::make_unique<ImageSink>(name, job, options);
    case OutputKind::Video: return openVideoSink(name, job, options);
    case OutputKind::Audio: return std::make_unique<WavSink>(name.pathOf(), options.sound);
    default: return std::make_unique<RawSink>();
  }
}

}  // namespace mainimage
