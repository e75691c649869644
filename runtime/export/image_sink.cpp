#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "compat/os/files.h"
#include "runtime/export/earlier_output.h"
#include "runtime/export/sinks.h"

namespace mainimage {
namespace {

class ImageSink : public FrameSink {
 public:
  ImageSink(OutputName name, const Job& job, const SinkOptions& options)
      : name_(std::move(name)), job_(job), shard_(name_.isStill() ? options.shard : Shard()) {
    header_ = {.size = {job.size.width, static_cast<int>(ImageSink::rows().count())},
               .depth = ImageSink::layout().depth,
               .hasAlpha = job.keepsAlpha,
               .isSrgb = true,
               .isEquirect = job.isEquirect && shard_.count == 1,
               .jpegQuality = options.jpegQuality,
               .dpi = options.dpi,
               .comment = name_.isSequence() ? "mainimage job " + options.jobId : commentOf(shard_),
               .credit = options.credit};
    if (options.resumes) finished_ = finishedFrames(name_, header_.comment);
  }

  [[nodiscard]] FrameLayout layout() const override { return name_.format().layoutFor(job_); }
  [[nodiscard]] bool isLinear() const override { return name_.format().isLinear; }
  [[nodiscard]] Range rows() const override { return shard_.partOf(job_.size.height); }
  [[nodiscard]] bool needsOrder() const override { return false; }

  [[nodiscard]] bool wants(std::int64_t frame) const override {
    return name_.isStill() ? frame == job_.frameCount - 1 : !finished_.contains(frame);
  }

  void write(const Frame& frame) override {
    const std::filesystem::path path = name_.pathOf(frame.number);
    std::unique_ptr<File> file =
        frame.firstRow == rows().first ? std::make_unique<File>(path) : std::move(unfinished_);
    if (!file->encoder) file->encoder = name_.format().startImage(header_, file->stream);
    file->encoder->addRows(frame.rows);
    const bool isComplete = frame.firstRow + std::ssize(frame.rows) == rows().end;
    if (isComplete) file->stream.close();
    if (!file->stream) {
      throw SystemError("unwritable", fmt::format("Cannot write {}: {}.", path.string(),
                                                  std::generic_category().message(errno)));
    }
    if (isComplete) return commitShard(file->pending, path, shard_);
    unfinished_ = std::move(file);
  }

  void finish(bool /*isComplete*/) override { unfinished_.reset(); }

 private:
  struct File {
    explicit File(const std::filesystem::path& path)
        : pending(path), stream(pending.path(), std::ios::binary) {}

    PendingFile pending;
    std::ofstream stream;
    std::unique_ptr<ImageEncoder> encoder;
  };

  OutputName name_;
  const Job& job_;
  Shard shard_;  // The shards of a still are bands of rows.
  ImageHeader header_;
  std::set<std::int64_t> finished_;
  std::unique_ptr<File> unfinished_;  // This is used only for bands, which come one at a time.
};

}  // namespace

std::unique_ptr<FrameSink> openImageSink(const OutputName& name, const Job& job, const SinkOptions& options) {
  return std::make_unique<ImageSink>(name, job, options);
}

}  // namespace mainimage
