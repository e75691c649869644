#include "player/kiosk/scheduler/scheduler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <tuple>

#include "compat/base/text.h"

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;

constexpr Duration kStableAfter = 10s;  // A shader that has played this long did not fail from the start.
constexpr Duration kMaxBlackTime = 1500ms;
constexpr Duration kMaxQuickFade = 500ms;  // This limits fades from black or to the built-in shader.
constexpr Duration kKeyCommandLifetime = 5min;

/// Returns how long the built-in shader shows before the next shader is tried. A playlist may have several
/// bad shaders in a row, so the delay grows only after eight failures, when the machine is the likelier
/// cause.
Duration backoffAfter(int failuresInARow) {
  if (failuresInARow < 2) return {};
  return fromSeconds(std::clamp(2 * std::pow(4, failuresInARow - 8), 2.0, 300.0));
}

bool hasName(const PlaylistItem& item, const std::string& name) {
  const std::filesystem::path path = item.key;
  const bool namesFolder = path.stem() == "image" && path.parent_path().filename() == name;
  return path == name || path.filename() == name || path.stem() == name || namesFolder ||
         item.entry.spec.title == name;
}

}  // namespace

void Scheduler::setPlaylist(Playlist playlist, bool restarts) {
  playlist_ = std::move(playlist);
  if (restarts) {
    playOrder_.moveTo({});
    keptUniforms_.clear();
    if (current_) current_->isOver = true;
  }
  requested_.reset();
  expandPlaylist();
  if (const std::set<std::string> keys = std::exchange(onTrialInLastRun_, {}); !keys.empty()) {
    blame(keys, "The machine stopped during the shader's first slot.");
    // The blamed shader plays first, so that a full slot can clear its record. Otherwise a nightly power-off
    // could interrupt the same shader every time and get it quarantined.
    requested_ = playOrder_.next([&](const PlaylistItem& item) { return keys.contains(item.key); });
  }
  if (!current_) return;
  const std::optional<std::size_t> index = playOrder_.indexOf(current_->item.id);
  if (!index) {
    current_->isOver = true;
  } else if (playOrder_.items()[*index].entry.spec == current_->item.entry.spec) {
    current_->item = playOrder_.items()[*index];
  } else if (!restarts) {
    rewind();
  }
}

void Scheduler::expandPlaylist() {
  playOrder_.assign(playlist_,
                    [&](const std::string& file) { return history_.recordOf(shaderKey(file, 1)).count; });
}

void Scheduler::setCredits(const std::map<std::string, std::vector<Credit>>& credits) {
  for (const auto& [file, shaders] : credits) {
    if (shaders.size() != history_.recordOf(shaderKey(file, 1)).count)
      history_.setShaderCount(shaderKey(file, 1), shaders.size());
    for (std::size_t i = 0; i < shaders.size(); ++i) credits_[shaderKey(file, i + 1)] = shaders[i];
  }
  expandPlaylist();
}

Credit Scheduler::captionOf(const PlaylistItem& item) const {
  if (isCurrent(item)) return current_->credit;
  const auto own = credits_.find(item.key);
  return captionFor(item.entry.spec, own == credits_.end() ? Credit() : own->second);
}

void Scheduler::checkFiles() {
  const std::set<std::string> changed = history_.forgetChanged(playOrder_.items());
  if (upcoming_ && changed.contains(upcoming_->cursor.item.key)) upcoming_->isStale = true;
  if (current_ && changed.contains(current_->item.key) && !requested_) rewind();
}

void Scheduler::handle(const Report& report) {
  std::visit(
      [this](const auto& body) {
        if constexpr (requires { this->on(body); }) on(body);
      },
      report);
}

void Scheduler::on(const report::Started& started) {
  history_.setDriver(started.driver);
  hasRenderer_ = true;
  blackSince_ = now_;
}

void Scheduler::on(const report::Heartbeat& heartbeat) {
  if (current_ && !isFading() && heartbeat.cost > 0) history_.setCost(current_->item.key, heartbeat.cost);
}

