#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/base/diagnostic.h"
#include "player/kiosk/scheduler/shader_history.h"

namespace mainimage::kiosk {

/// Decides what the renderer does, and outlives it. It touches no clock, file or process: it is told the
/// time and what has happened, and gives orders.
class Scheduler {
 public:
  /// One shader, from the order to prepare it until it has faded out.
  struct Turn {
    PlaylistItem item;
    report::Ready credit;
    Duration played{};     // Without pauses, like its iTime.
    bool isWhole = false;  // It has played for its duration.
    bool isOver = false;   // It is to be replaced at once, if only by a fresh start of itself.
    bool isDecayed = false;
  };

  /// Its time begins at Moment(). Whatever `memory` has on trial was there when the machine stopped.
  Scheduler(ShaderHistory::Memory memory, ShaderHistory::StampFunction fileStamp, std::uint64_t seed);

  /// The entries must name files. A show that `isAnother` begins at its first shader, at once.
  void setPlaylist(Playlist playlist, bool isAnother = false);
  /// Looks for shaders whose files have changed.
  void checkFiles();

  void hear(const Report& report);
  /// Call at least every second, and after anything else. `date` is the wall clock's, and may jump.
  void advance(TimePoint now, LocalDate date);

  /// The renderer is gone, through a fault that `reason` describes.
  void loseRenderer(const std::string& reason);
  /// The same, where only the shader that was being prepared can be to blame.
  void loseRendererToLoading(const std::string& reason);
  /// The same without a fault. What was showing will start again.
  void dismissRenderer();

  void next();
  void previous();
  void rewind();
  /// By its number in the show or by its file's name. Throws InputError.
  void goTo(const std::string& name);
  /// These last. What the keyboard does, which a visitor may have touched, lapses.
  void setPaused(bool isPaused) { playback_.isPaused = staysPaused_ = isPaused; }
  void setMuted(bool isMuted) { playback_.isMuted = staysMuted_ = isMuted; }
  /// Keeps a value for the later turns of a shader, until a fault, for which the value gets the blame.
  void keepUniform(const std::string& key, const std::string& name, const UniformValue& value);
  void releaseAll() { history_.releaseAll(); }

  [[nodiscard]] std::vector<RendererCommand> takeCommands() { return std::exchange(commands_, {}); }
  /// For the log.
  [[nodiscard]] Diagnostics takeNews() { return std::exchange(news_, {}); }
  /// Whether the ledger must be saved before the orders are sent.
  bool takeUrgency() { return history_.takeUrgency(); }

  [[nodiscard]] const ShaderHistory& history() const { return history_; }
  [[nodiscard]] const PlayOrder& playOrder() const { return playOrder_; }
  [[nodiscard]] const PlaylistSettings& settings() const { return playlist_.settings; }
  [[nodiscard]] const command::PlaybackState& playback() const { return playback_; }
  [[nodiscard]] const std::optional<Turn>& current() const { return current_; }
  [[nodiscard]] bool isOnStandby() const { return isOnStandby_; }
  [[nodiscard]] bool isLoading() const { return coming_ && !coming_->credit; }
  [[nodiscard]] bool isFading() const { return isFading_; }
  [[nodiscard]] bool isHeld() const { return now_ < heldUntil_; }
  /// For how long the renderer has been preparing a shader; 0 if it is not.
  [[nodiscard]] Duration loadingTime() const;
  /// Whether a fade should have ended long ago, so that a message must have been lost.
  [[nodiscard]] bool isOutOfStep() const { return isFading_ && now_ > fadeDeadline_; }
  /// How many turns have begun.
  [[nodiscard]] std::int64_t changes() const { return changes_; }

 private:
  struct Coming {
    PlayOrder::Stop stop;
    TimePoint since;
    bool isAlone = false;
    bool isImported = false;
    bool isStale = false;                 // Its files have changed meanwhile.
    std::optional<report::Ready> credit;  // Nothing while it loads.
  };

  void on(const report::Started& hello);
  void on(const report::Heartbeat& heartbeat);
  void on(const report::ShaderCount& counted);
  void on(const report::FilesRead& imported);
  void on(const report::Ready& ready);
  void on(const report::Failed& failed);
  void on(report::Unloading);
  void on(report::FadeFinished);
  void on(report::BlankedByNan);
  void on(report::Touched);
  void on(report::Pressed pressed);

  void refill();
  void judgeLastRun();
  void keepHours(LocalDate date);
  void age(Turn& turn, Duration step);
  void plan();
  [[nodiscard]] std::optional<PlayOrder::Stop> choose();
  [[nodiscard]] bool isDue() const;
  void prepare(const PlayOrder::Stop& stop, bool isAlone);
  void begin();
  void beginStandby();
  void startFade(bool isStandby, Duration fade, Duration caption);

  [[nodiscard]] bool mayPlay(const PlaylistItem& item) const { return history_.mayPlay(item.key, now_); }
  [[nodiscard]] Duration durationOf(const PlaylistItem& item) const;
  /// The shaders that the renderer is at work on.
  [[nodiscard]] std::set<std::string> busyKeys() const;
  void blame(const std::set<std::string>& keys, const std::string& reason);
  void skip(const std::string& key, const std::string& reason);
  void clearStage();

  ShaderHistory history_;
  ShaderHistory::StampFunction fileStamp_;
  Playlist playlist_;
  PlayOrder playOrder_;
  std::map<std::string, UniformValues> keptUniforms_;
  command::PlaybackState playback_;
  std::optional<command::PlaybackState> sentPlayback_;

  TimePoint now_;
  bool hasRenderer_ = false;
  TimePoint darkSince_;
  TimePoint heldUntil_;
  TimePoint pressesLapseAt_;
  bool staysPaused_ = false;
  bool staysMuted_ = false;
  int faultsInARow_ = 0;  // With no shader lasting in between.
  TimePoint showRestsUntil_;
  std::set<std::string> lastRunsTrial_;
  std::optional<Turn> current_;
  std::optional<Coming> coming_;
  std::optional<PlayOrder::Stop> wish_;  // Someone has asked for this one.
  std::optional<std::string> leaving_;   // The key of the shader that fades out.
  bool isLeavingDrawn_ = false;
  bool isClearing_ = false;
  TimePoint fadeDeadline_;
  bool isFading_ = false;
  bool isOnStandby_ = false;
  bool isCurrentFrozen_ = false;
  std::int64_t changes_ = 0;

  std::vector<RendererCommand> commands_;
  Diagnostics news_;
};

}  // namespace mainimage::kiosk
