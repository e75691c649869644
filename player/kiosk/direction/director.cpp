#include "player/kiosk/direction/director.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;

constexpr Duration kTrialTime = 10s;
constexpr Duration kDarkBeforeStandby = 1500ms;
constexpr Duration kLongestFreeze = 3s;
constexpr Duration kLongestFadeFromBlack = 500ms;
constexpr Duration kLifeOfAPress = 5min;
constexpr int kMostBadNeighbours = 8;

/// When shader after shader fails, the built-in one shows between single tries. A few bad ones may well be
/// neighbours, so the rests grow only when the machine is the likelier cause.
Duration showsRestAfter(int faultsInARow) {
  if (faultsInARow < 2) return {};
  return fromSeconds(std::clamp(2 * std::pow(4, faultsInARow - kMostBadNeighbours), 2.0, 300.0));
}

bool isCalled(const Piece& piece, const std::string& name) {
  const std::filesystem::path path = piece.key;
  const bool namesFolder = path.stem() == "image" && path.parent_path().filename() == name;
  return path == name || path.filename() == name || path.stem() == name || namesFolder ||
         piece.entry.cue.title == name;
}

}  // namespace

Director::Director(Ledger::Memory memory, Ledger::StampOf stampOf, std::uint64_t seed)
    : ledger_(std::move(memory)), stampOf_(std::move(stampOf)), rotation_(seed) {
  lastRunsTrial_ = ledger_.memory().onTrial;
}

void Director::setPlaylist(Playlist playlist, bool isAnother) {
  playlist_ = std::move(playlist);
  if (isAnother) {
    rotation_.restart();
    keptUniforms_.clear();
    if (current_) current_->isOver = true;
  }
  wish_.reset();
  refill();
  judgeLastRun();
  if (!current_) return;
  const std::optional<std::size_t> index = rotation_.indexOf(current_->piece.seat);
  if (!index) {
    current_->isOver = true;
  } else if (const Piece& piece = rotation_.pieces()[*index]; piece.entry.cue == current_->piece.entry.cue) {
    current_->piece = piece;
  } else if (!isAnother) {
    rewind();
  }
}

void Director::refill() {
  rotation_.fill(playlist_, [&](const std::string& file) { return ledger_.recordOf(keyOf(file, 1)).count; });
}

void Director::judgeLastRun() {
  const std::set<std::string> keys = std::exchange(lastRunsTrial_, {});
  if (keys.empty()) return;
  blame(keys, "the machine stopped during the shader's first turn");
  // It gets to clear its name at once, or a timer switch could catch it at the same point every night.
  wish_ = rotation_.next([&](const Piece& piece) { return keys.contains(piece.key); });
}

void Director::checkFiles() {
  const std::set<std::string> changed = ledger_.forgetChanged(rotation_.pieces(), stampOf_);
  if (coming_ && changed.contains(coming_->stop.piece.key)) coming_->isStale = true;
  if (current_ && changed.contains(current_->piece.key) && !wish_) rewind();
}

void Director::hear(const Report& report) {
  std::visit(
      [this](const auto& body) {
        if constexpr (requires { this->on(body); }) on(body);
      },
      report);
}

void Director::on(const report::Hello& hello) {
  ledger_.noteDriver(hello.driver);
  hasRenderer_ = true;
  darkSince_ = now_;
}

void Director::on(const report::Pulse& pulse) {
  if (current_ && !isFading_ && pulse.cost > 0) ledger_.noteCost(current_->piece.key, pulse.cost);
}

void Director::on(const report::Counted& counted) {
  if (!coming_) return;
  const std::string first = keyOf(coming_->stop.piece.entry.cue.file, 1);
  if (ledger_.recordOf(first).count == counted.count) return;
  ledger_.noteCount(first, counted.count);
  refill();
}

void Director::on(const report::Imported& imported) {
  if (!coming_) return;
  coming_->isImported = true;
  ledger_.noteFiles(coming_->stop.piece.key, imported.files);
}

void Director::on(const report::Ready& ready) {
  if (coming_) coming_->credit = ready;
}

