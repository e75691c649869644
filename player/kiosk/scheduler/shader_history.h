#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "player/kiosk/scheduler/play_order.h"

namespace mainimage::kiosk {

/// What is known of one shader, for as long as its files and its setup stay as they are.
struct ShaderRecord {
  FileStamps files;
  std::string setup;       // The uniforms and the audio that the playlist last gave it.
  std::size_t count = 1;   // On a file's first shader: how many the file holds.
  double cost = 0;         // See order::Prepare.
  bool isProven = false;   // It has once played a whole turn.
  bool isSuspect = false;  // The renderer has failed with it there, and it has played no whole turn since.
  int faults = 0;          // Those of such failures that it was alone for.
  int strikes = 0;         // Those of the faults that the machine has no share in; see Ledger::blame().
  bool awaitsWitness = false;  // No other shader has played a whole turn since its last fault.
  bool isQuarantined = false;
  std::string reason;  // For the last fault, or for being skipped.

  // These are not stored.
  int skips = 0;
  TimePoint restsUntil;

  bool operator==(const ShaderRecord&) const = default;
};

/// The memory of the show: which shaders may play, and who is to blame.
class ShaderHistory {
 public:
  static constexpr int kStrikesForQuarantine = 3;

  using Records = std::map<std::string, ShaderRecord>;
  using StampFunction = std::function<std::string(const std::string& file)>;

  /// All that outlasts the program.
  struct Memory {
    std::string driver;
    Records records;
    /// Unproven shaders that the renderer is at work on. If the machine dies, this says what killed it.
    std::set<std::string> onTrial;

    bool operator==(const Memory&) const = default;
  };

  /// Its time begins at Moment().
  explicit ShaderHistory(Memory memory = {});

  [[nodiscard]] const Memory& memory() const { return memory_; }
  /// A blank one for a stranger.
  [[nodiscard]] const ShaderRecord& recordOf(const std::string& key) const;
  [[nodiscard]] bool mayPlay(const std::string& key, TimePoint now) const;
  /// Whether something has happened since the last call that must not be lost to a power cut.
  bool takeUrgency() { return std::exchange(isUrgent_, false); }

  void noteCount(const std::string& key, std::size_t count) { memory_.records[key].count = count; }
  void noteCost(const std::string& key, double cost) { memory_.records[key].cost = cost; }
  void noteFiles(const std::string& key, const FileStamps& files);
  void noteSetup(const PlaylistItem& item);
  /// Faults and costs belong to a driver, so another one starts afresh. An empty name changes nothing.
  void noteDriver(const std::string& driver);
  /// The shaders that the renderer is at work on.
  void noteBusy(const std::set<std::string>& keys);
  void clearSuspicion(const std::string& key) { memory_.records[key].isSuspect = false; }
  void noteWholeTurn(const std::string& key);

  /// For a shader that does no harm but cannot be shown. It is tried again, ever more seldom.
  void skip(const std::string& key, const std::string& reason, TimePoint now);

  /// The renderer has failed while at work on `keys`. Several only become suspects, which are kept apart from
  /// then on. One alone rests, and gets a strike if another shader has shown since its last fault that the
  /// machine is sound. `show` is all the shaders, which quarantine must not use up.
  void blame(const std::set<std::string>& keys, const std::string& reason, TimePoint now,
             const std::vector<PlaylistItem>& show);

  /// Forgets the shaders of `show` whose files or setup have changed, and gives their keys.
  std::set<std::string> forgetChanged(const std::vector<PlaylistItem>& show, const StampFunction& fileStamp);
  void releaseAll();

 private:
  [[nodiscard]] bool isHalfQuarantined(const std::vector<PlaylistItem>& show) const;

  Memory memory_;
  bool isUrgent_ = false;
};

}  // namespace mainimage::kiosk
