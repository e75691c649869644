#include "player/kiosk/supervisor/supervisor.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "compat/base/text.h"
#include "compat/os/files.h"
#include "player/kiosk/supervisor/status.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds kTick(250);
constexpr Duration kMaxStart = std::chrono::seconds(30);
constexpr Duration kBetweenStarts = std::chrono::seconds(1);
constexpr Duration kBetweenLooks = std::chrono::seconds(1);
constexpr int kRestPerLook = 200;  // However large the folder, looking at it takes half a percent of a core.
constexpr Duration kBetweenSaves = std::chrono::minutes(30);
constexpr Duration kBetweenFailedSaves = std::chrono::seconds(30);
constexpr std::size_t kMaxForwarded = 64;

fs::path folderOfKiosk(const std::string& name) {
  if (stateFolder().empty())
    throw InputError("no-home", "a kiosk needs HOME or XDG_STATE_HOME, to keep its state");
  return stateFolder() / name;
}

fs::path wholePath(const fs::path& path) {
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

}  // namespace

Supervisor::Supervisor(SupervisorOptions options)
    : options_(std::move(options)),
      socket_(loop_, options_.name),
      log_(folderOfKiosk(options_.name)),
      stateFile_(folderOfKiosk(options_.name)),
      state_(loadState()),
      watcher_(options_.source = wholePath(options_.source), {},
               state_.source == options_.source ? state_.playlist : ""),
      scheduler_({state_.history, fileStamp}, std::random_device()()) {
  loop_.onStopSignal([this](int) { isEnding_ = true; });
  if (state_.source != options_.source && environmentValue("NOTIFY_SOCKET").empty()) watcher_.checkUsable();
  if (!options_.oscAddress.empty()) {
    try {
      osc_.emplace(loop_, options_.oscAddress);
    } catch (const SystemError&) {  // The network may not be up yet, so lookAround() tries again.
    }
  }
  state_.source = options_.source;
  scheduler_.setMuted(options_.isMuted);
  applyPlaylist(true);
}

void Supervisor::run() {
  log_.write({Severity::Note, "start", "starting on " + options_.source.string()}, now_);
  lookAround();
  notifyServiceManager("READY=1");
  while (!isEnding_) {
    now_ = clock_.read();
    if (renderer_) hearRenderer();
    if (renderer_) watchRenderer();
    if (!renderer_ && now_ >= nextStart_) startRenderer();
    if (now_ >= nextLook_) lookAround();
    for (const ControlSocket::Call& call : socket_.receive(now_))
      serve(call.words, RemoteAccess::Owner, call.requestId);
    for (const Words& words : osc_ ? osc_->receive() : std::vector<Words>())
      serve(words, RemoteAccess::Anyone, 0);

    scheduler_.advance(now_, localDateOf(std::chrono::system_clock::now()));
    for (const Diagnostic& line : scheduler_.takeLogLines()) log_.write(line, now_);
    // The disk must know of a trial before the renderer begins it.
    if (scheduler_.history().takeNeedsSave() || now_ >= nextSave_) saveState();
    sendCommands();
    if (now_ >= nextSignOfLife_) {
      nextSignOfLife_ = now_ + std::chrono::seconds(1);
      notifyServiceManager("WATCHDOG=1");
    }
    if (!isEnding_) loop_.wait(kTick);
  }
  notifyServiceManager("STOPPING=1");
  scheduler_.onRendererStopped();
  saveState();
  log_.write({Severity::Note, "stop", "stopping"}, now_);
}

State Supervisor::loadState() {
  try {
    return stateFile_.load();
  } catch (const InputError& error) {
    log_.write({Severity::Warning, "bad-state", error.diagnostics().front().message}, now_);
    return {.source = wholePath(options_.source)};
  }
}

void Supervisor::saveState() {
  state_.history = scheduler_.history().saved();
  attempt("state", [&] { stateFile_.save(state_); });
  nextSave_ = now_ + (problems_.contains("state") ? kBetweenFailedSaves : kBetweenSaves);
}

void Supervisor::startRenderer() {
  nextStart_ = now_ + kBetweenStarts;
  attempt("process", [&] { renderer_.emplace(loop_, now_); });
}