void Director::on(const report::Failed& failed) {
  if (coming_ && !coming_->isStale) skip(coming_->stop.piece.key, failed.reason);
  coming_.reset();
  isCurrentFrozen_ = false;
}

void Director::on(report::Clearing) {
  isClearing_ = isFading_;
}

void Director::on(report::Arrived) {
  isFading_ = isClearing_ = false;
  leaving_.reset();
}

void Director::on(report::Decayed) {
  // During a fade, this is late news of the shader before.
  if (!current_ || isFading_ || std::exchange(current_->isDecayed, true)) return;
  current_->isOver = true;
  // One that has lasted a while is worth a fresh start.
  if (current_->played < kTrialTime) return skip(current_->piece.key, "it decays into NaN");
  news_.push_back({Severity::Warning, "decayed", current_->piece.key + " has decayed into NaN"});
}

void Director::on(report::Touched) {
  heldUntil_ = now_ + settings().hold;
}

void Director::on(report::Pressed pressed) {
  if (pressed.command == PlayerCommand::Pause) manner_.isPaused = !manner_.isPaused;
  staysPaused_ &= manner_.isPaused;
  if (pressed.command == PlayerCommand::Mute) manner_.isMuted = !manner_.isMuted;
  pressesLapseAt_ = now_ + kLifeOfAPress;
}

void Director::advance(Moment now, LocalDate date) {
  const Duration step = now - std::exchange(now_, now);
  keepHours(date);
  if (now_ >= pressesLapseAt_) {
    manner_.isPaused = staysPaused_;
    manner_.isMuted = staysMuted_;
  }
  manner_.wanders = settings().wanders && !isHeld();
  manner_.frameRate = settings().frameRate;
  manner_.lowestScale = settings().lowestScale;
  if (hasRenderer_ && manner_ != std::exchange(sentManner_, manner_)) orders_.emplace_back(manner_);
  if (current_) age(*current_, step);
  if (hasRenderer_ && manner_.isOpen && !isFading_) plan();
  ledger_.noteBusy(busyKeys());
}

void Director::keepHours(LocalDate date) {
  const bool isOpen = settings().hours.isOpenAt(date);
  if (isOpen == std::exchange(manner_.isOpen, isOpen)) return;
  news_.push_back({Severity::Note, "hours", isOpen ? "opening" : "closing"});
  setPaused(false);  // One that was forgotten must not spoil the next day.
  clearStage();
  if (coming_ && !isLoading()) coming_.reset();
}

void Director::age(Turn& turn, Duration step) {
  if (!manner_.isPaused && !isCurrentFrozen_) turn.played += step;
  if (turn.played >= kTrialTime || turn.isWhole) faultsInARow_ = 0;
  if (turn.played >= settings().restartAfter) turn.isOver = true;
  const bool isWhole = turn.played >= durationOf(turn.piece) && !turn.isDecayed && !isFading_;
  // After an edit that has failed, the record speaks of other code than is showing.
  const bool isRecorded = ledger_.recordOf(turn.piece.key).skips == 0 || mayPlay(turn.piece);
  if (isWhole && !std::exchange(turn.isWhole, true) && isRecorded) ledger_.noteWholeTurn(turn.piece.key);
}

void Director::plan() {
  const std::optional<Rotation::Stop> wanted = choose();
  if (coming_ && !isLoading()) {
    const bool isWanted = wanted && wanted->piece == coming_->stop.piece && !coming_->isStale;
    if (isWanted) coming_->stop = *wanted;
    // What shows has been stopped for one that is alone, so there is no way back.
    if (coming_->isAlone || (isWanted && isDue())) return begin();
    if (!isWanted) coming_.reset();
  }
  if (wanted && !coming_) {
    const bool isAlone = current_ && (ledger_.recordOf(wanted->piece.key).isSuspect ||
                                      ledger_.recordOf(current_->piece.key).isSuspect);
    if (!isAlone || isDue()) prepare(*wanted, isAlone);
  }
  const bool isDark = !current_ && !isOnStandby_ && (!coming_ || now_ - darkSince_ >= kDarkBeforeStandby);
  // A shader whose edit has failed is better than the built-in one, for as long as it is fit to be seen.
  const bool isSpent = current_ && !coming_ && !wanted &&
                       (current_->isDecayed || current_->played >= settings().restartAfter ||
                        !rotation_.indexOf(current_->piece.seat));
  const bool isStuck = isCurrentFrozen_ && loadingTime() >= kLongestFreeze;
  if (isDark || isSpent || isStuck) beginStandby();
}

