#include "runtime/export/soundtrack.h"

#include <fmt/format.h>

#include <bit>
#include <limits>
#include <system_error>

#include "compat/os/files.h"

namespace mainimage {
namespace {

static_assert(std::endian::native == std::endian::little, "samples are written as they lie in memory");

constexpr std::int64_t kSamplesPerPiece = 65536;
// The frames of a replay came unevenly, and the sound must not stutter with them.
constexpr std::int64_t kMaxSamplesOutOfStep = kSampleRate / 10;

std::string wavHeader(std::int64_t sampleCount) {
  constexpr std::int64_t kRestOfHeader = 36;
  const std::int64_t bytes = sampleCount * Soundtrack::kBytesPerSample;
  if (bytes + kRestOfHeader > std::numeric_limits<std::uint32_t>::max())
    throw InputError("bad-output", "a WAV file cannot hold more than 6 hours and 45 minutes");
  const auto field = [](std::int64_t value, int size) {
    return std::string(reinterpret_cast<const char*>(&value), size);
  };
  const std::string format = field(1, 2) + field(2, 2) + field(kSampleRate, 4) +  // Integers, two channels.
                             field(kSampleRate * Soundtrack::kBytesPerSample, 4) +
                             field(Soundtrack::kBytesPerSample, 2) + field(16, 2);
  return "RIFF" + field(bytes + kRestOfHeader, 4) + "WAVEfmt " + field(std::ssize(format), 4) + format +
         "data" + field(bytes, 4);
}

}  // namespace

Soundtrack::Soundtrack(const std::shared_ptr<const CompiledShader>& shader,
                       const std::vector<FfmpegInput>& music, const Job& job)
    : job_(job) {
  for (const FfmpegInput& file : music) music_.emplace_back(file);
  if (shader->soundPass()) pass_.emplace(shader);
  findSegments();
}

void Soundtrack::writeWav(FrameRange frames, const std::filesystem::path& path,
                          const Watcher& shouldContinue) {
  const std::string header = wavHeader(job_.sampleOf(frames.end) - job_.sampleOf(frames.first));
  PendingFile pending(path);
  const FileDescriptor file = openForWriting(pending.path());
  const auto append = [&](std::span<const std::byte> bytes) {
    if (const int error = writeAll(file.number(), bytes)) {
      throw SystemError("unwritable", fmt::format("cannot write {}: {}", path.string(),
                                                  std::generic_category().message(error)));
    }
  };
  append(std::as_bytes(std::span(header)));
  if (write(frames, shouldContinue, append)) pending.commit();
}

std::shared_ptr<const ScratchFile> Soundtrack::writeScratch(FrameRange frames,
                                                            const Watcher& shouldContinue) {
  auto file = std::make_shared<const ScratchFile>();
  write(frames, shouldContinue, [&](std::span<const std::byte> bytes) { file->append(bytes); });
  return file;
}

bool Soundtrack::write(FrameRange frames, const Watcher& shouldContinue,
                       const std::function<void(std::span<const std::byte>)>& append) {
  const std::int64_t end = job_.sampleOf(frames.end);
  std::vector<StereoSample> samples;
  std::vector<std::int16_t> levels;
  for (std::int64_t at = job_.sampleOf(frames.first); at < end; at += std::ssize(samples)) {
    const auto next = std::ranges::upper_bound(segments_, at, {}, &Segment::start);
    const Segment& stretch = *std::prev(next);
    samples.assign(std::min({end, at + kSamplesPerPiece, next == segments_.end() ? end : next->start}) - at,
                   {});
    if (stretch.shaderStart) mix(*stretch.shaderStart + at - stretch.start, samples, stretch.frame);
    levels.clear();
    for (const StereoSample sample : samples)
      levels.insert(levels.end(), {toInt16(sample.left), toInt16(sample.right)});
    append(std::as_bytes(std::span(levels)));
    if (!shouldContinue()) return false;
  }
  return true;
}

Diagnostics Soundtrack::warnings() {
  Diagnostics warnings;
  for (AudioFile& file : music_) {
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
    const Segment fresh = {job_.sampleOf(frame), isPaused ? std::nullopt : std::optional(sampleAt(seconds)),
                           frame};
    const Segment& last = segments_.back();
    const bool shouldContinue =
        isPaused ? !last.shaderStart
                 : last.shaderStart && std::abs(*last.shaderStart + fresh.start - last.start -
                                                *fresh.shaderStart) < kMaxSamplesOutOfStep;
    if (!shouldContinue) segments_.push_back(fresh);
  }
  if (job_.audioEnd)
    segments_.push_back({std::max<std::int64_t>(*job_.audioEnd - sampleAt(job_.input.startSeconds), 0)});
}

void Soundtrack::mix(std::int64_t first, std::span<StereoSample> samples, std::int64_t frame) {
  if (pass_) pass_->render(first, samples, job_.input.at(frame));
  std::vector<StereoSample> more(samples.size());
  for (AudioFile& file : music_) {
    file.read(first, more, ReadMode::Blocking);
    std::ranges::transform(samples, more, samples.begin(), std::plus());
  }
}

}  // namespace mainimage
