#include "runtime/export/sinks.h"

#include <system_error>

#include "compat/os/child_process.h"
#include "compat/os/files.h"
#include "runtime/export/image_encoders.h"
#include "runtime/export/video_sink.h"

namespace mainimage {
namespace {

class RawSink : public FrameSink {
 public:
  RawSink() {
    if (isTerminal(kStandardOutput))
      throw InputError("bad-output",
                       "raw frames are no use on a terminal; pipe them into a program or a file");
  }

  void write(const Frame& frame) override {
    if (const int error = writeAll(kStandardOutput, frame.rows)) {
      throw SystemError("unwritable",
                        "cannot write to standard output: " + std::generic_category().message(error));
    }
  }
};

class ImageSink : public FrameSink {
 public:
  ImageSink(OutputName name, const Job& job, const SinkOptions& options)
      : name_(std::move(name)),
        lastFrame_(job.frameCount - 1),
        keepsAlpha_(job.keepsAlpha),
        jpegQuality_(options.jpegQuality),
        skipsFinished_(options.skipsFinished) {
    const PendingFile probe(name_.pathOf(lastFrame_));
  }

  [[nodiscard]] bool needsOrder() const override { return false; }

  // A picture appears under its name only when it is whole, so one that exists is finished.
  // An empty one is what a power cut can leave.
  [[nodiscard]] bool wants(std::int64_t frame) const override {
    if (name_.isStill() && frame != lastFrame_) return false;
    std::error_code missing;
    return !skipsFinished_ || std::filesystem::file_size(name_.pathOf(frame), missing) == 0 || missing;
  }

  void write(const Frame& frame) override {
    writeFile(name_.pathOf(frame.number), name_.format() == OutputFormat::Png
                                              ? encodePng(frame, keepsAlpha_)
                                              : encodeJpeg(frame, jpegQuality_));
  }

 private:
  OutputName name_;
  std::int64_t lastFrame_;
  bool keepsAlpha_;
  int jpegQuality_;
  bool skipsFinished_;
};

void checkSuits(const OutputName& name, const Job& job, const SinkOptions& options) {
  const OutputFormat format = name.format();
  if (job.keepsAlpha && (format == OutputFormat::Jpeg || format == OutputFormat::Mp4)) {
    throw InputError("bad-output", "JPEG and MP4 cannot hold alpha; use PNG, WebM, GIF or raw frames");
  }
  if (options.skipsFinished && !name.isSequence())
    throw InputError("bad-output", "--resume needs a sequence of pictures, such as x_%04d.png");
}

}  // namespace

void checkOutput(const OutputName& name, const Job& job, const SinkOptions& options) {
  checkSuits(name, job, options);
  const PendingFile probe(name.pathOf());
}

std::unique_ptr<FrameSink> openSink(const OutputName& name, const Job& job, const SinkOptions& options) {
  checkSuits(name, job, options);
  if (name.format() == OutputFormat::Raw) return std::make_unique<RawSink>();
  if (name.isImage()) return std::make_unique<ImageSink>(name, job, options);
  return std::make_unique<VideoSink>(name, job, options);
}

}  // namespace mainimage