void Scheduler::on(const report::ShaderCount& report) {
  if (!upcoming_) return;
  const std::string first = shaderKey(upcoming_->cursor.item.entry.spec.file, 1);
  if (history_.recordOf(first).count == report.count) return;
  history_.setShaderCount(first, report.count);
  expandPlaylist();
}

void Scheduler::on(const report::FilesRead& report) {
  if (!upcoming_) return;
  upcoming_->areFilesRead = true;
  history_.watch(upcoming_->cursor.item, report.files);
}

void Scheduler::on(const report::Ready& ready) {
  if (upcoming_) upcoming_->credit = ready;
}

void Scheduler::on(const report::LoadFailed& failed) {
  if (upcoming_ && !upcoming_->isStale) skip(upcoming_->cursor.item.key, failed.reason);
  upcoming_.reset();
}

void Scheduler::on(report::BlankedByNan) {
  // During a fade, this is a late report about the previous shader.
  if (!current_ || isFading() || std::exchange(current_->isBlankedByNan, true)) return;
  current_->isOver = true;
  const std::string reason = "NaN has spread through its buffers and blanked the image.";
  if (current_->played < kStableAfter) return skip(current_->item.key, reason);
  logLines_.push_back({Severity::Warning, "decayed", current_->item.key + ": " + reason});
}

void Scheduler::on(report::KeyCommand key) {
  if (key.command == PlayerCommand::Pause) playback_.isPaused = !playback_.isPaused;
  staysPaused_ &= playback_.isPaused;
  if (key.command == PlayerCommand::Mute) playback_.isMuted = !playback_.isMuted;
  keyCommandsExpireAt_ = now_ + kKeyCommandLifetime;
}

void Scheduler::advance(TimePoint now, LocalDate date) {
  const Duration step = now - std::exchange(now_, now);
  applyOpeningHours(date);
  if (now_ >= keyCommandsExpireAt_) {
    playback_.isPaused = staysPaused_;
    playback_.isMuted = staysMuted_;
  }
  playback_.wanders = settings().wanders && !isHeld();
  playback_.frameRate = settings().frameRate;
  playback_.minScale = settings().minScale;
  if (hasRenderer_ && playback_ != std::exchange(sentPlayback_, playback_)) commands_.emplace_back(playback_);
  if (current_) advanceSlot(*current_, step);
  if (hasRenderer_ && playback_.isOpen && !isFading()) issueCommands();
  history_.setActive(activeKeys());
}

void Scheduler::applyOpeningHours(LocalDate date) {
  const bool isOpen = settings().hours.isOpenAt(date);
  if (isOpen == std::exchange(playback_.isOpen, isOpen)) return;
  logLines_.push_back({Severity::Note, "hours", isOpen ? "Opening hours begin." : "Opening hours are over."});
  setPaused(false);  // A pause must not carry over to the next opening hours.
  clearScreen();
  if (!isLoading()) upcoming_.reset();
}

void Scheduler::advanceSlot(Slot& slot, Duration step) {
  if (!playback_.isPaused) slot.played += step;
  if (slot.played >= kStableAfter || slot.isFull) failuresInARow_ = 0;
  if (slot.played >= settings().restartAfter) slot.isOver = true;
  if (slot.isFull || slot.played < durationOf(slot.item) || slot.isBlankedByNan || isFading()) return;
  slot.isFull = true;
  // After an edit that failed to load, the record is about the new code and the screen shows the old.
  if (history_.recordOf(slot.item.key).skips == 0 || mayPlay(slot.item))
    history_.recordFullSlot(slot.item.key);
}

