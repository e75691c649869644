#include "runtime/media/video/video_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/media/ffmpeg/media_limits.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxKeptBytes = std::size_t{64} << 20;
constexpr double kSecondsToStartFfmpeg = 1;
constexpr double kFirstRunUp = 0.1;
// A video may end a little before its sound does.
constexpr double kHarmlessShortfall = 0.5;
constexpr int kShortestHdSide = 720;

}  // namespace

VideoLoop::VideoLoop(const LiveFile& file, std::stop_token stop)
    : stop_(std::move(stop)), input_(file), facts_(probeVideo(input_, stop_)) {}

std::vector<VideoFrame> VideoLoop::jumpTo(double seconds) {
  auto lap = static_cast<std::int64_t>(seconds / length());
  if (startOf(lap) > seconds) --lap;
  std::optional<VideoFrame> first;
  // ffmpeg starts with a frame after the time that it is given, and may land later still.
  for (double runUp = kFirstRunUp; keeping_ != Keeping::Whole && !first; runUp *= 8) {
    const double position = seconds - startOf(lap) - runUp;
    if (position <= 0) break;
    keeping_ = Keeping::No;
    kept_.clear();
    stream_ = open(position);
    first = stream_->next();
    if (first && startOf(lap) + first->seconds > seconds) first.reset();
  }
  if (first) {
    lap_ = lap;
    position_ = first->seconds;
    first->seconds += startOf(lap);
  } else {
    startLap(lap);
    first = next();
  }
  std::vector<VideoFrame> pair = {*first, next()};
  while (pair[1].seconds <= seconds) pair = {pair[1], next()};
  return pair;
}

VideoFrame VideoLoop::next() {
  std::optional<VideoFrame> frame = nextOfLap();
  while (!frame) {
    if (!position_) throw input_.failure("it has no frames");
    if (keeping_ == Keeping::FromStart) keeping_ = Keeping::Whole;
    startLap(lap_ + 1);
    frame = nextOfLap();
  }
  position_ = frame->seconds;
  if (keeping_ == Keeping::No && !nextLap_ && frame->seconds > length() - kSecondsToStartFfmpeg)
    nextLap_ = open(0);
  return {startOf(lap_) + frame->seconds, frame->picture};
}

std::unique_ptr<FrameStream> VideoLoop::open(double position) const {
  FfmpegInput::Words words = {"ffmpeg", "-copyts", "-start_at_zero", "-max_pixels",
                              std::to_string(limits::kVideoSide * limits::kVideoSide)};
  if (position > 0) words.insert(words.end(), {"-ss", fmt::format("{:.6f}", position)});
  // A video that does not state its colours is taken as players take it, by its size.
  const bool isUnstatedHd =
      !facts_.statesColorMatrix && std::min(facts_.size.width, facts_.size.height) >= kShortestHdSide;
  const std::string scaling = fmt::format("{}:{}:in_color_matrix={}", facts_.size.width, facts_.size.height,
                                          isUnstatedHd ? "bt709" : "auto");
  return std::make_unique<FrameStream>(input_.command(words, FrameStream::outputWords(scaling)), stop_);
}

void VideoLoop::startLap(std::int64_t lap) {
  lap_ = lap;
  position_.reset();
  nextKept_ = 0;
  stream_.reset();
  if (keeping_ == Keeping::Whole) return;
  stream_ = nextLap_ ? std::move(nextLap_) : open(0);
  kept_.clear();
  constexpr double kSlowestUsualRate = 10;
  const double leastBytes = length() * kSlowestUsualRate * static_cast<double>(facts_.size.area() * 4);
  keeping_ = leastBytes < kMaxKeptBytes ? Keeping::FromStart : Keeping::No;
}

std::optional<VideoFrame> VideoLoop::nextOfLap() {
  if (keeping_ == Keeping::Whole)
    return nextKept_ < kept_.size() ? std::optional(kept_[nextKept_++]) : std::nullopt;
  std::optional<VideoFrame> frame = stream_->next();
  if (!frame) {
    checkEnding();
    return std::nullopt;
  }
  // The first frame also stands for any time before it, and time never runs backwards.
  frame->seconds = position_ ? std::max(frame->seconds, *position_) : 0;
  if (frame->seconds >= length()) return std::nullopt;
  if (keeping_ == Keeping::FromStart) keep(*frame);
  return frame;
}

void VideoLoop::checkEnding() {
  const ChildProcess::Result ending = stream_->finish();
  if (!ending.succeeded) throw input_.failure(ending.errorText);
  if (ending.hasErrorOutput && position_.value_or(0) < length() - kHarmlessShortfall) {
    throw input_.failure(
        fmt::format("it is damaged or cut short, and ends after {:.1f} of its {:.1f} seconds",
                    position_.value_or(0), length()));
  }
}

void VideoLoop::keep(const VideoFrame& frame) {
  kept_.push_back(frame);
  // Each frame costs something besides its texels, which counts for a video of very small ones.
  constexpr std::size_t kOverhead = 256;
  if (kept_.size() * (frame.picture->texels.size() + kOverhead) <= kMaxKeptBytes) return;
  kept_.clear();
  keeping_ = Keeping::No;
}

}  // namespace mainimage
