#include "player/kiosk/supervisor/status.h"

#include <fmt/core.h>

#include "compat/base/text.h"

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

std::string describeStatus(const Json& status) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& line) {
    text += fmt::format("{:<12}{}\n", label, printable(line));
  };
  const auto whole = [](const Json& number) { return number.get<std::int64_t>(); };
  add("state", status["state"].get<std::string>() + (status["muted"] == true ? ", muted" : ""));
  add("source", fmt::format("{} ({} shaders)", status["source"].get<std::string>(), whole(status["count"])));
  if (const Json& shader = status["shader"]; !shader.is_null()) {
    const std::string author = shader["author"];
    add("shader",
        fmt::format("{}: {}{}, for {} s", whole(shader["number"]), shader["title"].get<std::string>(),
                    author.empty() ? "" : " by " + author, whole(shader["played"])));
    add("file", shader["file"]);
  }
  if (const Json& picture = status["picture"]; !picture.is_null() && status["state"] != "closed") {
    add("picture",
        fmt::format("{}x{} (scale {:.2f}) at {:.0f} frames a second", whole(picture["width"]),
                    whole(picture["height"]), picture["scale"].get<double>(), picture["fps"].get<double>()));
  }
  const std::int64_t minutes = whole(status["uptime"]) / 60;
  add("running", fmt::format("{} d {} h {} min; changes: {}, faults: {}", minutes / 1440, minutes / 60 % 24,
                             minutes % 60, whole(status["changes"]), whole(status["faults"])));
  add("log", status["log"]);
  for (const Json& problem : status["problems"]) add("problem", problem);
  for (const Json& shader : status["leftOut"])
    add(shader["as"].get<std::string>(),
        shader["file"].get<std::string>() + ": " + shader["reason"].get<std::string>());
  return text;
}

}  // namespace mainimage::kiosk
