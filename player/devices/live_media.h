#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "player/devices/live_feed.h"
#include "player/devices/sound_buffer.h"
#include "player/devices/speaker.h"
#include "runtime/media/audio/analyser.h"
#include "runtime/media/live_input.h"

namespace mainimage {

struct LiveOptions {
  LiveOverrides choices;          // The caller must also apply these before compiling.
  std::set<ChannelKind> allowed;  // Any shader may open these devices.
  double volume = 1;
  bool isMuted = false;
};

/// Manages the player's sound output and live channels. It opens no device for a shader that needs none, and
/// never waits for a decoder. It belongs to the render thread, whose GL context must outlive it.
class LiveMedia {
 public:
  explicit LiveMedia(LiveOptions options);

  /// Call this for each newly compiled shader. Sources that it shares with the previous one keep playing.
  /// Permissions from allow() are only kept across a reload of the same shader.
  void play(std::shared_ptr<const CompiledShader> shader, bool isReload);

  /// Fills in `input.live`, and keeps the sound in sync with `input.seconds`. Call this just before each
  /// frame, and at least once a second while playing. `speed` is 0 while paused.
  void update(FrameInput& input, double speed);
  /// Silences the output until the next update() with a non-zero speed. Use it when no frame follows a pause.
  void pause();

  /// Returns whether a channel may change by itself, so that the player must keep drawing frames. While
  /// paused, this only holds until every video has caught up with the clock.
  [[nodiscard]] bool needsFrames() const;

  /// Returns the devices that the shader would open if the user allowed it.
  [[nodiscard]] std::set<ChannelKind> pendingPermissions() const;
  void allow(ChannelKind device) { granted_.insert(device); }

  [[nodiscard]] bool hasSound() const { return sound_ || !music_.empty(); }
  [[nodiscard]] double volume() const { return options_.volume; }
  [[nodiscard]] bool isMuted() const { return options_.isMuted; }
  /// The volume ranges from 0 to 1. Neither it nor muting affects the audio texture.
  void setVolume(double volume, bool isMuted);

  /// Returns a second mixer of the same sound, at full volume, for recording it.
  [[nodiscard]] Mixer& recordingMixer() { return recordingMixer_; }

  /// Returns the current problems, for the overlay. A problem disappears when its source recovers.
  [[nodiscard]] const Diagnostics& problems() const { return problems_; }
  /// Returns the problems that arose since the last call, for the terminal.
  [[nodiscard]] Diagnostics takeNewProblems() { return std::exchange(newProblems_, {}); }

 private:
  [[nodiscard]] bool awaitsPermission(const LiveSource& source) const;
  [[nodiscard]] std::optional<Diagnostic> blockingProblem(const LiveSource& source) const;
  void connectVoices();
  void updateSpeaker(Mixer::TimePoint now);
  void setProblems(Diagnostics problems);

  LiveOptions options_;
  std::set<ChannelKind> granted_;
  std::shared_ptr<const CompiledShader> shader_;
  std::set<LiveSource> sampled_;
  std::set<LiveSource> music_;
  std::map<LiveSource, std::unique_ptr<LiveFeed>> feeds_;
  std::shared_ptr<SoundBuffer> sound_;
  Analyser silence_;
  bool isPaused_ = false;
  Mixer mixer_;
  Mixer recordingMixer_;
  std::optional<Speaker> speaker_;
  std::optional<Mixer::TimePoint> lastSpeakerAttempt_;
  std::optional<Diagnostic> speakerProblem_;
  Diagnostics problems_;
  Diagnostics newProblems_;
};

}  // namespace mainimage
