#include "player/kiosk/direction/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"

namespace mainimage::kiosk {
namespace {

// Records of shaders that have left the show are kept up to this many, since a stick may come back.
constexpr std::size_t kMostSpareRecords = 1000;

Duration restAfterFaults(int faults) {
  return fromSeconds(faults < 2 ? 0 : std::min(5 * std::pow(4, faults - 2), 900.0));
}

Duration restAfterSkips(int skips) {
  return fromSeconds(std::min(60 * std::pow(4, skips - 1), 86400.0));
}

std::string setupOf(const Cue& cue) {
  std::string setup = cue.audio;
  for (const auto& [name, value] : cue.uniforms) setup += fmt::format(" {}={}", name, fmt::join(value, ","));
  return printable(setup);
}

}  // namespace

Ledger::Ledger(Memory memory) : memory_(std::move(memory)) {
  for (auto& [key, record] : memory_.records) record.restsUntil = Moment(restAfterFaults(record.faults));
}

const Record& Ledger::recordOf(const std::string& key) const {
  static const Record blank;
  const auto found = memory_.records.find(key);
  return found == memory_.records.end() ? blank : found->second;
}

bool Ledger::mayPlay(const std::string& key, Moment now) const {
  const Record& record = recordOf(key);
  return !record.isQuarantined && now >= record.restsUntil;
}

void Ledger::noteFiles(const std::string& key, const Stamps& files) {
  // A stamp that is known stays, so that forgetChanged() sees every change.
  memory_.records[key].files.insert(files.begin(), files.end());
}

void Ledger::noteSetup(const Piece& piece) {
  memory_.records[piece.key].setup = setupOf(piece.entry.cue);
}

void Ledger::noteDriver(const std::string& driver) {
  if (driver.empty()) return;
  const std::string before = std::exchange(memory_.driver, driver);
  if (before.empty() || before == driver) return;
  for (auto& [key, record] : memory_.records)
    record = {.files = record.files, .setup = record.setup, .count = record.count};
  isUrgent_ = true;
}

void Ledger::noteBusy(const std::set<std::string>& keys) {
  std::set<std::string> onTrial = keys;
  std::erase_if(onTrial, [&](const std::string& key) {
    const Record& record = recordOf(key);
    return (record.isProven && !record.isSuspect) || record.skips > 0;
  });
  isUrgent_ |= onTrial != std::exchange(memory_.onTrial, onTrial);
}

void Ledger::noteWholeTurn(const std::string& key) {
  for (auto& [other, record] : memory_.records) isUrgent_ |= std::exchange(record.awaitsWitness, false);
  Record& record = memory_.records[key];
  isUrgent_ |= record.isSuspect || record.faults > 0;
  record = {record.files, record.setup, record.count, record.cost, true};
}

void Ledger::skip(const std::string& key, const std::string& reason, Moment now) {
  Record& record = memory_.records[key];
  record.reason = reason;
  record.restsUntil = now + restAfterSkips(++record.skips);
}

void Ledger::blame(const std::set<std::string>& keys, const std::string& reason, Moment now,
                   const std::vector<Piece>& show) {
  for (const std::string& key : keys) {
    Record& record = memory_.records[key];
    isUrgent_ = record.isSuspect = true;
    record.skips = 0;
    record.reason = reason;
    if (keys.size() > 1) continue;
    record.restsUntil = now + restAfterFaults(++record.faults);
    if (!std::exchange(record.awaitsWitness, true)) ++record.strikes;
    // When shaders that used to play fail one after another, it is the machine that has changed.
    record.isQuarantined =
        record.strikes >= kStrikesForQuarantine && !(record.isProven && isHalfQuarantined(show));
  }
}

bool Ledger::isHalfQuarantined(const std::vector<Piece>& show) const {
  const auto isOut = [&](const Piece& piece) { return recordOf(piece.key).isQuarantined; };
  return 2 * (std::ranges::count_if(show, isOut) + 1) > std::ssize(show);
}

std::set<std::string> Ledger::forgetChanged(const std::vector<Piece>& show, const StampOf& stampOf) {
  std::set<std::string> changed;
  std::map<std::string, std::set<std::string>> present;  // A shader may be in the show with several setups.
  for (const Piece& piece : show) present[piece.key].insert(setupOf(piece.entry.cue));
  for (const Piece& piece : show) {
    const Record& known = recordOf(piece.key);
    const auto hasChanged = [&](const auto& file) { return stampOf(file.first) != file.second; };
    const bool isSetUpAlike = known.files.empty() || present[piece.key].contains(known.setup);
    if (isSetUpAlike && std::ranges::none_of(known.files, hasChanged)) continue;
    Record& record = memory_.records[piece.key];
    isUrgent_ |= record.isSuspect || record.faults > 0;
    record = {.count = record.count};
    changed.insert(piece.key);
  }
  if (memory_.records.size() > show.size() + kMostSpareRecords) {
    std::erase_if(memory_.records, [&](const auto& entry) { return !present.contains(entry.first); });
  }
  return changed;
}

void Ledger::releaseAll() {
  for (auto& [key, record] : memory_.records)
    record = {record.files, record.setup, record.count, record.cost, record.isProven};
  isUrgent_ = true;
}

}  // namespace mainimage::kiosk
