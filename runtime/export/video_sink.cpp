#include "runtime/export/video_sink.h"

#include <fmt/format.h>

#include "runtime/export/ffmpeg_command.h"
#include "runtime/export/soundtrack.h"

namespace mainimage {

VideoSink::VideoSink(const OutputName& name, const Job& job, const SinkOptions& options)
    : path_(name.pathOf()),
      layout_(videoLayout(name.format(), job)),
      report_(options.report),
      sound_(options.sound),
      framesPerSecond_(job.input.framesPerSecond),
      file_(path_),
      encoder_(ffmpegCommand(name.format(), job, options, file_.path()), ChildProcess::Pipe::ToItsInput) {
  if (layout_ != FrameLayout::Yuv444) return;
  report_({Severity::Note, "odd-size",
           "H.264 can hold an odd size only with full-size colour (4:4:4), which phones and QuickTime do not "
           "play"});
}

void VideoSink::write(const Frame& frame) {
  if (writeAll(encoder_.pipe(), frame.rows) != 0) fail(encoder_.wait());
  ++written_;
}

void VideoSink::finish(bool isComplete) {
  if (written_ == 0) return;
  // ffmpeg reads the sound in step with the pictures, so there is still time to cut it.
  if (sound_ && !isComplete)
    sound_->shorten(sampleAt(static_cast<double>(written_) / framesPerSecond_) * Soundtrack::kBytesPerSample);
  if (const ChildProcess::Result ending = encoder_.wait(); !ending.succeeded) fail(ending);
  if (isComplete) return file_.commit();

  // A part must not take the place of an earlier whole.
  std::filesystem::path kept = path_;
  if (std::filesystem::is_regular_file(path_)) {
    kept.replace_extension(".partial" + path_.extension().string());
    std::filesystem::rename(file_.path(), kept);
  } else {
    file_.commit();
  }
  report_({Severity::Note, "interrupted",
           fmt::format("{} holds the {} frames drawn so far", kept.string(), written_)});
}

void VideoSink::fail(const ChildProcess::Result& ending) const {
  throw SystemError("encoder",
                    fmt::format("ffmpeg could not write {}: {}", path_.string(), ending.errorText));
}

}  // namespace mainimage