std::optional<Rotation::Stop> Director::choose() {
  if (wish_ && mayPlay(wish_->piece)) return wish_;
  wish_.reset();
  if (now_ < showRestsUntil_ && !current_) return std::nullopt;
  const auto isOther = [&](const Piece& piece) { return !current_ || piece.seat != current_->piece.seat; };
  if (auto other = rotation_.next([&](const Piece& piece) { return isOther(piece) && mayPlay(piece); }))
    return other;
  // With nothing else to show, a shader plays on and keeps its state.
  if (!current_ || !current_->isOver) return std::nullopt;
  return rotation_.next([&](const Piece& piece) { return mayPlay(piece); });
}

bool Director::isDue() const {
  return !current_ || wish_ || current_->isOver || (current_->isWhole && !isHeld() && !manner_.isPaused);
}

void Director::prepare(const Rotation::Stop& stop, bool isAlone) {
  const Piece& piece = stop.piece;
  Cue cue = piece.entry.cue;
  if (const auto kept = keptUniforms_.find(piece.key); kept != keptUniforms_.end()) {
    for (const auto& [name, value] : kept->second) cue.uniforms[name] = value;
  }
  ledger_.noteSetup(piece);
  ledger_.noteFiles(piece.key, {{cue.file, stampOf_(cue.file)}});
  orders_.emplace_back(order::Prepare{std::move(cue), ledger_.recordOf(piece.key).cost, isAlone});
  coming_ = {stop, now_, isAlone};
  isCurrentFrozen_ = isAlone;
}

void Director::begin() {
  const Piece& piece = coming_->stop.piece;
  const bool isRestart = current_ && current_->piece.seat == piece.seat;
  const Duration fade = std::min({settings().fade, durationOf(piece) / 2,
                                  current_ || isOnStandby_ ? Duration::max() : kLongestFadeFromBlack});
  startFade(false, fade, isRestart ? Duration() : settings().caption);
  news_.push_back({Severity::Note, "showing", "showing " + piece.key});
  if (wish_ && wish_->piece == piece) wish_.reset();
  rotation_.moveTo(coming_->stop);
  current_ = Turn{.piece = piece, .credit = *coming_->credit, .isOver = coming_->isStale};
  coming_.reset();
  ++changes_;
}

void Director::beginStandby() {
  startFade(true, std::min(settings().fade, kLongestFadeFromBlack), {});
  if (!coming_)
    news_.push_back({Severity::Warning, "standby", "nothing can be played, so the built-in shader is"});
  current_.reset();
}

void Director::startFade(bool isStandby, Duration fade, Duration caption) {
  orders_.emplace_back(order::Begin{isStandby, toSeconds(fade), toSeconds(caption)});
  if (current_) leaving_ = current_->piece.key;
  isLeavingDrawn_ = !std::exchange(isCurrentFrozen_, false);
  isFading_ = true;
  isOnStandby_ = isStandby;
  fadeDeadline_ = now_ + 5 * fade + 30s;  // Very slow frames slow the renderer's clock.
}

void Director::loseRenderer(const std::string& reason) {
  showRestsUntil_ = now_ + showsRestAfter(++faultsInARow_);
  const std::set<std::string> keys = isClearing_ && leaving_ ? std::set{*leaving_} : busyKeys();
  const bool wasAdjusted =
      std::erase_if(keptUniforms_, [&](const auto& kept) { return keys.contains(kept.first); }) > 0;
  wasAdjusted ? blame({}, reason + "; the uniforms that were set are forgotten") : blame(keys, reason);
}

