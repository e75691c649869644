#include "player/kiosk/scheduler/scheduler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;

constexpr Duration kTrialTime = 10s;
constexpr Duration kDarkBeforeStandby = 1500ms;
constexpr Duration kMaxFreeze = 3s;
constexpr Duration kMaxFadeFromBlack = 500ms;
constexpr Duration kLifeOfAPress = 5min;
constexpr int kMaxBadNeighbours = 8;

/// When shader after shader fails, the built-in one shows between single tries. A few bad ones may well be
/// neighbours, so the rests grow only when the machine is the likelier cause.
Duration showsRestAfter(int faultsInARow) {
  if (faultsInARow < 2) return {};
  return fromSeconds(std::clamp(2 * std::pow(4, faultsInARow - kMaxBadNeighbours), 2.0, 300.0));
}

bool isCalled(const PlaylistItem& item, const std::string& name) {
  const std::filesystem::path path = item.key;
  const bool namesFolder = path.stem() == "image" && path.parent_path().filename() == name;
  return path == name || path.filename() == name || path.stem() == name || namesFolder ||
         item.entry.spec.title == name;
}

}  // namespace

Scheduler::Scheduler(ShaderHistory::Memory memory, ShaderHistory::StampFunction fileStamp, std::uint64_t seed)
    : history_(std::move(memory)), fileStamp_(std::move(fileStamp)), playOrder_(seed) {
  lastRunsTrial_ = history_.memory().onTrial;
}

void Scheduler::setPlaylist(Playlist playlist, bool isAnother) {
  playlist_ = std::move(playlist);
  if (isAnother) {
    playOrder_.restart();
    keptUniforms_.clear();
    if (current_) current_->isOver = true;
  }
  wish_.reset();
  refill();
  judgeLastRun();
  if (!current_) return;
  const std::optional<std::size_t> index = playOrder_.indexOf(current_->item.seat);
  if (!index) {
    current_->isOver = true;
  } else if (const PlaylistItem& item = playOrder_.items()[*index];
             item.entry.spec == current_->item.entry.spec) {
    current_->item = item;
  } else if (!isAnother) {
    rewind();
  }
}

void Scheduler::refill() {
  playOrder_.fill(playlist_,
                  [&](const std::string& file) { return history_.recordOf(keyOf(file, 1)).count; });
}

void Scheduler::judgeLastRun() {
  const std::set<std::string> keys = std::exchange(lastRunsTrial_, {});
  if (keys.empty()) return;
  blame(keys, "the machine stopped during the shader's first turn");
  // It gets to clear its name at once, or a timer switch could catch it at the same point every night.
  wish_ = playOrder_.next([&](const PlaylistItem& item) { return keys.contains(item.key); });
}

void Scheduler::checkFiles() {
  const std::set<std::string> changed = history_.forgetChanged(playOrder_.items(), fileStamp_);
  if (coming_ && changed.contains(coming_->stop.item.key)) coming_->isStale = true;
  if (current_ && changed.contains(current_->item.key) && !wish_) rewind();
}

void Scheduler::hear(const Report& report) {
  std::visit(
      [this](const auto& body) {
        if constexpr (requires { this->on(body); }) on(body);
      },
      report);
}

void Scheduler::on(const report::Started& hello) {
  history_.noteDriver(hello.driver);
  hasRenderer_ = true;
  darkSince_ = now_;
}

void Scheduler::on(const report::Heartbeat& heartbeat) {
  if (current_ && !isFading_ && heartbeat.cost > 0) history_.noteCost(current_->item.key, heartbeat.cost);
}

void Scheduler::on(const report::ShaderCount& counted) {
  if (!coming_) return;
  const std::string first = keyOf(coming_->stop.item.entry.spec.file, 1);
  if (history_.recordOf(first).count == counted.count) return;
  history_.noteCount(first, counted.count);
  refill();
}

void Scheduler::on(const report::FilesRead& imported) {
  if (!coming_) return;
  coming_->isImported = true;
  history_.noteFiles(coming_->stop.item.key, imported.files);
}

void Scheduler::on(const report::Ready& ready) {
  if (coming_) coming_->credit = ready;
}

