#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "compat/base/diagnostic.h"
#include "compat/os/temporary_file.h"
#include "runtime/export/frame_sink.h"
#include "runtime/export/job.h"
#include "runtime/export/output_name.h"

namespace mainimage {

struct SinkOptions {
  int jpegQuality = 92;
  std::optional<int> crf;           // The encoder's constant quality; lower is better.
  std::string preset = "veryfast";  // x264's.
  bool skipsFinished = false;
  std::shared_ptr<const ScratchFile> sound;  // For a video: all its sound, as Soundtrack writes it.
  std::function<void(const Diagnostic&)> report = [](const Diagnostic&) {};
};

/// Throws as openSink would for a file, and leaves nothing behind.
void checkOutput(const OutputName& name, const Job& job, const SinkOptions& options);

/// Opens the output, so that a bad one fails before anything is drawn.
[[nodiscard]] std::unique_ptr<FrameSink> openSink(const OutputName& name, const Job& job,
                                                  const SinkOptions& options);

}  // namespace mainimage
