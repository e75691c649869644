#include "runtime/export/sinks.h"

#include <fmt/format.h>

#include <limits>
#include <system_error>

#include "compat/os/files.h"
#include "compat/os/input_protection.h"
#include "runtime/export/earlier_output.h"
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
      : name_(std::move(name)), job_(job), options_(std::move(options)) {
    if (options_.resumes) finished_ = finishedFrames(name_, comment_);
  }

  [[nodiscard]] FrameLayout layout() const override { return name_.format().layoutFor(job_); }
  [[nodiscard]] bool needsOrder() const override { return false; }

  [[nodiscard]] bool wants(std::int64_t frame) const override {
    return name_.isStill() ? frame == job_.frameCount - 1 : !finished_.contains(frame);
  }

  void write(const Frame& frame) override {
    Frame labelled = frame;
    labelled.comment = comment_;
    writeFile(name_.pathOf(frame.number),
              name_.format().encodeImage(labelled, job_.keepsAlpha, options_.jpegQuality));
  }

 private:
  OutputName name_;
  const Job& job_;
  SinkOptions options_;
  std::string comment_ = name_.isSequence() ? "mainimage job " + options_.jobId : "";
  std::set<std::int64_t> finished_;
};

class WavSink : public FrameSink {
 public:
  WavSink(std::filesystem::path path, const SinkOptions& options)
      : path_(std::move(path)), sound_(options.sound), shard_(options.shard) {}

  void finish(bool isComplete) override {
    if (!isComplete) return;
    const auto field = [](std::int64_t value, int size) {
      return std::string(reinterpret_cast<const char*>(&value), size);
    };
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(sound_->path()));
    const std::string format = field(1, 2) + field(2, 2) +
                               field(kSampleRate, 4) +  // The format is integer PCM in stereo.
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
    commitShard(pending, path_, shard_);
  }

 private:
  std::filesystem::path path_;
  std::shared_ptr<const ScratchFile> sound_;
  Shard shard_;
};

}  // namespace

void checkOutput(const OutputName& name, const Job& job, const SinkOptions& options) {
  const auto refuseIf = [](bool isWrong, const std::string& message) {
    if (isWrong) throw InputError("bad-output", message);
  };
  const OutputFormat& format = name.format();
  if (format.kind == OutputKind::Raw) checkStandardOutputIsNotAnInput();
  for (const std::int64_t frame : name.isSequence() ? name.existingFrames() : std::set<std::int64_t>()) {
    if (frame < job.frameCount) checkNotAnInput(name.pathOf(frame));
  }
  refuseIf(job.keepsAlpha && !format.alphaLayout,
           fmt::format("A {} file cannot hold alpha. Use PNG, WebM, GIF or raw frames.", format.extension));

  refuseIf(options.resumes && !name.isSequence(), "--resume needs a sequence of images, such as x_%04d.png.");
  refuseIf(format.kind == OutputKind::Raw && isTerminal(kStandardOutput),
           "Raw frames are not written to a terminal. Pipe them into a program or a file.");
  const std::int64_t wavBytes =
      job.sampleOf(job.framesOf(options.shard).count()) * Soundtrack::kBytesPerSample + kWavHeaderBytes;
  refuseIf(format.kind == OutputKind::Audio && wavBytes > std::numeric_limits<std::uint32_t>::max(),
           "A WAV file cannot hold more than 6 hours and 45 minutes.");
  refuseIf(name.isStill() && options.shard.count > 1,
           "A single image cannot be sharded. Name a sequence, such as x_%04d.png.");
  if (name.isSequence()) checkNoLaterFrames(name, job);
  if (format.kind == OutputKind::Video || format.kind == OutputKind::Audio)
    checkNotFromAnotherShard(name.pathOf(), options.shard);
  if (format.kind != OutputKind::Raw) const PendingFile probe(name.pathOf(job.frameCount - 1));
}

std::unique_ptr<FrameSink> openSink(const OutputName& name, const Job& job, const SinkOptions& options) {
  switch (name.kind()) {
    case OutputKind::Image: return std::make_unique<ImageSink>(name, job, options);
    case OutputKind::Video: return openVideoSink(name, job, options);
    case OutputKind::Audio: return std::make_unique<WavSink>(name.pathOf(), options);
    default: return std::make_unique<RawSink>();
  }
}

}  // namespace mainimage