void Scheduler::on(const report::Failed& failed) {
  if (coming_ && !coming_->isStale) skip(coming_->stop.item.key, failed.reason);
  coming_.reset();
  isCurrentFrozen_ = false;
}

void Scheduler::on(report::Unloading) {
  isClearing_ = isFading_;
}

void Scheduler::on(report::FadeFinished) {
  isFading_ = isClearing_ = false;
  leaving_.reset();
}

void Scheduler::on(report::BlankedByNan) {
  // During a fade, this is late news of the shader before.
  if (!current_ || isFading_ || std::exchange(current_->isDecayed, true)) return;
  current_->isOver = true;
  // One that has lasted a while is worth a fresh start.
  if (current_->played < kTrialTime) return skip(current_->item.key, "it decays into NaN");
  news_.push_back({Severity::Warning, "decayed", current_->item.key + " has decayed into NaN"});
}

void Scheduler::on(report::Touched) {
  heldUntil_ = now_ + settings().hold;
}

void Scheduler::on(report::Pressed pressed) {
  if (pressed.command == PlayerCommand::Pause) playback_.isPaused = !playback_.isPaused;
  staysPaused_ &= playback_.isPaused;
  if (pressed.command == PlayerCommand::Mute) playback_.isMuted = !playback_.isMuted;
  pressesLapseAt_ = now_ + kLifeOfAPress;
}

void Scheduler::advance(TimePoint now, LocalDate date) {
  const Duration step = now - std::exchange(now_, now);
  keepHours(date);
  if (now_ >= pressesLapseAt_) {
    playback_.isPaused = staysPaused_;
    playback_.isMuted = staysMuted_;
  }
  playback_.wanders = settings().wanders && !isHeld();
  playback_.frameRate = settings().frameRate;
  playback_.minScale = settings().minScale;
  if (hasRenderer_ && playback_ != std::exchange(sentPlayback_, playback_)) commands_.emplace_back(playback_);
  if (current_) age(*current_, step);
  if (hasRenderer_ && playback_.isOpen && !isFading_) plan();
  history_.noteBusy(busyKeys());
}

void Scheduler::keepHours(LocalDate date) {
  const bool isOpen = settings().hours.isOpenAt(date);
  if (isOpen == std::exchange(playback_.isOpen, isOpen)) return;
  news_.push_back({Severity::Note, "hours", isOpen ? "opening" : "closing"});
  setPaused(false);  // One that was forgotten must not spoil the next day.
  clearStage();
  if (coming_ && !isLoading()) coming_.reset();
}

void Scheduler::age(Turn& turn, Duration step) {
  if (!playback_.isPaused && !isCurrentFrozen_) turn.played += step;
  if (turn.played >= kTrialTime || turn.isWhole) faultsInARow_ = 0;
  if (turn.played >= settings().restartAfter) turn.isOver = true;
  const bool isWhole = turn.played >= durationOf(turn.item) && !turn.isDecayed && !isFading_;
  // After an edit that has failed, the record speaks of other code than is showing.
  const bool isRecorded = history_.recordOf(turn.item.key).skips == 0 || mayPlay(turn.item);
  if (isWhole && !std::exchange(turn.isWhole, true) && isRecorded) history_.noteWholeTurn(turn.item.key);
}

void Scheduler::plan() {
  const std::optional<PlayOrder::Stop> wanted = choose();
  if (coming_ && !isLoading()) {
    const bool isWanted = wanted && wanted->item == coming_->stop.item && !coming_->isStale;
    if (isWanted) coming_->stop = *wanted;
    // What shows has been stopped for one that is alone, so there is no way back.
    if (coming_->isAlone || (isWanted && isDue())) return begin();
    if (!isWanted) coming_.reset();
  }
  if (wanted && !coming_) {
    const bool isAlone = current_ && (history_.recordOf(wanted->item.key).isSuspect ||
                                      history_.recordOf(current_->item.key).isSuspect);
    if (!isAlone || isDue()) prepare(*wanted, isAlone);
  }
  const bool isDark = !current_ && !isOnStandby_ && (!coming_ || now_ - darkSince_ >= kDarkBeforeStandby);
  // A shader whose edit has failed is better than the built-in one, for as long as it is fit to be seen.
  const bool isSpent = current_ && !coming_ && !wanted &&
                       (current_->isDecayed || current_->played >= settings().restartAfter ||
                        !playOrder_.indexOf(current_->item.seat));
  const bool isStuck = isCurrentFrozen_ && loadingTime() >= kMaxFreeze;
  if (isDark || isSpent || isStuck) beginStandby();
}

