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
                 {"changes", scheduler.changes()},
                 {"fading", scheduler.isFading()},
                 {"loading", scheduler.isLoading()},
                 {"muted", scheduler.playback().isMuted},
                 {"uptime", toSeconds(now.time_since_epoch())},
                 {"shader", nullptr},
                 {"picture", nullptr},
                 {"leftOut", Json::array()}};
  if (const std::optional<Scheduler::Turn>& turn = scheduler.current()) {
    const std::optional<std::size_t> index = scheduler.playOrder().indexOf(turn->item.seat);
    status["shader"] = {{"file", turn->item.key},
                        {"number", index ? *index + 1 : 0},
                        {"title", turn->credit.title},
                        {"author", turn->credit.author},
                        {"played", toSeconds(turn->played)}};
  }
  if (heartbeat) {
    status["picture"] = {{"fps", heartbeat->frameRate},      {"scale", heartbeat->scale},
                         {"width", heartbeat->width},        {"height", heartbeat->height},
                         {"iTime", heartbeat->seconds},      {"frames", heartbeat->frames},
                         {"glObjects", heartbeat->glObjects}};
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
