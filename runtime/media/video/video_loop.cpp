#include "runtime/media/video/video_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mainimage {
namespace {

constexpr std::size_t kMaxCachedVideoBytes = std::size_t{64} << 20;
constexpr double kSecondsToStartFfmpeg = 1;
constexpr double kFirstSeekMargin = 0.1;
// A video stream may end a little before the audio stream does.
constexpr double kMaxMissingSeconds = 0.5;

}  // namespace

VideoLoop::VideoLoop(FfmpegInput input, std::stop_token stop)
    : stop_(std::move(stop)), input_(std::move(input)), info_(input_.probeVideo(stop_)) {}

std::vector<LiveFrame> VideoLoop::jumpTo(double seconds) {
  auto loop = static_cast<std::int64_t>(seconds / length());
  if (startOf(loop) > seconds) --loop;
  std::optional<LiveFrame> first;
  // A seek can land after the requested time, so this retries from ever earlier positions until the first
  // decoded frame is at or before that time.
  for (double margin = kFirstSeekMargin; caching_ != Caching::Complete && !first; margin *= 8) {
    const double position = seconds - startOf(loop) - margin;
    if (position <= 0) break;
    caching_ = Caching::Off;
    cached_.clear();
    stream_ = open(position);
    first = stream_->next();
    if (first && startOf(loop) + first->seconds > seconds) first.reset();
  }
  if (first) {
    loop_ = loop;
    position_ = first->seconds;
    first->seconds += startOf(loop);
  } else {
    startLoop(loop);
    first = next();
  }
  std::vector<LiveFrame> pair = {*first, next()};
  while (pair[1].seconds <= seconds) pair = {pair[1], next()};
  return pair;
}

LiveFrame VideoLoop::next() {
  std::optional<LiveFrame> frame = nextInLoop();
  while (!frame) {
    if (!position_) throw input_.failure("It has no frames.");
    if (caching_ == Caching::FromStart) caching_ = Caching::Complete;
    startLoop(loop_ + 1);
    frame = nextInLoop();
  }
  position_ = frame->seconds;
  if (caching_ == Caching::Off && !nextLoop_ && frame->seconds > length() - kSecondsToStartFfmpeg)
    nextLoop_ = open(0);
  return {frame->image, startOf(loop_) + frame->seconds};
}

std::unique_ptr<FrameStream> VideoLoop::open(double position) const {
  FfmpegInput::Arguments arguments = {"ffmpeg", "-copyts", "-start_at_zero", "-max_pixels",
                                      std::to_string(kMaxVideoSize * kMaxVideoSize)};
  if (position > 0) arguments.insert(arguments.end(), {"-ss", fmt::format("{:.6f}", position)});
  arguments.insert(arguments.end(), info_.inputOptions.begin(), info_.inputOptions.end());
  return std::make_unique<FrameStream>(input_.command(arguments, FrameStream::outputArguments(info_.filters)),
                                       stop_);
}

void VideoLoop::startLoop(std::int64_t loop) {
  loop_ = loop;
  position_.reset();
  nextCached_ = 0;
  stream_.reset();
  if (caching_ == Caching::Complete) return;
  stream_ = nextLoop_ ? std::move(nextLoop_) : open(0);
  cached_.clear();
  constexpr double kLowFrameRate = 10;
  const double minBytes = length() * kLowFrameRate * static_cast<double>(info_.size.area() * 4);
  caching_ = minBytes < kMaxCachedVideoBytes ? Caching::FromStart : Caching::Off;
}

std::optional<LiveFrame> VideoLoop::nextInLoop() {
  if (caching_ == Caching::Complete)
    return nextCached_ < cached_.size() ? std::optional(cached_[nextCached_++]) : std::nullopt;
  std::optional<LiveFrame> frame = stream_->next();
  if (!frame) {
    checkExit();
    return std::nullopt;
  }
  // The first frame is also shown for any time before it, and timestamps never decrease.
  frame->seconds = position_ ? std::max(frame->seconds, *position_) : 0;
  if (frame->seconds >= length()) return std::nullopt;
  if (caching_ == Caching::FromStart) cache(*frame);
  return frame;
}

void VideoLoop::checkExit() {
  const ChildProcess::Result result = stream_->finish();
  if (!result.succeeded) throw input_.failure(input_.explain(result.errorText));
  if (result.hasErrorOutput && position_.value_or(0) < length() - kMaxMissingSeconds) {
    throw input_.failure(
        fmt::format("It is damaged or truncated, and ends after {:.1f} of its {:.1f} seconds.",
                    position_.value_or(0), length()));
  }
}

void VideoLoop::cache(const LiveFrame& frame) {
  cached_.push_back(frame);
  // The overhead per frame matters for a video with tiny frames.
  constexpr std::size_t kOverhead = 256;
  if (cached_.size() * (frame.image->texels.size() + kOverhead) <= kMaxCachedVideoBytes) return;
  cached_.clear();
  caching_ = Caching::Off;
}

}  // namespace mainimage