std::optional<PlayOrder::Stop> Scheduler::choose() {
  if (wish_ && mayPlay(wish_->item)) return wish_;
  wish_.reset();
  if (now_ < showRestsUntil_ && !current_) return std::nullopt;
  const auto isOther = [&](const PlaylistItem& item) {
    return !current_ || item.seat != current_->item.seat;
  };
  if (auto other = playOrder_.next([&](const PlaylistItem& item) { return isOther(item) && mayPlay(item); }))
    return other;
  // With nothing else to show, a shader plays on and keeps its state.
  if (!current_ || !current_->isOver) return std::nullopt;
  return playOrder_.next([&](const PlaylistItem& item) { return mayPlay(item); });
}

bool Scheduler::isDue() const {
  return !current_ || wish_ || current_->isOver || (current_->isWhole && !isHeld() && !playback_.isPaused);
}

void Scheduler::prepare(const PlayOrder::Stop& stop, bool isAlone) {
  const PlaylistItem& item = stop.item;
  ShaderSpec spec = item.entry.spec;
  if (const auto kept = keptUniforms_.find(item.key); kept != keptUniforms_.end()) {
    for (const auto& [name, value] : kept->second) spec.uniforms[name] = value;
  }
  history_.noteSetup(item);
  history_.noteFiles(item.key, {{spec.file, fileStamp_(spec.file)}});
  commands_.emplace_back(command::Preload{std::move(spec), history_.recordOf(item.key).cost, isAlone});
  coming_ = {stop, now_, isAlone};
  isCurrentFrozen_ = isAlone;
}

void Scheduler::begin() {
  const PlaylistItem& item = coming_->stop.item;
  const bool isRestart = current_ && current_->item.seat == item.seat;
  const Duration fade = std::min({settings().fade, durationOf(item) / 2,
                                  current_ || isOnStandby_ ? Duration::max() : kMaxFadeFromBlack});
  startFade(false, fade, isRestart ? Duration() : settings().caption);
  news_.push_back({Severity::Note, "showing", "showing " + item.key});
  if (wish_ && wish_->item == item) wish_.reset();
  playOrder_.moveTo(coming_->stop);
  current_ = Turn{.item = item, .credit = *coming_->credit, .isOver = coming_->isStale};
  coming_.reset();
  ++changes_;
}

void Scheduler::beginStandby() {
  startFade(true, std::min(settings().fade, kMaxFadeFromBlack), {});
  if (!coming_)
    news_.push_back({Severity::Warning, "standby", "nothing can be played, so the built-in shader is"});
  current_.reset();
}

void Scheduler::startFade(bool isStandby, Duration fade, Duration caption) {
  commands_.emplace_back(command::StartFade{isStandby, toSeconds(fade), toSeconds(caption)});
  if (current_) leaving_ = current_->item.key;
  isLeavingDrawn_ = !std::exchange(isCurrentFrozen_, false);
  isFading_ = true;
  isOnStandby_ = isStandby;
  fadeDeadline_ = now_ + 5 * fade + 30s;  // Very slow frames slow the renderer's clock.
}

void Scheduler::loseRenderer(const std::string& reason) {
  showRestsUntil_ = now_ + showsRestAfter(++faultsInARow_);
  const std::set<std::string> keys = isClearing_ && leaving_ ? std::set{*leaving_} : busyKeys();
  const bool wasAdjusted =
      std::erase_if(keptUniforms_, [&](const auto& kept) { return keys.contains(kept.first); }) > 0;
  wasAdjusted ? blame({}, reason + "; the uniforms that were set are forgotten") : blame(keys, reason);
}

