#include "runtime/compare/capture.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "runtime/media/video/video_loop.h"
#include "runtime/render/offline_media.h"

namespace mainimage::compare {
namespace {

// These tolerances are loose because a capture may come from another GPU, whose rounding changes edge pixels.
constexpr Tolerance kLosslessTolerance = {.levels = 3, .outlierFraction = 0.02};
constexpr Tolerance kLossyTolerance = {.levels = 10, .block = 8, .outlierFraction = 0.02};
constexpr int kKeptVideoFrames = 16;

Capture readStill(const std::filesystem::path& path, const Job& job) {
  Image image = decodeImage(readFile(path), path.string());
  image.flipRows();
  Capture capture{{image.size}};
  for (std::int64_t frame = 0; frame < job.frameCount; ++frame)
    capture.scenario.frames.push_back({job.input.at(frame)});
  capture.images[job.frameCount - 1] = std::move(image);
  return capture;
}

/// Sets the job's frame rate to that of the video.
Capture readVideo(const std::filesystem::path& path, Job& job) {
  VideoLoop video({path, path.string()}, {});
  const std::vector<LiveFrame> opening = video.jumpTo(0);
  // Containers round timestamps to milliseconds, so a frame rate close to a whole number is taken as exact.
  constexpr double kTimestampTolerance = 0.0011;
  const double step = opening[1].seconds - opening[0].seconds;
  const double end = std::min(video.length(), step * static_cast<double>(job.frameCount)) - step / 2;
  std::vector<double> times;
  Capture capture{{opening[0].image->size}};
  for (double nextKept = 0;;) {
    const LiveFrame shown = times.size() < opening.size() ? opening[times.size()] : video.next();
    const double seconds = shown.seconds - opening[0].seconds;
    if (!times.empty() && (seconds > end || std::ssize(times) == job.frameCount)) break;
    if (seconds >= nextKept) {
      capture.images[times.size()] = *shown.image;
      nextKept = seconds + end / kKeptVideoFrames;
    }
    times.push_back(seconds);
  }
  if (times.back() > 0)
    job.input.framesPerSecond =
        std::max(1.0, std::round(static_cast<double>(times.size() - 1) / times.back()));
  for (std::int64_t frame = 0; frame < std::ssize(times); ++frame) {
    FrameInput input = job.input.at(frame);
    const double stated = job.input.startSeconds + times[frame];
    if (std::abs(input.seconds - stated) > kTimestampTolerance) input.seconds = stated;
    capture.scenario.frames.push_back({std::move(input)});
  }
  return capture;
}

}  // namespace

CaptureKind captureKindOf(const std::filesystem::path& path) {
  const MediaFormat format = detectMediaFormatOfFile(path);
  if (format != MediaFormat::Png && canFeed(format, ChannelKind::Video)) return CaptureKind::Video;
  if (!canFeed(format, ChannelKind::Texture)) return CaptureKind::None;
  const bool mayBeLossy =
      format == MediaFormat::Jpeg || format == MediaFormat::WebP || format == MediaFormat::Heif;
  return mayBeLossy ? CaptureKind::LossyImage : CaptureKind::LosslessImage;
}

Capture readCapture(const std::filesystem::path& path, const Job& job, const CompiledShader& original) {
  const CaptureKind kind = captureKindOf(path);
  Job timed = job;
  Capture capture = kind == CaptureKind::Video ? readVideo(path, timed) : readStill(path, job);
  capture.scenario.tolerance = kind == CaptureKind::LosslessImage ? kLosslessTolerance : kLossyTolerance;
  std::vector<ScenarioFrame>& frames = capture.scenario.frames;
  const std::size_t preroll = prependPreroll(frames, timed, original.plan.hasFeedback());
  for (auto& [index, image] : std::exchange(capture.images, {}))
    capture.images[preroll + index] = std::move(image);
  OfflineMedia feed(original, [&](std::int64_t frame) { return frames.at(frame).input.seconds; });
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    const bool isShown = capture.images.contains(frame);
    if (isShown) frames[frame].role = FrameRole::Key;
    frames[frame].input.live = feed.inputsOf(static_cast<std::int64_t>(frame), !isShown);
  }
  return capture;
}

}  // namespace mainimage::compare