void Scheduler::issueCommands() {
  const std::optional<PlayOrder::Cursor> wanted = chooseNext();
  if (upcoming_ && !isLoading()) {
    const bool isWanted = wanted && wanted->item == upcoming_->cursor.item && !upcoming_->isStale;
    if (isWanted && isChangeDue()) return startSlot(*wanted);
    if (!isWanted) upcoming_.reset();
  }
  if (wanted && !upcoming_) {
    // A shader suspected of a crash runs only alongside the built-in shader, so that another failure can be
    // attributed to it alone.
    const auto isSuspect = [&](const PlaylistItem& item) { return history_.recordOf(item.key).isSuspect; };
    if (!current_ || (!isSuspect(current_->item) && !isSuspect(wanted->item))) {
      preload(*wanted);
    } else if (isChangeDue()) {
      return startFade(true, kMaxQuickFade);
    }
  }
  const bool isBlack = !current_ && !isOnStandby_ && (!upcoming_ || now_ - blackSince_ >= kMaxBlackTime);
  // If no other shader can play, the current one stays, even after a broken edit, until NaN blanks it, it
  // reaches `restartAfter` or it leaves the playlist.
  const bool isUnfit = current_ && !upcoming_ && !wanted &&
                       (current_->isBlankedByNan || current_->played >= settings().restartAfter ||
                        !playOrder_.indexOf(current_->item.id));
  if (!isBlack && !isUnfit) return;
  startFade(true, kMaxQuickFade);
  if (upcoming_) return;
  const std::string why = now_ < backoffUntil_ ? "Waiting after several failures in a row."
                                               : "No shader in the playlist can be played.";
  logLines_.push_back({Severity::Warning, "standby", why + " Showing the built-in shader."});
}

std::optional<PlayOrder::Cursor> Scheduler::chooseNext() {
  if (requested_ && mayPlay(requested_->item)) return requested_;
  requested_.reset();
  if (now_ < backoffUntil_ && !current_) return std::nullopt;
  if (auto other =
          playOrder_.next([&](const PlaylistItem& item) { return !isCurrent(item) && mayPlay(item); }))
    return other;
  // With nothing else to show, a shader plays on and keeps its state.
  if (!current_ || !current_->isOver) return std::nullopt;
  return playOrder_.next([&](const PlaylistItem& item) { return mayPlay(item); });
}

bool Scheduler::isChangeDue() const {
  return !current_ || requested_ || current_->isOver ||
         (current_->isFull && !isHeld() && !playback_.isPaused);
}

void Scheduler::preload(const PlayOrder::Cursor& cursor) {
  ShaderSpec spec = cursor.item.entry.spec;
  if (const auto kept = keptUniforms_.find(cursor.item.key); kept != keptUniforms_.end()) {
    for (const auto& [name, value] : kept->second) spec.uniforms[name] = value;
  }
  history_.watch(cursor.item, {spec.file});
  commands_.emplace_back(command::Preload{std::move(spec), history_.recordOf(cursor.item.key).cost});
  upcoming_ = {cursor, now_};
}

void Scheduler::startSlot(const PlayOrder::Cursor& cursor) {
  const bool isRestart = isCurrent(cursor.item);
  const Duration maxFade = current_ || isOnStandby_ ? Duration::max() : kMaxQuickFade;
  startFade(false, std::min(durationOf(cursor.item) / 2, maxFade),
            isRestart ? Duration() : settings().caption);
  logLines_.push_back({Severity::Note, "showing", "Showing " + cursor.item.key});
  requested_.reset();
  playOrder_.moveTo(cursor);
  current_ = Slot{cursor.item, *upcoming_->credit};
  upcoming_.reset();
  ++slotCount_;
}

void Scheduler::startFade(bool toStandby, Duration maxFade, Duration caption) {
  const Duration fade = std::min(settings().fade, maxFade);
  commands_.emplace_back(command::StartFade{toStandby, toSeconds(fade), toSeconds(caption)});
  fadingFrom_ = current_ ? current_->item.key : "";
  isOnStandby_ = toStandby;
  current_.reset();
}

void Scheduler::onRendererFailed(const std::string& reason) {
  backoffUntil_ = now_ + backoffAfter(++failuresInARow_);
  const std::set<std::string> keys = activeKeys();
  if (std::erase_if(keptUniforms_, [&](const auto& kept) { return keys.contains(kept.first); }) > 0)
    return blame({}, reason + " The uniforms that were set remotely may be the cause, so they are reset.");
  blame(keys, reason);
}

