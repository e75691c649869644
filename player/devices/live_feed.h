#pragma once

#include <memory>
#include <optional>

#include "player/devices/mixer.h"
#include "runtime/render/compiled_shader.h"

namespace mainimage {

/// One live source while the player runs. It never waits and never throws: a source that is missing,
/// damaged or unplugged has a problem, and is taken up again when it returns.
class LiveFeed {
 public:
  /// A device is opened by the first frame that is asked of it.
  [[nodiscard]] static std::unique_ptr<LiveFeed> of(const LiveSource& source);

  virtual ~LiveFeed() = default;

  /// Call once a frame.
  [[nodiscard]] std::optional<LiveFrame> frameAt(const CompiledShader& shader, Transport transport,
                                                 Mixer::TimePoint now);

  [[nodiscard]] const std::optional<Diagnostic>& problem() const { return problem_; }

  /// Whether another frame would show something else, although the clock stands still.
  [[nodiscard]] virtual bool isCatchingUp() const { return false; }

  /// What is to be heard of it. It may outlive the feed.
  [[nodiscard]] virtual std::optional<Mixer::Voice> voice() const { return std::nullopt; }

 protected:
  /// Called about once a second, to open what is closed or has changed. Both may throw Error, which
  /// becomes the problem.
  virtual void reopen(const CompiledShader& shader, double seconds) = 0;
  /// Nothing while the source is closed or has not begun. Anything else ends an earlier problem.
  virtual std::optional<LiveFrame> read(Transport transport) = 0;
  virtual void close() = 0;

  /// What is wrong with a source that plays.
  [[nodiscard]] virtual std::optional<Diagnostic> flaw() { return std::nullopt; }

 private:
  std::optional<Mixer::TimePoint> lastLook_;
  std::optional<Diagnostic> problem_;
};

}  // namespace mainimage
