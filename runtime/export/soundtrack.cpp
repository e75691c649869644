#include "runtime/export/soundtrack.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace mainimage {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are written as they lie in memory");

constexpr std::int64_t kSamplesPerBlock = 65536;
// The frames of a replay came unevenly, and the sound must not stutter with them.
constexpr std::int64_t kMaxDriftSamples = kSampleRate / 10;

}  // namespace

Soundtrack::Soundtrack(const std::shared_ptr<const CompiledShader>& shader,
                       const std::vector<FfmpegInput>& files, const Job& job)
    : job_(job) {
  for (const FfmpegInput& file : files) files_.emplace_back(file);
  if (shader->soundPass()) pass_.emplace(shader);
  findSegments();
}

std::shared_ptr<const ScratchFile> Soundtrack::render(FrameRange frames) {
  auto file = std::make_shared<const ScratchFile>();
  const std::int64_t end = job_.sampleOf(frames.end);
  std::vector<StereoSample> samples;
  std::vector<std::int16_t> pcm;
  for (std::int64_t at = job_.sampleOf(frames.first); at < end; at += std::ssize(samples)) {
    const auto next = std::ranges::upper_bound(segments_, at, {}, &Segment::start);
    const Segment& segment = *std::prev(next);
    samples.assign(std::min({end, at + kSamplesPerBlock, next == segments_.end() ? end : next->start}) - at,
                   {});
    if (segment.shaderStart) mix(*segment.shaderStart + at - segment.start, samples, segment.frame);
    pcm.clear();
    for (const StereoSample sample : samples)
      pcm.insert(pcm.end(), {toInt16(sample.left), toInt16(sample.right)});
    file->append(std::as_bytes(std::span(pcm)));
  }
  return file;
}

Diagnostics Soundtrack::warnings() {
  Diagnostics warnings;
  for (AudioFile& file : files_) {
    if (const std::optional<Diagnostic> damage = file.check()) warnings.push_back(*damage);
  }
  return warnings;
}

void Soundtrack::findSegments() {
  double before = job_.input.secondsAt(0);
  segments_ = {{0, sampleAt(before)}};
  for (std::int64_t frame = 1; job_.input.replay && frame < job_.frameCount; ++frame) {
    const double seconds = job_.input.secondsAt(frame);
    const bool isPaused = std::exchange(before, seconds) == seconds;
    const Segment next = {job_.sampleOf(frame), isPaused ? std::nullopt : std::optional(sampleAt(seconds)),
                          frame};
    const Segment& last = segments_.back();
    const bool continuesLast =
        isPaused
            ? !last.shaderStart
            : last.shaderStart && std::abs(*last.shaderStart + next.start - last.start - *next.shaderStart) <
                                      kMaxDriftSamples;
    if (!continuesLast) segments_.push_back(next);
  }
  if (job_.audioEnd)
    segments_.push_back({std::max<std::int64_t>(*job_.audioEnd - sampleAt(job_.input.startSeconds), 0)});
}

void Soundtrack::mix(std::int64_t first, std::span<StereoSample> samples, std::int64_t frame) {
  if (pass_) pass_->render(first, samples, job_.input.at(frame));
  std::vector<StereoSample> fileSamples(samples.size());
  for (AudioFile& file : files_) {
    file.read(first, fileSamples, ReadMode::Blocking);
    std::ranges::transform(samples, fileSamples, samples.begin(), std::plus());
  }
}

}  // namespace mainimage
