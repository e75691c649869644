#include "runtime/export/seamless_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "runtime/export/frame_drawer.h"

namespace mainimage {
namespace {

constexpr double kDefaultFadeSeconds = 2;
constexpr double kSearchRate = 60;
constexpr std::int64_t kMaxPeriodFrames = 7800;  // At that rate, this covers the 126 s of sin(iTime * .05).
constexpr std::int64_t kReferenceFrames = 600;   // Later frames are compared with a few of the first ones.
constexpr int kMaxCandidates = 40;
constexpr int kThumbnailWidth = 48;
constexpr int kProofWidth = 640;
// Images repeat if they differ by at most this fraction of what changes from one frame to the next.
constexpr double kMaxSeam = 0.02;

using Pixels = std::vector<std::uint8_t>;

double distanceBetween(const Pixels& a, const Pixels& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0, std::plus(),
                               [](int x, int y) { return std::abs(x - y); });
}

/// Such a shader can only be drawn one frame after another.
bool isSequential(const CompiledShader& shader) {
  return shader.plan.hasFeedback() || !shader.liveSources().empty();
}

/// Draws a sparse grid of the job's pixels. A smaller image would not do, since a period can depend on the
/// image's size.
class GridSampler {
 public:
  GridSampler(const std::shared_ptr<const CompiledShader>& shader, Job job, int gridSide)
      : job_(std::move(job)),
        spacing_((std::max(job_.drawnSize().width, job_.drawnSize().height) + gridSide - 1) / gridSide),
        drawer_(shader, job_,
                spacing_ == 1 ? std::nullopt
                              : std::optional(Size{(job_.drawnSize().width + spacing_ - 1) / spacing_,
                                                   (job_.drawnSize().height + spacing_ - 1) / spacing_})) {}

  Pixels at(double frame) {
    const gl::Texture& image =
        drawer_.draw({static_cast<std::int64_t>(frame), frame - std::floor(frame)}, {.spacing = spacing_});
    if (image.layout().format == PixelFormat::Rgba8) return drawer_.canvas().readBytes(image);
    const std::vector<float> floats = drawer_.canvas().readFloats(image);
    Pixels pixels(floats.size());
    // This keeps some of what happens outside the range from 0 to 1.
    std::ranges::transform(floats, pixels.begin(), [](float value) {
      return std::isfinite(value) ? std::lround(127.5 + 127.5 * value / (1 + std::abs(value))) : 0;
    });
    return pixels;
  }

 private:
  Job job_;
  int spacing_;
  FrameDrawer drawer_;
};

/// Returns the job without motion blur, and as small as a thumbnail if it cannot be sampled quickly.
Job probeOf(Job job, bool shrinks) {
  job.blurSamples = 1;
  if (!shrinks) return job;
  const double scale = std::min(1.0 * kThumbnailWidth / std::max(job.size.width, job.size.height), 1.0);
  const RecordedFrame small = RecordedFrame{.size = job.size, .input = job.input.at(0)}.scaled(scale, scale);
  job.size = small.size;
  job.input.mouse = small.input.mouse;
  job.supersampling = 1;
  return job;
}

/// Compares times all over a period with those one period later. The shader must not be sequential.
bool repeatsAfter(double frames, const std::shared_ptr<const CompiledShader>& shader, const Job& job) {
  constexpr int kPhases = 12;
  GridSampler sampler(shader, probeOf(job, false), kProofWidth);
  double seam = 0;
  double motion = 0;
  for (int phase = 0; phase < kPhases; ++phase) {
    // A sudden change tends to fall on a round time, where rounding errors would decide the image.
    const double frame = frames * phase * phase / (kPhases * kPhases) + 0.37;
    const Pixels image = sampler.at(frame);
    motion += distanceBetween(image, sampler.at(frame + 1));
    seam += distanceBetween(image, sampler.at(frame + frames));
  }
  return seam <= kMaxSeam * motion;
}

/// Finds the shortest shift in time that leaves the shader's images the same.
class PeriodSearch {
 public:
  PeriodSearch(const std::shared_ptr<const CompiledShader>& shader, const Job& job)
      : shader_(shader),
        job_(job),
        sampler_(shader, probeOf(job, isSequential(*shader) || shader->plan.steps.size() > 1),
                 kThumbnailWidth) {
    chooseReferences();
  }

  /// Returns the period in frames.
  std::optional<double> find() {
    const double motion = wholeShiftError(1);
    double before = 0;
    double error = motion;
    for (int shift = 1, candidates = 0; shift <= kMaxPeriodFrames && candidates < kMaxCandidates; ++shift) {
      const double after = wholeShiftError(shift + 1);
      // A period lies within half a frame of a whole shift, so that differs less than neighbouring frames do.
      if (error < before && error <= after && error <= motion) {
        ++candidates;
        if (const std::optional<double> period = confirm(shift)) return period;
      }
      before = std::exchange(error, after);
    }
    return std::nullopt;
  }

 private:
  const Pixels& frameAt(std::int64_t frame) {
    while (std::ssize(frames_) <= frame) frames_.push_back(sampler_.at(static_cast<double>(frames_.size())));
    return frames_[frame];
  }

  double motionAt(std::int64_t frame) { return distanceBetween(frameAt(frame), frameAt(frame + 1)); }

