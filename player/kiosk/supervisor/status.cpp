#include "player/kiosk/supervisor/status.h"

namespace mainimage::kiosk {
namespace {

const char* stateOf(const Director& director) {
  if (!director.manner().isOpen) return "closed";
  if (!director.current()) return director.isOnStandby() ? "standby" : "starting";
  return director.manner().isPaused ? "paused" : director.isHeld() ? "held" : "playing";
}

}  // namespace

Json statusOf(const Director& director, const std::optional<report::Pulse>& pulse, Moment now) {
  Json status = {{"state", stateOf(director)},
                 {"count", director.rotation().pieces().size()},
                 {"changes", director.changes()},
                 {"fading", director.isFading()},
                 {"loading", director.isLoading()},
                 {"muted", director.manner().isMuted},
                 {"uptime", toSeconds(now.time_since_epoch())},
                 {"shader", nullptr},
                 {"picture", nullptr},
                 {"leftOut", Json::array()}};
  if (const std::optional<Director::Turn>& turn = director.current()) {
    const std::optional<std::size_t> index = director.rotation().indexOf(turn->piece.seat);
    status["shader"] = {{"file", turn->piece.key},
                        {"number", index ? *index + 1 : 0},
                        {"title", turn->credit.title},
                        {"author", turn->credit.author},
                        {"played", toSeconds(turn->played)}};
  }
  if (pulse) {
    status["picture"] = {{"fps", pulse->frameRate},      {"scale", pulse->scale},   {"width", pulse->width},
                         {"height", pulse->height},      {"iTime", pulse->seconds}, {"frames", pulse->frames},
                         {"glObjects", pulse->glObjects}};
  }
  std::set<std::string> listed;
  for (const Piece& piece : director.rotation().pieces()) {
    if (director.ledger().mayPlay(piece.key, now) || !listed.insert(piece.key).second) continue;
    const Record& record = director.ledger().recordOf(piece.key);
    status["leftOut"].push_back({{"file", piece.key},
                                 {"as", record.isQuarantined ? "quarantined"
                                        : record.skips > 0   ? "skipped"
                                                             : "resting"},
                                 {"reason", record.reason}});
  }
  return status;
}

}  // namespace mainimage::kiosk