void Scheduler::onLoadTimedOut(const std::string& reason) {
  const std::string key = upcoming_->cursor.item.key;
  if (!upcoming_->areFilesRead) {  // The disk or the network is slow, not the shader.
    skip(key, reason);
    return blame({}, "Restarting the renderer to cancel the load.");
  }
  blame({key}, reason);
  history_.clearSuspicion(key);  // Only the loading shader can have caused a load timeout.
}

void Scheduler::onRendererStopped() {
  rewind();
  clearScreen();
  upcoming_.reset();
  hasRenderer_ = false;
  sentPlayback_.reset();
  commands_.clear();
  history_.setActive({});
}

void Scheduler::blame(const std::set<std::string>& keys, const std::string& reason) {
  history_.recordFailure(keys, reason, now_, playOrder_.items());
  logLines_.push_back({Severity::Error, "fault",
                       keys.empty() ? reason : fmt::format("{}: {}", fmt::join(keys, " or "), reason)});
  for (const std::string& key : keys) {
    if (history_.recordOf(key).isQuarantined)
      logLines_.push_back({Severity::Error, "quarantined", key + " is quarantined until its file changes."});
  }
  if (isLoading()) playOrder_.moveTo(upcoming_->cursor);
  current_.reset();
  requested_.reset();
  onRendererStopped();
}

void Scheduler::skip(const std::string& key, const std::string& reason) {
  if (const ShaderRecord& record = history_.recordOf(key); record.skips == 0 || reason != record.reason)
    logLines_.push_back({Severity::Warning, "skipped", fmt::format("Skipping {}: {}", key, reason)});
  history_.skip(key, reason, now_);
}

void Scheduler::clearScreen() {
  current_.reset();
  fadingFrom_.reset();
  isOnStandby_ = false;
  blackSince_ = now_;
}

void Scheduler::next() {
  // If an earlier request is still loading, this one advances from there, so that repeated requests add up.
  if (requested_) playOrder_.moveTo(*requested_);
  requested_ =
      requested_ ? playOrder_.next([&](const PlaylistItem& item) { return mayPlay(item); }) : chooseNext();
  if (requested_ && current_) current_->isOver = true;  // If that one fails to load, the one after it plays.
}

void Scheduler::previous() {
  if (requested_) playOrder_.moveTo(*requested_);
  requested_ = playOrder_.previous([&](const PlaylistItem& item) { return mayPlay(item); });
}

void Scheduler::rewind() {
  if (const auto index = current_ ? playOrder_.indexOf(current_->item.id) : std::nullopt)
    requested_ = {playOrder_.items()[*index], playOrder_.position()};
}

bool Scheduler::goTo(const std::string& name) {
  const std::vector<PlaylistItem>& items = playOrder_.items();
  const std::string title = lowercase(std::string(trim(name)));
  const PlaylistItem* found = nullptr;
  std::tuple<int, bool, bool> best;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const PlaylistItem& item = items[i];
    // File names and playlist titles rank highest, since a downloaded shader could have any title, even "2".
    const int match = hasName(item, name)                                            ? 3
                      : name == std::to_string(i + 1)                                ? 2
                      : title == lowercase(std::string(trim(captionOf(item).title))) ? 1
                                                                                     : 0;
    const std::tuple rank(match, mayPlay(item), match == 1 && isCurrent(item));
    if (match == 0 || rank <= best) continue;
    best = rank;
    found = &item;
  }
  if (found == nullptr) return false;
  if (!mayPlay(*found))
    throw InputError("left-out",
                     fmt::format("{} is left out: {}", found->key, history_.recordOf(found->key).reason));
  requested_ = playOrder_.next([&](const PlaylistItem& item) { return item.id == found->id; });
  return true;
}

Duration Scheduler::durationOf(const PlaylistItem& item) const {
  return std::min(item.entry.duration.value_or(settings().duration), settings().restartAfter);
}

std::set<std::string> Scheduler::activeKeys() const {
  std::set<std::string> keys;
  if (current_) keys.insert(current_->item.key);
  if (isLoading()) keys.insert(upcoming_->cursor.item.key);
  if (fadingFrom_ && !fadingFrom_->empty()) keys.insert(*fadingFrom_);
  return keys;
}

}  // namespace mainimage::kiosk