void Supervisor::hearRenderer() {
  for (std::string& line : renderer_->process.takeOutput())
    log_.write({Severity::Warning, "renderer", std::move(line)}, now_);
  while (const std::optional<Report> report = renderer_->process.receive()) {
    scheduler_.handle(*report);
    if (const auto* hello = std::get_if<report::Started>(&*report)) {
      renderer_->isOnConsole = hello->isOnConsole;
      renderer_->isUp = true;
      renderer_->lastHeard = now_;
      problems_.erase("renderer");
    } else if (const auto* heartbeat = std::get_if<report::Heartbeat>(&*report)) {
      renderer_->heartbeat = *heartbeat;
      renderer_->lastHeard = now_;
    } else if (const auto* pressed = std::get_if<report::KeyCommand>(&*report)) {
      const bool lapses = pressed->command == PlayerCommand::Pause || pressed->command == PlayerCommand::Mute;
      if (!lapses) perform({pressed->command}, 0);  // The director has done those.
    } else if (const auto* reply = std::get_if<report::Reply>(&*report)) {
      answer(*reply);
    } else if (const auto* fatal = std::get_if<report::Fatal>(&*report)) {
      renderer_->fatalError = fatal->reason;
    }
  }
}

void Supervisor::watchRenderer() {
  const Duration patience = renderer_->isUp ? options_.hangTimeout : kMaxStart;
  std::optional<std::string> fault = renderer_->process.ending();
  if (fault) hearRenderer();
  if (!renderer_->fatalError.empty()) fault = "stopped: " + renderer_->fatalError;
  if (!fault && now_ - renderer_->lastHeard > patience)
    fault = fmt::format("hung for {} s", toSeconds(patience));
  if (!fault && renderer_->process.memoryBytes() > options_.memoryLimitBytes)
    fault = fmt::format("took more than {} MiB of memory", options_.memoryLimitBytes >> 20);

  if (fault && !renderer_->isUp) {
    noteProblem("renderer", "trying again, as the renderer " + *fault);
    nextStart_ = now_ + 2 * kBetweenStarts;
    return dropRenderer();
  }
  if (fault) {
    scheduler_.onRendererFailed("The renderer " + *fault + ".");
  } else if (scheduler_.loadingTime() > options_.loadTimeout) {
    scheduler_.onLoadTimedOut(
        fmt::format("Loading took more than {} s.", toSeconds(options_.loadTimeout)));
  } else {
    if (scheduler_.isFadeOverdue()) renewRenderer("it has not finished a fade");
    return;
  }
  ++faults_;
  renderer_->process.kill();
  dropRenderer();
}

void Supervisor::dropRenderer() {
  renderer_.reset();
  for (const auto& [requestId, call] : std::exchange(forwarded_, {}))
    socket_.refuse(call.clientRequestId, "the renderer has gone meanwhile");
}

void Supervisor::renewRenderer(const std::string& why) {
  log_.write({Severity::Warning, "renewed", "replacing the renderer, as " + why}, now_);
  scheduler_.onRendererStopped();
  dropRenderer();
}

void Supervisor::sendCommands() {
  const auto send = [&](const RendererCommand& command) { return renderer_->process.send(command); };
  if (!std::ranges::all_of(scheduler_.takeCommands(), send)) renewRenderer("it takes no orders");
}

// On a bare console SDL sees only the displays that were there when it started.
void Supervisor::watchConnectors() {
  std::set<std::string> steady = std::exchange(connectors_, connectedDisplays());
  std::erase_if(steady, [&](const std::string& name) { return !connectors_.contains(name); });
  const bool hasGained = !std::ranges::includes(std::exchange(steadyConnectors_, steady), steady);
  if (hasGained && renderer_ && renderer_->isOnConsole) renewRenderer("a display has been plugged in");
}

void Supervisor::lookAround() {
  const std::clock_t start = std::clock();
  reloadTimeZone();
  attempt("socket", [&] { socket_.keepOpen(); });
  if (!options_.oscAddress.empty() && !osc_)
    attempt("osc", [&] { osc_.emplace(loop_, options_.oscAddress); });
  if (watcher_.refresh()) applyPlaylist(false);
  scheduler_.checkFiles();
  watchConnectors();
  const Duration spent = fromSeconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  nextLook_ = now_ + std::clamp<Duration>(kRestPerLook * spent, kBetweenLooks, std::chrono::minutes(1));
}

void Supervisor::applyPlaylist(bool isAnother) {
  Playlist playlist = watcher_.playlist();
  options_.amend(playlist);
  scheduler_.setPlaylist(std::move(playlist), isAnother);
  for (Diagnostic problem : watcher_.problems()) {
    if (problem.severity == Severity::Error) problem.message += "; the show goes on as it was";
    log_.write(problem, now_);
  }
  if (watcher_.source() != options_.source) return;
  state_.playlist = watcher_.lastGoodText();
  nextSave_ = now_;
}

