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
  explicit RawSink(FrameLayout layout) : layout_(layout) {}

  [[nodiscard]] FrameLayout layout() const override { return layout_; }

  void write(const Frame& frame) override {
    if (layout_.depth == 8) return checkWritten(writeAll(kStandardOutput, frame.rows), "to standard output");
    for (const Row row : frame.rows) {
      const std::vector<std::uint16_t> samples = toSixteenBits(row);
      checkWritten(writeAll(kStandardOutput, std::as_bytes(std::span(samples))), "to standard output");
    }
  }

 private:
  FrameLayout layout_;
};

std::string littleEndian(std::int64_t value, int bytes = 4) {
  return {reinterpret_cast<const char*>(&value), static_cast<std::size_t>(bytes)};
}

std::string riffChunk(const char* id, const std::string& data) {
  return id + littleEndian(std::ssize(data)) + data + std::string(data.size() % 2, 0);
}

std::string infoChunkOf(const Credit& credit) {
  std::string entries;
  for (const auto& [id, text] :
       {std::pair("INAM", credit.title), {"IART", credit.author}, {"ICOP", credit.licence}}) {
    if (!text.empty()) entries += riffChunk(id, text + '\0');
  }
  return entries.empty() ? "" : riffChunk("LIST", "INFO" + entries);
}

class WavSink : public FrameSink {
 public:
  WavSink(std::filesystem::path path, const SinkOptions& options)
      : path_(std::move(path)),
        sound_(options.sound),
        shard_(options.shard),
        info_(infoChunkOf(options.credit)) {}

  void finish(bool isComplete) override {
    if (!isComplete) return;
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(sound_->path()));
    // The format is integer PCM in stereo.
    const std::string format = littleEndian(1, 2) + littleEndian(2, 2) + littleEndian(kSampleRate) +
                               littleEndian(kSampleRate * Soundtrack::kBytesPerSample) +
                               littleEndian(Soundtrack::kBytesPerSample, 2) + littleEndian(16, 2);
    std::string bytes = "RIFF" + littleEndian(size + kWavHeaderBytes - 8 + std::ssize(info_)) + "WAVE" +
                        riffChunk("fmt ", format) + "data" + littleEndian(size);
    PendingFile pending(path_);
    const FileDescriptor file = openForWriting(pending.path());
    for (std::int64_t at = 0; !bytes.empty(); at += std::ssize(bytes)) {
      checkWritten(writeAll(file.number(), std::as_bytes(std::span(bytes))), path_.string());
      bytes.resize(std::min<std::int64_t>(size - at, 1 << 20));
      sound_->read(at, std::as_writable_bytes(std::span(bytes)));
    }
    // The credit comes last, since simple programs expect the samples right after the header.
    checkWritten(writeAll(file.number(), std::as_bytes(std::span(info_))), path_.string());
    commitShard(pending, path_, shard_);
  }

 private:
  std::filesystem::path path_;
  std::shared_ptr<const ScratchFile> sound_;
  Shard shard_;
  std::string info_;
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
  static_cast<void>(format.layoutFor(job));
  const int side = std::max(job.size.width, job.size.height);
  refuseIf(format.kind == OutputKind::Image && side > format.maxImageSize,
           fmt::format("A {} file can be at most {} pixels a side. Use .png.", format.extension,
                       format.maxImageSize));
  refuseIf(options.dpi && format.kind != OutputKind::Image, "Only images can record a --dpi.");
  refuseIf(options.colors && !format.hasPalette, "Only a GIF has a number of --colors.");
  refuseIf(options.resumes && !name.isSequence(), "--resume needs a sequence of images, such as x_%04d.png.");
  refuseIf(format.kind == OutputKind::Raw && isTerminal(kStandardOutput),
           "Raw frames are not written to a terminal. Pipe them into a program or a file.");
  const std::int64_t wavBytes =
      job.sampleOf(options.shard.partOf(job.frameCount).count()) * Soundtrack::kBytesPerSample +
      kWavHeaderBytes;
  refuseIf(format.kind == OutputKind::Audio && wavBytes > std::numeric_limits<std::uint32_t>::max(),
           "A WAV file cannot hold more than 6 hours and 45 minutes.");
  refuseIf(name.isStill() && options.shard.count > job.size.height,
           "The shards of a still are bands of rows, and there are more shards than rows.");
  if (name.isSequence()) {
    checkNoLaterFrames(name, job);
  } else if (format.kind != OutputKind::Raw) {
    checkNotFromAnotherShard(name.pathOf(), options.shard);
  }
  if (format.kind != OutputKind::Raw) const PendingFile probe(name.pathOf(job.frameCount - 1));
}

std::unique_ptr<FrameSink> openSink(const OutputName& name, const Job& job, const SinkOptions& options) {
  switch (name.kind()) {
    case OutputKind::Image: return openImageSink(name, job, options);
    case OutputKind::Video: return openVideoSink(name, job, options);
    case OutputKind::Audio: return std::make_unique<WavSink>(name.pathOf(), options);
    default: return std::make_unique<RawSink>(name.format().layoutFor(job));
  }
}

}  // namespace mainimage
