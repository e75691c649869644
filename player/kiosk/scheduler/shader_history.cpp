#include "player/kiosk/scheduler/shader_history.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"

namespace mainimage::kiosk {
namespace {

// Shaders that have left the playlist keep their records for a while, since a USB stick may come back.
constexpr std::size_t kMaxUnusedRecords = 1000;

Duration delayAfterFaults(int faults) {
  return fromSeconds(faults < 2 ? 0 : std::min(5 * std::pow(4, faults - 2), 900.0));
}

std::string setupOf(const ShaderSpec& spec) {
  std::string setup = spec.audio;
  for (const auto& [name, value] : spec.uniforms) setup += fmt::format(" {}={}", name, fmt::join(value, ","));
  return printable(setup);
}

}  // namespace

ShaderHistory::ShaderHistory(Saved saved, StampFunction stampOf)
    : saved_(std::move(saved)), stampOf_(std::move(stampOf)) {
  for (auto& [key, record] : saved_.records) record.retryAt = TimePoint(delayAfterFaults(record.faults));
}

const ShaderRecord& ShaderHistory::recordOf(const std::string& key) const {
  static const ShaderRecord unknown;
  const auto found = saved_.records.find(key);
  return found == saved_.records.end() ? unknown : found->second;
}

bool ShaderHistory::mayPlay(const std::string& key, TimePoint now) const {
  const ShaderRecord& record = recordOf(key);
  return !record.isQuarantined && now >= record.retryAt;
}

void ShaderHistory::watch(const PlaylistItem& item, const std::vector<std::string>& files) {
  ShaderRecord& record = saved_.records[item.key];
  record.setup = setupOf(item.entry.spec);
  // An older stamp is kept, so that forgetChanged() misses no change.
  for (const std::string& file : files) record.files.try_emplace(file, stampOf_(file));
}

void ShaderHistory::setDriver(const std::string& driver) {
  if (driver.empty()) return;
  const std::string before = std::exchange(saved_.driver, driver);
  if (before.empty() || before == driver) return;
  for (auto& [key, record] : saved_.records) record = {record.files, record.setup, record.count};
  needsSave_ = true;
}

void ShaderHistory::setActive(const std::set<std::string>& keys) {
  std::set<std::string> onTrial = keys;
  std::erase_if(onTrial, [&](const std::string& key) {
    const ShaderRecord& record = recordOf(key);
    return (record.isProven && !record.isSuspect) || record.skips > 0;
  });
  needsSave_ |= onTrial != std::exchange(saved_.onTrial, onTrial);
}

void ShaderHistory::recordFullSlot(const std::string& key) {
  for (auto& [other, record] : saved_.records) needsSave_ |= std::exchange(record.awaitsWitness, false);
  clearFailures(saved_.records[key]);
  saved_.records[key].isProven = true;
}

void ShaderHistory::skip(const std::string& key, const std::string& reason, TimePoint now) {
  ShaderRecord& record = saved_.records[key];
  record.isSuspect = false;
  record.reason = reason;
  record.retryAt = now + fromSeconds(std::min(60 * std::pow(4, record.skips++), 86400.0));
}

void ShaderHistory::recordFailure(const std::set<std::string>& keys, const std::string& reason, TimePoint now,
                                  const std::vector<PlaylistItem>& playlist) {
  // If many shaders that used to work fail, the machine is the likely cause. Such a shader is therefore not
  // quarantined if that would put over half of the playlist in quarantine.
  const auto isOut = [&](const PlaylistItem& item) { return recordOf(item.key).isQuarantined; };
  const bool wouldPassHalf = 2 * (std::ranges::count_if(playlist, isOut) + 1) > std::ssize(playlist);
  for (const std::string& key : keys) {
    ShaderRecord& record = saved_.records[key];
    needsSave_ = record.isSuspect = true;
    record.skips = 0;
    record.reason = reason;
    if (keys.size() > 1) continue;
    record.retryAt = now + delayAfterFaults(++record.faults);
    if (!std::exchange(record.awaitsWitness, true)) ++record.strikes;
    record.isQuarantined = record.strikes >= kStrikesForQuarantine && !(record.isProven && wouldPassHalf);
  }
}

std::set<std::string> ShaderHistory::forgetChanged(const std::vector<PlaylistItem>& playlist) {
  std::set<std::string> changed;
  std::map<std::string, std::set<std::string>> setups;  // A shader may be listed with several setups.
  for (const PlaylistItem& item : playlist) setups[item.key].insert(setupOf(item.entry.spec));
  for (auto& [key, record] : saved_.records) {
    const auto listed = setups.find(key);
    if (listed == setups.end() || record.files.empty()) continue;
    const auto hasChanged = [&](const auto& file) { return stampOf_(file.first) != file.second; };
    if (listed->second.contains(record.setup) && std::ranges::none_of(record.files, hasChanged)) continue;
    clearFailures(record);
    record = {.count = record.count};
    changed.insert(key);
  }
  if (saved_.records.size() > playlist.size() + kMaxUnusedRecords)
    std::erase_if(saved_.records, [&](const auto& entry) { return !setups.contains(entry.first); });
  return changed;
}

void ShaderHistory::clearAllFailures() {
  for (auto& [key, record] : saved_.records) clearFailures(record);
}

void ShaderHistory::clearFailures(ShaderRecord& record) {
  needsSave_ |= record.isSuspect || record.faults > 0 || record.isQuarantined;
  record = {record.files, record.setup, record.count, record.cost, record.isProven};
}

}  // namespace mainimage::kiosk
