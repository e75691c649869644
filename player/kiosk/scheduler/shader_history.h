#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "player/kiosk/scheduler/play_order.h"

namespace mainimage::kiosk {

/// What is known about one shader. It is forgotten when the shader's files or its setup change.
struct ShaderRecord {
  FileStamps files;
  std::string setup;           // The uniforms and the audio that the playlist last gave it.
  std::size_t count = 1;       // How many shaders the file holds. Only the first one's record has this.
  double cost = 0;             // Seconds to draw a million pixels, or 0 if it has not been measured.
  bool isProven = false;       // It has played a full slot at least once.
  bool isSuspect = false;      // It was active when a renderer failed. A full slot clears all failures.
  int faults = 0;              // The failures at which it was the only active shader.
  int strikes = 0;             // The faults that count toward quarantine.
  bool awaitsWitness = false;  // No other shader has played a full slot since its last fault.
  bool isQuarantined = false;
  std::string reason;  // Why it last failed or was skipped.
  int skips = 0;       // This and `retryAt` are not saved.
  TimePoint retryAt;

  bool operator==(const ShaderRecord&) const = default;
};

/// Remembers how each shader has behaved, and decides from that which ones may play.
class ShaderHistory {
 public:
  static constexpr int kStrikesForQuarantine = 3;

  /// The part that goes into the state file.
  struct Saved {
    std::string driver;
    std::map<std::string, ShaderRecord> records;
    /// The active shaders that are unproven or suspect. If the machine locks up, the next run blames them.
    std::set<std::string> onTrial;

    bool operator==(const Saved&) const = default;
  };

  using StampFunction = std::function<std::string(const std::string& file)>;

  ShaderHistory(Saved saved, StampFunction stampOf);

  [[nodiscard]] const Saved& saved() const { return saved_; }
  /// Returns a default record for an unknown key.
  [[nodiscard]] const ShaderRecord& recordOf(const std::string& key) const;
  [[nodiscard]] bool mayPlay(const std::string& key, TimePoint now) const;
  /// Returns whether, since the last call, something has changed that must be saved at once to survive a
  /// power cut.
  bool takeNeedsSave() { return std::exchange(needsSave_, false); }

  void setShaderCount(const std::string& key, std::size_t count) { saved_.records[key].count = count; }
  void setCost(const std::string& key, double cost) { saved_.records[key].cost = cost; }
  void clearSuspicion(const std::string& key) { saved_.records[key].isSuspect = false; }
  /// Remembers the item's setup and the current stamps of `files`, for forgetChanged() to compare.
  void watch(const PlaylistItem& item, const std::vector<std::string>& files);
  /// Faults and costs depend on the driver, so a new driver resets them. An empty name changes nothing.
  void setDriver(const std::string& driver);
  /// `keys` are the shaders that the renderer is loading or drawing.
  void setActive(const std::set<std::string>& keys);
  void recordFullSlot(const std::string& key);
  /// Leaves out a shader that is harmless but cannot be shown. It is retried with exponential backoff.
  void skip(const std::string& key, const std::string& reason, TimePoint now);
  /// Marks the shaders that were active when the renderer failed as suspect. If there was only one, it gets a
  /// fault. The fault counts toward quarantine if it is the first, or if another shader has played a full
  /// slot since the previous one, which shows that the machine works.
  void recordFailure(const std::set<std::string>& keys, const std::string& reason, TimePoint now,
                     const std::vector<PlaylistItem>& playlist);

  /// Forgets the shaders of `playlist` whose files or setup have changed, and returns their keys.
  std::set<std::string> forgetChanged(const std::vector<PlaylistItem>& playlist);
  void clearAllFailures();

 private:
  void clearFailures(ShaderRecord& record);

  Saved saved_;
  StampFunction stampOf_;
  bool needsSave_ = false;
};

}  // namespace mainimage::kiosk
