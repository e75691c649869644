#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "player/devices/live_feed.h"
#include "player/devices/sound_buffer.h"
#include "player/devices/speaker.h"
#include "runtime/media/audio/analyser.h"
#include "runtime/media/live_overrides.h"

namespace mainimage {

struct LiveOptions {
  LiveOverrides choices;          // Apply them to each shader before it is compiled, too.
  std::set<ChannelKind> allowed;  // Microphone and Webcam: the devices that any shader may open.
  double volume = 1;
  bool isMuted = false;
};

/// All of the player's sound and live channels. It opens nothing for a shader that has none, and
/// waits for no decoder. It belongs to the thread that draws, whose context must outlive it.
class LiveMedia {
 public:
  explicit LiveMedia(LiveOptions options);

  /// Call for each newly compiled shader. Sources that it shares with the last play on. What the
  /// user has allowed through allow() is kept only if it `isReload` of the same shader.
  void play(std::shared_ptr<const CompiledShader> shader, bool isReload);

  /// Fills in `input.live`, and keeps the sound in step with `input.seconds`. Call it just before each
  /// frame, and while playing at least every second. `speed` is 0 while paused.
  void update(FrameInput& input, double speed);
  /// Silences it until the next update() with a speed, as when no frame follows a pause.
  void pause();

  /// Whether a channel may change by itself, so that the player must not sleep for longer than a
  /// frame. While paused, that is only until a video has reached the clock.
  [[nodiscard]] bool needsFrames() const;

  /// The devices that the shader would open if the user allowed it.
  [[nodiscard]] std::set<ChannelKind> pendingPermissions() const;
  void allow(ChannelKind device) { granted_.insert(device); }

  [[nodiscard]] bool hasSound() const { return sound_ || !music_.empty(); }
  [[nodiscard]] double volume() const { return options_.volume; }
  [[nodiscard]] bool isMuted() const { return options_.isMuted; }
  /// From 0 to 1. Neither changes the audio texture.
  void setVolume(double volume, bool isMuted);

  /// What is wrong now, for the overlay. A problem leaves the list when its source returns.
  [[nodiscard]] const Diagnostics& problems() const { return problems_; }
  /// The problems that have arisen since the last call, for the terminal.
  [[nodiscard]] Diagnostics takeNewProblems() { return std::exchange(news_, {}); }

 private:
  [[nodiscard]] bool awaitsPermission(const LiveSource& source) const;
  [[nodiscard]] std::optional<Diagnostic> obstacleTo(const LiveSource& source) const;
  void connectVoices();
  void keepSpeaker(Mixer::TimePoint now);
  void noteProblems(Diagnostics problems);

  LiveOptions options_;
  std::set<ChannelKind> granted_;
  std::shared_ptr<const CompiledShader> shader_;
  std::set<LiveSource> shown_;
  std::set<LiveSource> music_;
  std::map<LiveSource, std::unique_ptr<LiveFeed>> feeds_;
  std::shared_ptr<SoundBuffer> sound_;
  Analyser silence_;
  bool isPaused_ = false;
  Mixer mixer_;
  std::optional<Speaker> speaker_;
  std::optional<Mixer::TimePoint> lastSpeakerTry_;
  std::optional<Diagnostic> speakerProblem_;
  Diagnostics problems_;
  Diagnostics news_;
};

}  // namespace mainimage