void Supervisor::load(const std::string& source) {
  const fs::path path = source.empty() ? options_.source : wholePath(source);
  const bool isFirst = path == options_.source;
  PlaylistWatcher other(path, isFirst ? PlaylistSettings() : watcher_.playlist().settings,
                        isFirst ? state_.playlist : "");
  if (!isFirst) other.checkUsable();
  if (!isFirst && other.playlist().entries.empty())
    throw InputError("no-shader", "there is no shader at " + path.string());
  watcher_ = std::move(other);
  applyPlaylist(true);
}

void Supervisor::serve(const Words& words, RemoteAccess sender, int requestId) {
  try {
    perform(parseRequest(words, sender), requestId);
  } catch (const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    socket_.refuse(requestId, first.location.line == 0
                                  ? first.message
                                  : fmt::format("line {}: {}", first.location.line, first.message));
    if (sender == RemoteAccess::Anyone) log_.write({Severity::Warning, "osc", "OSC: " + first.message}, now_);
  }
}

void Supervisor::perform(const Request& request, int requestId) {
  switch (request.command) {
    case PlayerCommand::Status: return socket_.reply(requestId, status());
    case PlayerCommand::Set:
    case PlayerCommand::Screenshot: return forward(request, requestId);
    case PlayerCommand::Next: scheduler_.next(); break;
    case PlayerCommand::Previous: scheduler_.previous(); break;
    case PlayerCommand::Rewind: scheduler_.rewind(); break;
    case PlayerCommand::Go: scheduler_.goTo(request.text); break;
    case PlayerCommand::Pause:
      scheduler_.setPaused(request.isOn.value_or(!scheduler_.playback().isPaused));
      break;
    case PlayerCommand::Mute:
      scheduler_.setMuted(request.isOn.value_or(!scheduler_.playback().isMuted));
      break;
    case PlayerCommand::Load: load(request.text); break;
    case PlayerCommand::Release: scheduler_.history().releaseAll(); break;
    case PlayerCommand::Quit: isEnding_ = true; break;
    default: break;
  }
  socket_.reply(requestId);
}

void Supervisor::forward(const Request& request, int requestId) {
  const bool isSet = request.command == PlayerCommand::Set;
  if (!renderer_ || !renderer_->isUp || (isSet && !scheduler_.current()))
    throw InputError("dark", "no shader is showing");
  if (!isSet && !fs::path(request.text).is_absolute())
    throw InputError("bad-command", "a screenshot needs the whole path of its file");
  lastForwarded_ = lastForwarded_ % (1 << 30) + 1;
  const RendererCommand command =
      isSet ? RendererCommand(command::SetUniform{lastForwarded_, request.text, request.value})
            : command::Screenshot{lastForwarded_, request.text};
  // The director's orders must always find room in the socket.
  if (forwarded_.size() >= kMaxForwarded || !renderer_->process.send(command))
    throw InputError("busy", "the renderer is behind with earlier requests");
  forwarded_[lastForwarded_] = {requestId, isSet ? scheduler_.current()->item.key : "", request};
}

void Supervisor::answer(const report::Reply& answer) {
  const auto entry = forwarded_.extract(answer.requestId);
  if (!entry) return;
  const Forwarded& call = entry.mapped();
  if (answer.error.empty()) {
    if (!call.key.empty()) scheduler_.keepUniform(call.key, call.request.text, call.request.value);
    return socket_.reply(call.clientRequestId);
  }
  socket_.refuse(call.clientRequestId, answer.error);
  if (call.clientRequestId == 0) log_.write({Severity::Warning, "osc", "OSC: " + answer.error}, now_);
}

Json Supervisor::status() const {
  Json status = statusOf(scheduler_, renderer_ ? renderer_->heartbeat : std::nullopt, now_);
  status["source"] = watcher_.source().string();
  status["log"] = log_.path().string();
  status["faults"] = faults_;
  status["osc"] = osc_ ? Json(osc_->address()) : Json();
  status["renderer"] =
      renderer_ ? Json{{"pid", renderer_->process.id()}, {"memory", renderer_->process.memoryBytes()}}
                : Json();
  Json& problems = status["problems"] = Json::array();
  for (const auto& [topic, message] : problems_) problems.push_back(message);
  for (const Diagnostic& problem : watcher_.problems())
    problems.push_back(splitLines(describe(problem)).front());
  return status;
}

void Supervisor::attempt(const std::string& topic, const std::function<void()>& action) {
  try {
    action();
    problems_.erase(topic);
  } catch (const Error& error) {
    noteProblem(topic, error.diagnostics().front().message);
  }
}

void Supervisor::noteProblem(const std::string& topic, const std::string& message) {
  if (std::exchange(problems_[topic], message) != message)
    log_.write({Severity::Warning, topic, message}, now_);
}

}  // namespace mainimage::kiosk
