#pragma once

#include <memory>
#include <optional>

#include "player/devices/mixer.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// One live source in the player. It never blocks and never throws. A source that is missing, damaged or
/// unplugged reports a problem, and resumes when it comes back.
class LiveFeed {
 public:
  /// A device is not opened until its first frame is requested.
  [[nodiscard]] static std::unique_ptr<LiveFeed> create(const LiveSource& source);

  explicit LiveFeed(LiveSource source) : source_(std::move(source)) {}
  virtual ~LiveFeed() = default;

  /// Call this once per frame.
  [[nodiscard]] std::optional<LiveFrame> frameAt(const CompiledShader& shader, Transport transport,
                                                 Mixer::TimePoint now);

  [[nodiscard]] const std::optional<Diagnostic>& problem() const { return problem_; }

  /// Returns whether another frame would look different even though the clock is paused.
  [[nodiscard]] virtual bool isCatchingUp() const { return false; }

  /// Returns the audible part of the source, which may outlive the feed.
  [[nodiscard]] virtual std::optional<Mixer::Voice> voice() const { return std::nullopt; }

 protected:
  /// This is called about once a second, to open a source that is closed or has changed. It and read() may
  /// throw an Error, which problem() then returns as a warning.
  virtual void reopen(const CompiledShader& shader, double seconds) = 0;
  /// Returns nothing while the source is closed or has not started. Returning a frame clears an earlier
  /// problem.
  virtual std::optional<LiveFrame> read(Transport transport) = 0;
  virtual void close() = 0;

  /// Returns a non-fatal warning about a source that is playing.
  [[nodiscard]] virtual std::optional<Diagnostic> warning() { return std::nullopt; }

  [[nodiscard]] const LiveSource& source() const { return source_; }
  /// Returns the source's file if it has appeared or changed, so that a damaged one is not tried again until
  /// then. Throws InputError while it is missing.
  std::optional<FfmpegInput> changedFile(const CompiledShader& shader);

 private:
  LiveSource source_;
  std::tuple<std::filesystem::path, std::uintmax_t, std::filesystem::file_time_type> fileState_;
  std::optional<Mixer::TimePoint> lastReopen_;
  std::optional<Diagnostic> problem_;
};

}  // namespace mainimage
