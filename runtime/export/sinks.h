#pragma once

#include <functional>
#include <memory>

#include "compat/base/diagnostic.h"
#include "compat/os/temporary_file.h"
#include "runtime/export/output_format.h"

namespace mainimage {

/// Receives the frames of an export. Failures are thrown as SystemError.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  [[nodiscard]] virtual FrameLayout layout() const { return {}; }
  /// See OutputFormat::isLinear.
  [[nodiscard]] virtual bool isLinear() const { return false; }
  /// Returns the rows that a sink of bands wants, counted from the top.
  [[nodiscard]] virtual Range rows() const { return {}; }
  /// If this is false, write() is called for several frames at once.
  [[nodiscard]] virtual bool needsOrder() const { return true; }
  [[nodiscard]] virtual bool wants(std::int64_t /*frame*/) const { return true; }
  /// This is never called on the thread that draws.
  virtual void write(const Frame& /*frame*/) {}
  /// Call this once, after the last write. `isComplete` is false after an interruption.
  virtual void finish(bool /*isComplete*/) {}
};

struct SinkOptions {
  int jpegQuality = 92;
  std::optional<int> crf;           // The video encoder's constant rate factor. Lower is better.
  std::string preset = "veryfast";  // This is for x264.
  std::optional<int> colors;        // The size of a GIF's palette.
  std::optional<double> dpi;
  Credit credit;
  bool resumes = false;
  Shard shard;
  std::string jobId;                         // A sequence needs this; see jobIdOf().
  std::shared_ptr<const ScratchFile> sound;  // See Soundtrack.
  bool isSoundLive = false;  // The sound grows with the frames, so a video gets it at the end.
  std::function<void(const Diagnostic&)> report = [](const Diagnostic&) {};
};

/// Throws Error if the output does not suit the job or cannot be written. It leaves no file behind.
void checkOutput(const OutputName& name, const Job& job, const SinkOptions& options);

/// Opens an output that checkOutput() has accepted. Throws Error. The job must outlive the sink.
[[nodiscard]] std::unique_ptr<FrameSink> openSink(const OutputName& name, const Job& job,
                                                  const SinkOptions& options);
[[nodiscard]] std::unique_ptr<FrameSink> openImageSink(const OutputName& name, const Job& job,
                                                       const SinkOptions& options);
[[nodiscard]] std::unique_ptr<FrameSink> openVideoSink(const OutputName& name, const Job& job,
                                                       const SinkOptions& options);

}  // namespace mainimage
