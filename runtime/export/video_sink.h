#pragma once

#include "compat/os/child_process.h"
#include "compat/os/files.h"
#include "runtime/export/sinks.h"

namespace mainimage {

/// MP4, WebM or GIF, through an ffmpeg child. Linking its libraries would slow every start.
class VideoSink : public FrameSink {
 public:
  VideoSink(const OutputName& name, const Job& job, const SinkOptions& options);

  [[nodiscard]] FrameLayout layout() const override { return layout_; }
  void write(const Frame& frame) override;
  void finish(bool isComplete) override;

 private:
  [[noreturn]] void fail(const ChildProcess::Result& ending) const;

  std::filesystem::path path_;
  FrameLayout layout_;
  std::function<void(const Diagnostic&)> report_;
  std::shared_ptr<const ScratchFile> sound_;
  double framesPerSecond_;
  PendingFile file_;
  ChildProcess encoder_;
  std::int64_t written_ = 0;
};

}  // namespace mainimage
