#include "player/kiosk/scheduler/shader_history.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"

namespace mainimage::kiosk {
namespace {

// Records of shaders that have left the show are kept up to this many, since a stick may come back.
constexpr std::size_t kMaxSpareRecords = 1000;

Duration restAfterFaults(int faults) {
  return fromSeconds(faults < 2 ? 0 : std::min(5 * std::pow(4, faults - 2), 900.0));
}

Duration restAfterSkips(int skips) {
  return fromSeconds(std::min(60 * std::pow(4, skips - 1), 86400.0));
}

std::string setupOf(const ShaderSpec& spec) {
  std::string setup = spec.audio;
  for (const auto& [name, value] : spec.uniforms) setup += fmt::format(" {}={}", name, fmt::join(value, ","));
  return printable(setup);
}

}  // namespace

ShaderHistory::ShaderHistory(Memory memory) : memory_(std::move(memory)) {
  for (auto& [key, record] : memory_.records) record.restsUntil = TimePoint(restAfterFaults(record.faults));
}

const ShaderRecord& ShaderHistory::recordOf(const std::string& key) const {
  static const ShaderRecord blank;
  const auto found = memory_.records.find(key);
  return found == memory_.records.end() ? blank : found->second;
}

bool ShaderHistory::mayPlay(const std::string& key, TimePoint now) const {
  const ShaderRecord& record = recordOf(key);
  return !record.isQuarantined && now >= record.restsUntil;
}

void ShaderHistory::noteFiles(const std::string& key, const FileStamps& files) {
  // A stamp that is known stays, so that forgetChanged() sees every change.
  memory_.records[key].files.insert(files.begin(), files.end());
}

void ShaderHistory::noteSetup(const PlaylistItem& item) {
  memory_.records[item.key].setup = setupOf(item.entry.spec);
}

void ShaderHistory::noteDriver(const std::string& driver) {
  if (driver.empty()) return;
  const std::string before = std::exchange(memory_.driver, driver);
  if (before.empty() || before == driver) return;
  for (auto& [key, record] : memory_.records)
    record = {.files = record.files, .setup = record.setup, .count = record.count};
  isUrgent_ = true;
}

void ShaderHistory::noteBusy(const std::set<std::string>& keys) {
  std::set<std::string> onTrial = keys;
  std::erase_if(onTrial, [&](const std::string& key) {
    const ShaderRecord& record = recordOf(key);
    return (record.isProven && !record.isSuspect) || record.skips > 0;
  });
  isUrgent_ |= onTrial != std::exchange(memory_.onTrial, onTrial);
}

void ShaderHistory::noteWholeTurn(const std::string& key) {
  for (auto& [other, record] : memory_.records) isUrgent_ |= std::exchange(record.awaitsWitness, false);
  ShaderRecord& record = memory_.records[key];
  isUrgent_ |= record.isSuspect || record.faults > 0;
  record = {record.files, record.setup, record.count, record.cost, true};
}

void ShaderHistory::skip(const std::string& key, const std::string& reason, TimePoint now) {
  ShaderRecord& record = memory_.records[key];
  record.reason = reason;
  record.restsUntil = now + restAfterSkips(++record.skips);
}

void ShaderHistory::blame(const std::set<std::string>& keys, const std::string& reason, TimePoint now,
                          const std::vector<PlaylistItem>& show) {
  for (const std::string& key : keys) {
    ShaderRecord& record = memory_.records[key];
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

bool ShaderHistory::isHalfQuarantined(const std::vector<PlaylistItem>& show) const {
  const auto isOut = [&](const PlaylistItem& item) { return recordOf(item.key).isQuarantined; };
  return 2 * (std::ranges::count_if(show, isOut) + 1) > std::ssize(show);
}

std::set<std::string> ShaderHistory::forgetChanged(const std::vector<PlaylistItem>& show,
                                                   const StampFunction& fileStamp) {
  std::set<std::string> changed;
  std::map<std::string, std::set<std::string>> present;  // A shader may be in the show with several setups.
  for (const PlaylistItem& item : show) present[item.key].insert(setupOf(item.entry.spec));
  for (const PlaylistItem& item : show) {
    const ShaderRecord& known = recordOf(item.key);
    const auto hasChanged = [&](const auto& file) { return fileStamp(file.first) != file.second; };
    const bool isSetUpAlike = known.files.empty() || present[item.key].contains(known.setup);
    if (isSetUpAlike && std::ranges::none_of(known.files, hasChanged)) continue;
    ShaderRecord& record = memory_.records[item.key];
    isUrgent_ |= record.isSuspect || record.faults > 0;
    record = {.count = record.count};
    changed.insert(item.key);
  }
  if (memory_.records.size() > show.size() + kMaxSpareRecords) {
    std::erase_if(memory_.records, [&](const auto& entry) { return !present.contains(entry.first); });
  }
  return changed;
}

void ShaderHistory::releaseAll() {
  for (auto& [key, record] : memory_.records)
    record = {record.files, record.setup, record.count, record.cost, record.isProven};
  isUrgent_ = true;
}

}  // namespace mainimage::kiosk
