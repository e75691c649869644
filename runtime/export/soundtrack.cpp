#include "runtime/export/soundtrack.h"

#include <algorithm>
#include <bit>
#include <list>

#include "runtime/media/audio/audio_reader.h"
#include "runtime/render/sound_pass.h"

namespace mainimage {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are written as they lie in memory");

constexpr std::int64_t kSamplesPerBlock = 65536;
// A replay's frame times are uneven. The audio may drift this far from them, so that it does not stutter.
constexpr std::int64_t kMaxDriftSamples = kSampleRate / 10;

/// Within a segment, the shader's time runs evenly or stands still. Only a replay has several.
struct Segment {
  std::int64_t start = 0;
  std::optional<std::int64_t> shaderStart;  // This is empty during a pause.
  std::int64_t frame = 0;
};

std::vector<Segment> segmentsOf(const Job& job) {
  const auto secondsAt = [&](std::int64_t frame) {
    const Subframe at = job.subframeOf(frame);
    return job.input.secondsAt(at.frame, at.fraction);
  };
  std::vector<Segment> segments = {{0, sampleAt(secondsAt(0))}};
  for (std::int64_t frame = 1; job.input.replay && frame < job.frameCount; ++frame) {
    const double seconds = secondsAt(frame);
    const bool isPaused = seconds == secondsAt(frame - 1);
    const Segment next = {job.sampleOf(frame), isPaused ? std::nullopt : std::optional(sampleAt(seconds)),
                          job.subframeOf(frame).frame};
    const Segment& last = segments.back();
    const std::int64_t drift = last.shaderStart.value_or(0) + next.start - last.start - sampleAt(seconds);
    const bool continuesLast =
        isPaused ? !last.shaderStart : last.shaderStart && std::abs(drift) < kMaxDriftSamples;
    if (!continuesLast) segments.push_back(next);
  }
  if (job.audioEnd)
    segments.push_back({std::max<std::int64_t>(*job.audioEnd - sampleAt(job.input.startSeconds), 0)});
  return segments;
}

/// Audio that already repeats stays exactly as it is.
void crossFade(const Job& job, std::int64_t first, std::span<const StereoSample> fading,
               std::span<StereoSample> samples) {
  for (std::int64_t i = 0; i < std::ssize(samples); ++i) {
    const double weight =
        job.crossFade.weightAt(static_cast<double>(first + i) * job.frameRate() / kSampleRate);
    samples[i] = samples[i] + (fading[i] + samples[i] * -1) * static_cast<float>(weight);
  }
}

}  // namespace

Soundtrack renderSoundtrack(const std::shared_ptr<const CompiledShader>& shader,
                            const std::vector<FfmpegInput>& inputs, const Job& job, Range frames) {
  std::list<AudioReader> files;
  for (const FfmpegInput& input : inputs) files.emplace_back(input, job.input.secondsAt(0));
  std::optional<SoundPass> pass;
  if (shader->soundPass()) pass.emplace(shader);
  const auto mix = [&](std::int64_t first, std::vector<StereoSample>& mixed, const FrameInput& input) {
    if (pass) pass->render(first, mixed, input);
    if (const auto cut = pass ? pass->takeLoopOverrun() : std::nullopt) throw SystemError({cut->diagnostic});
    std::vector<StereoSample> samples(mixed.size());
    for (AudioReader& file : files) {
      file.read(first, samples);
      std::ranges::transform(mixed, samples, mixed.begin(), std::plus());
    }
  };
  const std::vector<Segment> segments = segmentsOf(job);
  const std::int64_t end = job.sampleOf(frames.end);
  Soundtrack soundtrack;
  std::vector<StereoSample> mixed;
  for (std::int64_t at = job.sampleOf(frames.first); at < end; at += std::ssize(mixed)) {
    const auto next = std::ranges::upper_bound(segments, at, {}, &Segment::start);
    const Segment& segment = *std::prev(next);
    mixed.assign(std::min({end, at + kSamplesPerBlock, next == segments.end() ? end : next->start}) - at, {});
    if (segment.shaderStart) {
      const std::int64_t first = *segment.shaderStart + at - segment.start;
      mix(first, mixed, job.input.at(segment.frame));
      // A file that sets the loop's length has nothing after its end.
      if (at < job.sampleOf(job.crossFade.frames) && !job.audioEnd) {
        std::vector<StereoSample> afterEnd(mixed.size());
        mix(first + job.sampleOf(job.frameCount), afterEnd, job.input.at(segment.frame));
        crossFade(job, at, afterEnd, mixed);
      }
    }
    std::vector<std::int16_t> pcm;
    pcm.reserve(2 * mixed.size());
    for (const StereoSample sample : mixed)
      pcm.insert(pcm.end(), {toInt16(sample.left), toInt16(sample.right)});
    soundtrack.file->append(std::as_bytes(std::span(pcm)));
  }
  for (AudioReader& file : files) {
    if (const std::optional<Diagnostic> damage = file.check()) soundtrack.warnings.push_back(*damage);
  }
  return soundtrack;
}

}  // namespace mainimage
