#include "runtime/compare/capture.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "compat/os/files.h"
#include "runtime/media/video/video_loop.h"
#include "runtime/render/offline_media.h"

namespace mainimage::compare {
namespace {

// Another GPU rounds in its own way, and moves more pixels across edges than a second run on this one does.
constexpr Tolerance kForLossless = {.levels = 3, .strayShare = 0.02};
constexpr Tolerance kForLossy = {.levels = 10, .block = 8, .strayShare = 0.02};
constexpr int kKeptVideoFrames = 16;

Capture readStill(const std::filesystem::path& path, const Job& job) {
  Image picture = decodeImage(readFile(path), path.string());
  picture.flipRows();
  Capture capture{{picture.size}};
  for (std::int64_t frame = 0; frame < job.frameCount; ++frame)
    capture.scenario.moments.push_back({job.input.at(frame)});
  capture.film[job.frameCount - 1] = std::move(picture);
  return capture;
}

Capture readVideo(const std::filesystem::path& path, Job job) {
  VideoLoop video({path, path.string()}, {});
  const std::vector<VideoFrame> opening = video.jumpTo(0);
  // Containers round times to milliseconds, so a video that is near a whole rate is taken to have that rate.
  constexpr double kRoundingOfTimes = 0.0011;
  const double step = opening[1].seconds - opening[0].seconds;
  const double end = std::min(video.length(), step * static_cast<double>(job.frameCount)) - step / 2;
  std::vector<double> times;
  Capture capture{{opening[0].picture->size}};
  for (double nextKept = 0;;) {
    const VideoFrame shown = times.size() < opening.size() ? opening[times.size()] : video.next();
    const double seconds = shown.seconds - opening[0].seconds;
    if (!times.empty() && (seconds > end || std::ssize(times) == job.frameCount)) break;
    if (seconds >= nextKept) {
      capture.film[times.size()] = *shown.picture;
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
    if (std::abs(input.seconds - stated) > kRoundingOfTimes) input.seconds = stated;
    capture.scenario.moments.push_back({std::move(input)});
  }
  return capture;
}

}  // namespace

CaptureKind captureKindOf(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return CaptureKind::None;
  std::string head(12, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  if (head.starts_with("\x89PNG")) return CaptureKind::Png;
  if (head.starts_with("\xFF\xD8\xFF")) return CaptureKind::Jpeg;
  const bool isVideo = head.substr(4, 4) == "ftyp" || head.starts_with("\x1A\x45\xDF\xA3") ||
                       head.starts_with("GIF8") || (head.starts_with("RIFF") && head.ends_with("AVI "));
  return isVideo ? CaptureKind::Video : CaptureKind::None;
}

Capture readCapture(const std::filesystem::path& path, const Job& job, const CompiledShader& original) {
  const CaptureKind kind = captureKindOf(path);
  Capture capture = kind == CaptureKind::Video ? readVideo(path, job) : readStill(path, job);
  capture.scenario.tolerance = kind == CaptureKind::Png ? kForLossless : kForLossy;
  std::vector<ScenarioFrame>& moments = capture.scenario.moments;
  OfflineMedia feed(original, [&](std::int64_t frame) { return moments.at(frame).input.seconds; });
  for (std::size_t frame = 0; frame < moments.size(); ++frame) {
    const bool isShown = capture.film.contains(frame);
    if (isShown) moments[frame].role = FrameRole::Key;
    moments[frame].input.live = feed.inputsOf(moments[frame].input.frame, !isShown);
  }
  return capture;
}

}  // namespace mainimage::compare
