#pragma once

#include "compat/base/diagnostic.h"
#include "player/kiosk/scheduler/shader_history.h"

namespace mainimage::kiosk {

/// Decides what the renderer loads and shows. It is a state machine that touches no clock, file or process:
/// the supervisor tells it the time and what has happened, and passes its commands on.
class Scheduler {
 public:
  /// A shader's time slot: one appearance on the screen.
  struct Slot {
    PlaylistItem item;
    Credit credit;
    Duration played{};    // Like iTime, this does not count pauses.
    bool isFull = false;  // It has played for its whole duration.
    bool isOver = false;  // It must be replaced now, or restarted if no other shader can play.
    bool isBlankedByNan = false;
  };

  Scheduler(ShaderHistory history, std::uint64_t seed)
      : history_(std::move(history)), playOrder_(seed), onTrialInLastRun_(history_.saved().onTrial) {}

  /// The entries must name files, not folders. With `restarts`, the first shader comes next, at once.
  void setPlaylist(Playlist playlist, bool restarts = false);
  /// Reloads the shaders whose files have changed, and ends their quarantine.
  void checkFiles();
  void handle(const Report& report);
  /// Stores the title and author of each shader in each file, as found by ShaderIndex.
  void setCredits(const std::map<std::string, std::vector<Credit>>& credits);
  /// Call this at least every second, and after any other call. `date` is the wall clock's, and may jump.
  void advance(TimePoint now, LocalDate date);

  /// Call one of these three when the renderer is replaced: after a crash or a hang, after a load that took
  /// too long, or through no shader's fault. Only the last one shows the current shader again.
  void onRendererFailed(const std::string& reason);
  void onLoadTimedOut(const std::string& reason);
  void onRendererStopped();

  void next();
  void previous();
  void rewind();
  /// Takes a shader's number, its file's name or its title. Returns false if no shader is known by that name,
  /// and throws InputError if the shader is quarantined or waiting for a retry.
  [[nodiscard]] bool goTo(const std::string& name);
  /// A pause or mute set here stays until it is changed. One from the keyboard expires, since a visitor may
  /// have pressed the key.
  void setPaused(bool isPaused) { playback_.isPaused = staysPaused_ = isPaused; }
  void setMuted(bool isMuted) { playback_.isMuted = staysMuted_ = isMuted; }
  /// Keeps a uniform value for the shader's later slots. If the renderer then fails, the kept values are
  /// dropped and the failure is not counted against the shader.
  void keepUniform(const std::string& key, const std::string& name, const UniformValue& value) {
    keptUniforms_[key][name] = value;
  }

  [[nodiscard]] std::vector<RendererCommand> takeCommands() { return std::exchange(commands_, {}); }
  [[nodiscard]] Diagnostics takeLogLines() { return std::exchange(logLines_, {}); }

  [[nodiscard]] ShaderHistory& history() { return history_; }
  [[nodiscard]] const ShaderHistory& history() const { return history_; }
  [[nodiscard]] const PlayOrder& playOrder() const { return playOrder_; }
  [[nodiscard]] const command::PlaybackState& playback() const { return playback_; }
  [[nodiscard]] const std::optional<Slot>& current() const { return current_; }
  [[nodiscard]] bool isCurrent(const PlaylistItem& item) const {
    return current_ && current_->item.id == item.id;
  }
  [[nodiscard]] Credit captionOf(const PlaylistItem& item) const;
  [[nodiscard]] bool isOnStandby() const { return isOnStandby_; }
  [[nodiscard]] bool isLoading() const { return upcoming_ && !upcoming_->credit; }
  [[nodiscard]] Duration loadingTime() const { return isLoading() ? now_ - upcoming_->since : Duration(); }
  [[nodiscard]] bool isFading() const { return fadingFrom_.has_value(); }
  [[nodiscard]] bool isHeld() const { return now_ < heldUntil_; }
  [[nodiscard]] std::int64_t slotCount() const { return slotCount_; }

 private:
  /// The shader that the renderer is loading or has ready.
  struct Upcoming {
    PlayOrder::Cursor cursor;
    TimePoint since;
    bool areFilesRead = false;
    bool isStale = false;          // Its files have changed since the load began.
    std::optional<Credit> credit;  // Set once it is ready.
  };

  void on(const report::Started& started);
  void on(const report::Heartbeat& heartbeat);
  void on(const report::ShaderCount& report);
  void on(const report::FilesRead& report);
  void on(const report::Ready& ready);
  void on(const report::LoadFailed& failed);
  void on(report::FadeFinished) { fadingFrom_.reset(); }
  void on(report::BlankedByNan);
  void on(report::Touched) { heldUntil_ = now_ + settings().hold; }
  void on(report::KeyCommand key);

  void expandPlaylist();
  void applyOpeningHours(LocalDate date);
  void advanceSlot(Slot& slot, Duration step);
  void issueCommands();
  [[nodiscard]] std::optional<PlayOrder::Cursor> chooseNext();
  [[nodiscard]] bool isChangeDue() const;
  void preload(const PlayOrder::Cursor& cursor);
  void startSlot(const PlayOrder::Cursor& cursor);
  void startFade(bool toStandby, Duration maxFade, Duration caption = {});
  [[nodiscard]] const PlaylistSettings& settings() const { return playlist_.settings; }
  [[nodiscard]] bool mayPlay(const PlaylistItem& item) const { return history_.mayPlay(item.key, now_); }
  [[nodiscard]] Duration durationOf(const PlaylistItem& item) const;
  /// Returns the shaders that the renderer is loading or drawing.
  [[nodiscard]] std::set<std::string> activeKeys() const;
  void blame(const std::set<std::string>& keys, const std::string& reason);
  void skip(const std::string& key, const std::string& reason);
  void clearScreen();

  ShaderHistory history_;
  Playlist playlist_;
  PlayOrder playOrder_;
  std::set<std::string> onTrialInLastRun_;
  std::map<std::string, UniformValues> keptUniforms_;
  std::map<std::string, Credit> credits_;  // By shader key, without what the playlist overrides.
  command::PlaybackState playback_;
  std::optional<command::PlaybackState> sentPlayback_;
  bool staysPaused_ = false;
  bool staysMuted_ = false;

  TimePoint now_;
  TimePoint blackSince_;
  TimePoint heldUntil_;
  TimePoint keyCommandsExpireAt_;
  TimePoint backoffUntil_;
  int failuresInARow_ = 0;

  bool hasRenderer_ = false;
  bool isOnStandby_ = false;
  std::optional<Slot> current_;
  std::optional<Upcoming> upcoming_;
  std::optional<PlayOrder::Cursor> requested_;  // By `next`, `previous`, `rewind` or `go`.
  std::optional<std::string> fadingFrom_;  // The outgoing shader's key, or "" for black or the built-in one.
  std::int64_t slotCount_ = 0;

  std::vector<RendererCommand> commands_;
  Diagnostics logLines_;
};

}  // namespace mainimage::kiosk