void Director::loseRendererToLoading(const std::string& reason) {
  const std::string key = coming_->stop.piece.key;
  if (!coming_->isImported) {  // It is a disk or a download that is slow.
    skip(key, reason);
    return blame({}, "replacing the renderer, which cannot stop loading");
  }
  blame({key}, reason);
  ledger_.clearSuspicion(key);  // Such a fault is plain to see while another shader plays.
}

void Director::dismissRenderer() {
  rewind();
  clearStage();
  coming_.reset();
  hasRenderer_ = false;
  sentManner_.reset();
  orders_.clear();
  ledger_.noteBusy({});
}

void Director::blame(const std::set<std::string>& keys, const std::string& reason) {
  ledger_.blame(keys, reason, now_, rotation_.pieces());
  news_.push_back({Severity::Error, "fault",
                   keys.empty() ? reason : fmt::format("{}: {}", fmt::join(keys, " or "), reason)});
  for (const std::string& key : keys) {
    if (ledger_.recordOf(key).isQuarantined)
      news_.push_back({Severity::Error, "quarantined", key + " is quarantined until its file changes"});
  }
  if (isLoading()) rotation_.moveTo(coming_->stop);
  current_.reset();
  wish_.reset();
  dismissRenderer();
}

void Director::skip(const std::string& key, const std::string& reason) {
  if (const Record& record = ledger_.recordOf(key); record.skips == 0 || reason != record.reason)
    news_.push_back({Severity::Warning, "skipped", fmt::format("skipping {}: {}", key, reason)});
  ledger_.skip(key, reason, now_);
}

void Director::clearStage() {
  current_.reset();
  leaving_.reset();
  isFading_ = isClearing_ = isOnStandby_ = isCurrentFrozen_ = false;
  darkSince_ = now_;
}

void Director::next() {
  // Presses that come faster than the shaders add up.
  if (wish_) rotation_.moveTo(*wish_);
  wish_ = wish_ ? rotation_.next([&](const Piece& piece) { return mayPlay(piece); }) : choose();
  if (wish_ && current_) current_->isOver = true;  // If that one fails to load, the one after it is meant.
}

void Director::previous() {
  if (wish_) rotation_.moveTo(*wish_);
  wish_ = rotation_.previous([&](const Piece& piece) { return mayPlay(piece); });
}

void Director::rewind() {
  if (!current_) return;
  if (const std::optional<std::size_t> index = rotation_.indexOf(current_->piece.seat))
    wish_ = {rotation_.pieces()[*index], rotation_.place()};
}

void Director::goTo(const std::string& name) {
  const std::vector<Piece>& pieces = rotation_.pieces();
  auto found = std::ranges::find_if(pieces, [&](const Piece& piece) { return isCalled(piece, name); });
  for (std::size_t i = 0; i < pieces.size() && found == pieces.end(); ++i) {
    if (name == std::to_string(i + 1)) found = pieces.begin() + static_cast<std::ptrdiff_t>(i);
  }
  if (found == pieces.end())
    throw InputError("no-shader",
                     fmt::format("none of the show's {} shaders is \"{}\"", pieces.size(), name));
  if (!mayPlay(*found))
    throw InputError("left-out",
                     fmt::format("{} is left out: {}", found->key, ledger_.recordOf(found->key).reason));
  wish_ = rotation_.next([&](const Piece& piece) { return piece.seat == found->seat; });
}

void Director::keepUniform(const std::string& key, const std::string& name, const UniformValue& value) {
  keptUniforms_[key][name] = value;
}

Duration Director::loadingTime() const {
  return isLoading() ? now_ - coming_->since : Duration();
}

Duration Director::durationOf(const Piece& piece) const {
  return std::min(piece.entry.duration.value_or(settings().duration), settings().restartAfter);
}

std::set<std::string> Director::busyKeys() const {
  std::set<std::string> keys;
  if (current_ && !isCurrentFrozen_) keys.insert(current_->piece.key);
  if (isLoading()) keys.insert(coming_->stop.piece.key);
  if (leaving_ && isLeavingDrawn_) keys.insert(*leaving_);
  return keys;
}

}  // namespace mainimage::kiosk
