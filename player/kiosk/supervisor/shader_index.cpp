#include "player/kiosk/supervisor/shader_index.h"

#include "compat/os/files.h"
#include "compat/os/isolation.h"

namespace mainimage::kiosk {
namespace {

constexpr std::size_t kFilesPerWorker = 32;
constexpr ResourceLimits kWorkerLimits = {std::chrono::seconds(2), std::size_t{1} << 30};
constexpr Duration kMaxIndexingTime = std::chrono::seconds(3);

}  // namespace

void ShaderIndex::update(const Playlist& playlist, Scheduler& scheduler) {
  const TimePoint deadline = std::chrono::steady_clock::now() + kMaxIndexingTime;
  auto entry = playlist.entries.begin();
  while (entry != playlist.entries.end() && std::chrono::steady_clock::now() < deadline) {
    std::vector<std::string> files;
    for (; entry != playlist.entries.end() && files.size() < kFilesPerWorker; ++entry) {
      const std::string stamp = fileStamp(entry->spec.file);
      if (stamp != std::exchange(indexed_[entry->spec.file], stamp)) files.push_back(entry->spec.file);
    }
    const auto found = files.empty() ? std::nullopt : runIsolated("summarize-files", files, kWorkerLimits);
    std::map<std::string, std::vector<Credit>> credits;
    for (std::size_t i = 0; found && i < files.size(); ++i) {
      for (const Json& shader : found->at(i)) {
        credits[files[i]].push_back({shader.at(0), shader.at(1)});
        media_.merge(shader.at(2).get<std::set<std::string>>());
      }
    }
    if (!credits.empty()) scheduler.setCredits(credits);
  }
}

}  // namespace mainimage::kiosk
