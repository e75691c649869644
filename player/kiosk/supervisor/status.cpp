#include "player/kiosk/supervisor/status.h"

namespace mainimage::kiosk {
namespace {

const char* stateOf(const Scheduler& scheduler) {
  if (!scheduler.playback().isOpen) return "closed";
  if (!scheduler.current()) return scheduler.isOnStandby() ? "standby" : "starting";
  return scheduler.playback().isPaused ? "paused" : scheduler.isHeld() ? "held" : "playing";
}

}  // namespace

Json statusOf(const Scheduler& scheduler, const std::optional<report::Heartbeat>& heartbeat, TimePoint now) {
  Json status = {{"state", stateOf(scheduler)},
                 {"count", scheduler.playOrder().items().size()},
                 {"changes", scheduler.slotCount()},
                 {"fading", scheduler.isFading()},
                 {"loading", scheduler.isLoading()},
                 {"muted", scheduler.playback().isMuted},
                 {"uptime", toSeconds(now.time_since_epoch())},
                 {"shader", nullptr},
                 {"picture", nullptr},
                 {"leftOut", Json::array()}};
  if (const std::optional<Scheduler::Slot>& slot = scheduler.current()) {
    const std::optional<std::size_t> index = scheduler.playOrder().indexOf(slot->item.id);
    status["shader"] = {{"file", slot->item.key},
                        {"number", index ? *index + 1 : 0},
                        {"title", slot->credit.title},
                        {"author", slot->credit.author},
                        {"played", toSeconds(slot->played)}};
  }
  if (heartbeat) {
    status["picture"] = {{"fps", heartbeat->frameRate},      {"scale", heartbeat->scale},
                         {"width", heartbeat->width},        {"height", heartbeat->height},
                         {"iTime", heartbeat->seconds},      {"frames", heartbeat->frames}};
  }
  std::set<std::string> listed;
  for (const PlaylistItem& item : scheduler.playOrder().items()) {
    if (scheduler.history().mayPlay(item.key, now) || !listed.insert(item.key).second) continue;
    const ShaderRecord& record = scheduler.history().recordOf(item.key);
    status["leftOut"].push_back({{"file", item.key},
                                 {"as", record.isQuarantined ? "quarantined"
                                        : record.skips > 0   ? "skipped"
                                                             : "resting"},
                                 {"reason", record.reason}});
  }
  return status;
}

}  // namespace mainimage::kiosk