  /// Takes the two frames around the largest change in each of several spans, since those fix the phase best.
  void chooseReferences() {
    constexpr std::int64_t kSpans = 8;
    const std::int64_t span = (kReferenceFrames - settledFrame()) / kSpans;
    for (std::int64_t first = settledFrame(); first + span <= kReferenceFrames; first += span) {
      std::int64_t largest = first;
      for (std::int64_t frame = first; frame < first + span; ++frame) {
        if (motionAt(frame) > motionAt(largest)) largest = frame;
      }
      references_.insert(references_.end(), {largest, largest + 1});
    }
  }

  /// Feedback starts empty, and takes a while to settle.
  [[nodiscard]] std::int64_t settledFrame() const {
    return isSequential(*shader_) ? kReferenceFrames / 2 : 0;
  }

  double wholeShiftError(int shift) {
    double sum = 0;
    for (const std::int64_t frame : references_)
      sum += distanceBetween(frameAt(frame), frameAt(frame + shift));
    return sum;
  }

  double shiftError(double shift) {
    double sum = 0;
    for (const std::int64_t frame : references_)
      sum += distanceBetween(frameAt(frame), sampler_.at(static_cast<double>(frame) + shift));
    return sum;
  }

  std::optional<double> confirm(int shift) {
    if (isSequential(*shader_)) {
      double seam = 0;
      double motion = 0;
      for (std::int64_t frame = settledFrame(); frame < settledFrame() + shift; ++frame) {
        seam += distanceBetween(frameAt(frame), frameAt(frame + shift));
        motion += motionAt(frame);
      }
      return seam <= motion ? std::optional<double>(shift) : std::nullopt;
    }
    const double period = refine(shift);
    return repeatsAfter(period, shader_, job_) ? std::optional(period) : std::nullopt;
  }

  /// Returns the best shift within a frame of `shift`, and prefers that whole number.
  double refine(int shift) {
    constexpr double kPrecision = 1e-3;
    double low = shift - 1;
    double high = shift + 1;
    while (high - low > kPrecision) {
      const double third = (high - low) / 3;
      if (shiftError(low + third) < shiftError(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    const double best = (low + high) / 2;
    return std::abs(best - shift) < 2 * kPrecision || wholeShiftError(shift) <= shiftError(best) ? shift
                                                                                                 : best;
  }

  std::shared_ptr<const CompiledShader> shader_;
  const Job& job_;
  GridSampler sampler_;
  std::deque<Pixels> frames_;
  std::vector<std::int64_t> references_;
};

/// Returns whether a period was found, and a sentence that says so.
std::pair<bool, std::string> fitToPeriod(Job& job, const std::shared_ptr<const CompiledShader>& shader) {
  Job searched = job;
  // A shader that counts frames has to be searched at the output's rate.
  if (!isSequential(*shader) && !shader->uses(UniformSemantic::Frame))
    searched.input.framesPerSecond = kSearchRate;
  const double rate = searched.input.framesPerSecond;
  const std::optional<double> frames = PeriodSearch(shader, searched).find();
  if (!frames) {
    return {false,
            fmt::format("This shader has no period of up to {:.4g} s, so the loop has the default length. "
                        "--duration sets another.",
                        kMaxPeriodFrames / rate)};
  }
  const double seconds = *frames / rate;
  const double exactCount = *frames * job.frameRate() / rate;
  job.frameCount = std::max<std::int64_t>(std::llround(exactCount), 1);
  if (exactCount != static_cast<double>(job.frameCount)) {
    job.outputRate = job.frameRate();
    job.input.framesPerSecond = static_cast<double>(job.frameCount) / seconds;
  }
  return {true, fmt::format("This shader repeats every {:.5g} s, which is fitted to {} frames.", seconds,
                            job.frameCount)};
}

}  // namespace

CrossFade crossFadeFor(const Job& job, const LoopRequest& request) {
  const auto frames = static_cast<double>(job.frameCount);
  const double fade = request.fadeSeconds ? std::min(*request.fadeSeconds * job.frameRate(), frames)
                                          : std::min(kDefaultFadeSeconds * job.frameRate(), frames / 4);
  return {std::llround(std::ceil(fade))};
}

Diagnostic makeSeamless(Job& job, const std::shared_ptr<const CompiledShader>& shader,
                        const LoopRequest& request) {
  const auto frames = [&] { return static_cast<double>(job.frameCount); };
  bool repeats = false;
  std::string message;
  if (!request.hasLength) std::tie(repeats, message) = fitToPeriod(job, shader);
  // Feedback that repeats has not done so from its empty start. Where it has, fading changes nothing.
  if (isSequential(*shader)) {
    repeats = false;
  } else if (!repeats && repeatsAfter(frames(), shader, job)) {
    repeats = true;
    message = fmt::format("This shader already repeats after {:.5g} s.", frames() / job.frameRate());
  }
  job.crossFade = crossFadeFor(job, request);
  job.crossFade.isAudioOnly = repeats;
  if (!repeats) {
    message +=
        fmt::format("{}The first {:.3g} s are cross-faded with what follows the end.",
                    message.empty() ? "" : " ", static_cast<double>(job.crossFade.frames) / job.frameRate());
  }
  return {Severity::Note, "loop", message};
}

}  // namespace mainimage