void Scheduler::loseRendererToLoading(const std::string& reason) {
  const std::string key = coming_->stop.item.key;
  if (!coming_->isImported) {  // It is a disk or a download that is slow.
    skip(key, reason);
    return blame({}, "replacing the renderer, which cannot stop loading");
  }
  blame({key}, reason);
  history_.clearSuspicion(key);  // Such a fault is plain to see while another shader plays.
}

void Scheduler::dismissRenderer() {
  rewind();
  clearStage();
  coming_.reset();
  hasRenderer_ = false;
  sentPlayback_.reset();
  commands_.clear();
  history_.noteBusy({});
}

void Scheduler::blame(const std::set<std::string>& keys, const std::string& reason) {
  history_.blame(keys, reason, now_, playOrder_.items());
  news_.push_back({Severity::Error, "fault",
                   keys.empty() ? reason : fmt::format("{}: {}", fmt::join(keys, " or "), reason)});
  for (const std::string& key : keys) {
    if (history_.recordOf(key).isQuarantined)
      news_.push_back({Severity::Error, "quarantined", key + " is quarantined until its file changes"});
  }
  if (isLoading()) playOrder_.moveTo(coming_->stop);
  current_.reset();
  wish_.reset();
  dismissRenderer();
}

void Scheduler::skip(const std::string& key, const std::string& reason) {
  if (const ShaderRecord& record = history_.recordOf(key); record.skips == 0 || reason != record.reason)
    news_.push_back({Severity::Warning, "skipped", fmt::format("skipping {}: {}", key, reason)});
  history_.skip(key, reason, now_);
}

void Scheduler::clearStage() {
  current_.reset();
  leaving_.reset();
  isFading_ = isClearing_ = isOnStandby_ = isCurrentFrozen_ = false;
  darkSince_ = now_;
}

void Scheduler::next() {
  // Presses that come faster than the shaders add up.
  if (wish_) playOrder_.moveTo(*wish_);
  wish_ = wish_ ? playOrder_.next([&](const PlaylistItem& item) { return mayPlay(item); }) : choose();
  if (wish_ && current_) current_->isOver = true;  // If that one fails to load, the one after it is meant.
}

void Scheduler::previous() {
  if (wish_) playOrder_.moveTo(*wish_);
  wish_ = playOrder_.previous([&](const PlaylistItem& item) { return mayPlay(item); });
}

void Scheduler::rewind() {
  if (!current_) return;
  if (const std::optional<std::size_t> index = playOrder_.indexOf(current_->item.seat))
    wish_ = {playOrder_.items()[*index], playOrder_.place()};
}

void Scheduler::goTo(const std::string& name) {
  const std::vector<PlaylistItem>& items = playOrder_.items();
  auto found = std::ranges::find_if(items, [&](const PlaylistItem& item) { return isCalled(item, name); });
  for (std::size_t i = 0; i < items.size() && found == items.end(); ++i) {
    if (name == std::to_string(i + 1)) found = items.begin() + static_cast<std::ptrdiff_t>(i);
  }
  if (found == items.end())
    throw InputError("no-shader", fmt::format("none of the show's {} shaders is \"{}\"", items.size(), name));
  if (!mayPlay(*found))
    throw InputError("left-out",
                     fmt::format("{} is left out: {}", found->key, history_.recordOf(found->key).reason));
  wish_ = playOrder_.next([&](const PlaylistItem& item) { return item.seat == found->seat; });
}

void Scheduler::keepUniform(const std::string& key, const std::string& name, const UniformValue& value) {
  keptUniforms_[key][name] = value;
}

Duration Scheduler::loadingTime() const {
  return isLoading() ? now_ - coming_->since : Duration();
}

Duration Scheduler::durationOf(const PlaylistItem& item) const {
  return std::min(item.entry.duration.value_or(settings().duration), settings().restartAfter);
}

std::set<std::string> Scheduler::busyKeys() const {
  std::set<std::string> keys;
  if (current_ && !isCurrentFrozen_) keys.insert(current_->item.key);
  if (isLoading()) keys.insert(coming_->stop.item.key);
  if (leaving_ && isLeavingDrawn_) keys.insert(*leaving_);
  return keys;
}

}  // namespace mainimage::kiosk
