#include "player/kiosk/supervisor/supervisor.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "compat/base/text.h"
#include "compat/os/files.h"
#include "compat/os/paths.h"
#include "player/kiosk/limits.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

using namespace std::chrono_literals;

constexpr Duration kSaveInterval = 30min;
constexpr Duration kSaveRetryInterval = 30s;
constexpr std::size_t kMaxPendingRequests = 64;

fs::path stateFolderOf(const std::string& kioskName) {
  if (stateFolder().empty())
    throw InputError("no-home", "A kiosk needs a place for its state. Set HOME or XDG_STATE_HOME.");
  return stateFolder() / kioskName;
}

/// Returns the absolute path without a trailing slash.
fs::path normalized(const fs::path& path) {
  return normalPath(absolutePath(path) / "").parent_path();
}

const char* stateNameOf(const Scheduler& scheduler) {
  if (!scheduler.playback().isOpen) return "closed";
  if (!scheduler.current()) return scheduler.isOnStandby() ? "standby" : "starting";
  return scheduler.playback().isPaused ? "paused" : scheduler.isHeld() ? "held" : "playing";
}

/// Returns why a shader is left out, or null if it may play.
Json leftOutEntry(const Scheduler& scheduler, const std::string& key, TimePoint now) {
  if (scheduler.history().mayPlay(key, now)) return nullptr;
  const ShaderRecord& record = scheduler.history().recordOf(key);
  const char* kind = record.isQuarantined ? "quarantined" : record.skips > 0 ? "skipped" : "resting";
  return {{"file", key}, {"as", kind}, {"reason", record.reason}};
}

Json leftOutShaders(const Scheduler& scheduler, TimePoint now) {
  Json shaders = Json::array();
  std::set<std::string> listed;
  for (const PlaylistItem& item : scheduler.playOrder().items()) {
    const Json entry = leftOutEntry(scheduler, item.key, now);
    if (!entry.is_null() && listed.insert(item.key).second) shaders.push_back(entry);
  }
  return shaders;
}

Json listOf(const Scheduler& scheduler, TimePoint now) {
  Json shaders = Json::array();
  for (const PlaylistItem& item : scheduler.playOrder().items()) {
    const Credit caption = scheduler.captionOf(item);
    shaders.push_back({{"number", shaders.size() + 1},
                       {"title", caption.title},
                       {"author", caption.author},
                       {"file", item.key},
                       {"current", scheduler.isCurrent(item)},
                       {"leftOut", leftOutEntry(scheduler, item.key, now)}});
  }
  return {{"shaders", shaders}};
}

}  // namespace

Supervisor::Supervisor(SupervisorOptions options)
    : options_(std::move(options)),
      socket_(loop_, options_.name),
      log_(stateFolderOf(options_.name)),
      stateFile_(stateFolderOf(options_.name)),
      state_(loadState()),
      watcher_(options_.source = normalized(options_.source), {},
               state_.source == options_.source ? state_.playlist : ""),
      scheduler_({state_.history, fileStamp}, std::random_device()()) {
  loop_.onStopSignal([this](int) { isStopping_ = true; });
  if (state_.source != options_.source && environmentValue("NOTIFY_SOCKET").empty()) watcher_.checkUsable();
  try {
    if (!options_.oscAddress.empty()) osc_.emplace(loop_, options_.oscAddress);
  } catch (const SystemError&) {  // The network may not be up yet, so pollEnvironment() tries again.
  }
  state_.source = options_.source.string();
  scheduler_.setMuted(options_.isMuted);
  applyPlaylist(true);
}

void Supervisor::run() {
  log_.write({Severity::Note, "start", "Starting with " + options_.source.string()}, now_);
  pollEnvironment();
  notifyServiceManager("READY=1");
  while (!isStopping_) {
    now_ = clock_.read();
    if (renderer_) checkRenderer();
    if (!renderer_ && now_ >= nextStart_) {
      nextStart_ = now_ + 1s;
      attempt("process", [&] { renderer_.emplace(loop_, now_); });
    }
    if (now_ >= nextPoll_) pollEnvironment();
    for (const ControlSocket::Call& call : socket_.receive(now_)) serve(call.words, call.requestId);
    for (const Words& words : osc_ ? osc_->receive() : std::vector<Words>()) serve(words, 0);

    scheduler_.advance(now_, localDateOf(std::chrono::system_clock::now()));
    for (const Diagnostic& line : scheduler_.takeLogLines()) log_.write(line, now_);
    // A new shader's name must be on the disk before the renderer gets it, in case it locks up the machine.
    if (scheduler_.history().takeNeedsSave() || now_ >= nextSave_) saveState();
    for (const RendererCommand& command : scheduler_.takeCommands()) renderer_->send(command);
    if (now_ >= nextWatchdogPing_) {
      nextWatchdogPing_ = now_ + 1s;
      notifyServiceManager("WATCHDOG=1");
    }
    if (!isStopping_) loop_.wait(250ms);
  }
  notifyServiceManager("STOPPING=1");
  scheduler_.onRendererStopped();
  saveState();
  log_.write({Severity::Note, "stop", "Stopping."}, now_);
}

State Supervisor::loadState() try { return stateFile_.load(); } catch (const InputError& error) {
  log_.write({Severity::Warning, "bad-state", error.diagnostics().front().message}, now_);
  return {.source = normalized(options_.source).string()};
}

void Supervisor::saveState() {
  state_.history = scheduler_.history().saved();
  attempt("state", [&] { stateFile_.save(state_); });
  nextSave_ = now_ + (problems_.contains("state") ? kSaveRetryInterval : kSaveInterval);
}

void Supervisor::receiveReports() {
  const std::string output = renderer_->takeOutput();
  for (const std::string_view line : splitLines(output)) {
    if (!trim(line).empty())
      log_.write({Severity::Warning, "renderer", printable(line, kMaxReasonLength)}, now_);
  }
  while (const std::optional<Report> report = renderer_->receive(now_)) {
    scheduler_.handle(*report);
    if (const auto* key = std::get_if<report::KeyCommand>(&*report)) {
      // The scheduler has already handled Pause and Mute, because they expire when set from the keyboard.
      if (key->command != PlayerCommand::Pause && key->command != PlayerCommand::Mute)
        execute({key->command}, 0);
    } else if (const auto* reply = std::get_if<report::Reply>(&*report)) {
      const auto [id, request, shaderKey] = pending_.front();
      pending_.pop_front();
      if (reply->error.empty() && !shaderKey.empty())
        scheduler_.keepUniform(shaderKey, request.text, request.value);
      reply->error.empty() ? socket_.reply(id) : refuse(id, reply->error);
    }
  }
}

void Supervisor::checkRenderer() {
  receiveReports();
  if (renderer_->started()) problems_.erase("renderer");
  const auto failure = renderer_->failure(now_, options_.hangTimeout, options_.memoryLimitBytes);
  if (failure && !renderer_->started()) {
    setProblem("renderer", *failure + " Trying again.");
    nextStart_ = now_ + 2s;
    return stopRenderer();
  }
  if (!failure && scheduler_.loadingTime() <= options_.loadTimeout) return;
  failure ? scheduler_.onRendererFailed(*failure)
          : scheduler_.onLoadTimedOut(
                fmt::format("Loading took more than {} s.", toSeconds(options_.loadTimeout)));
  ++faults_;
  renderer_->process().kill();
  stopRenderer();
}

void Supervisor::stopRenderer() {
  renderer_.reset();
  for (const PendingRequest& pending : std::exchange(pending_, {}))
    socket_.refuse(pending.id, "The renderer was restarted before it could answer. Try again.");
}

void Supervisor::pollEnvironment() {
  const std::clock_t start = std::clock();
  reloadTimeZone();
  attempt("socket", [&] { socket_.keepOpen(); });
  if (!options_.oscAddress.empty() && !osc_)
    attempt("osc", [&] { osc_.emplace(loop_, options_.oscAddress); });
  if (watcher_.refresh()) applyPlaylist(false);
  scheduler_.checkFiles();
  checkDisplays();
  // A large folder is polled less often, so that polling takes at most half a percent of a core.
  const Duration spent = fromSeconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  nextPoll_ = now_ + std::clamp<Duration>(200 * spent, 1s, 1min);
}

// On a bare console, SDL sees only the displays that were connected when it started.
void Supervisor::checkDisplays() {
  std::set<std::string> stable = std::exchange(displays_, connectedDisplays());
  std::erase_if(stable, [&](const std::string& name) { return !displays_.contains(name); });
  const bool hasNewDisplay = !std::ranges::includes(std::exchange(stableDisplays_, stable), stable);
  if (!hasNewDisplay || !renderer_ || !renderer_->started() || !renderer_->started()->isOnConsole) return;
  log_.write({Severity::Warning, "renewed", "A display was plugged in. Restarting the renderer."}, now_);
  scheduler_.onRendererStopped();
  stopRenderer();
}

void Supervisor::applyPlaylist(bool restarts) {
  Playlist playlist = watcher_.playlist();
  for (const auto& apply : options_.overrides) apply(playlist);
  scheduler_.setPlaylist(std::move(playlist), restarts);
  for (Diagnostic problem : watcher_.problems()) {
    if (problem.severity == Severity::Error)
      problem.message += " The kiosk goes on with its last good playlist.";
    log_.write(problem, now_);
  }
  if (watcher_.source() != options_.source) return;
  state_.playlist = watcher_.lastGoodText();
  nextSave_ = now_;
}

void Supervisor::load(const std::string& source) {
  const fs::path path = source.empty() ? options_.source : normalized(source);
  if (path == options_.source) {
    watcher_ = PlaylistWatcher(path, {}, state_.playlist);
  } else {
    PlaylistWatcher other(path, watcher_.playlist().settings);
    other.checkUsable();
    if (other.playlist().entries.empty()) throw InputError(other.problems());
    watcher_ = std::move(other);
  }
  applyPlaylist(true);
}

void Supervisor::serve(const Words& words, int id) try {
  execute(parseRequest(words, id == 0 ? RemoteAccess::Anyone : RemoteAccess::Owner), id);
} catch (const Error& error) {
  const Diagnostic& first = error.diagnostics().front();
  refuse(id, first.location.line == 0 ? first.message
                                      : fmt::format("Line {}: {}", first.location.line, first.message));
}

void Supervisor::execute(const Request& request, int id) {
  const command::PlaybackState& playback = scheduler_.playback();
  switch (request.command) {
    case PlayerCommand::Status: return socket_.reply(id, status());
    case PlayerCommand::List:
      index_.update(watcher_.playlist(), scheduler_);
      return socket_.reply(id, listOf(scheduler_, now_));
    case PlayerCommand::Set:
    case PlayerCommand::Screenshot: return forward(request, id);
    case PlayerCommand::Next: scheduler_.next(); break;
    case PlayerCommand::Previous: scheduler_.previous(); break;
    case PlayerCommand::Rewind: scheduler_.rewind(); break;
    case PlayerCommand::Go: goTo(request.text); break;
    case PlayerCommand::Pause: scheduler_.setPaused(request.isOn.value_or(!playback.isPaused)); break;
    case PlayerCommand::Mute: scheduler_.setMuted(request.isOn.value_or(!playback.isMuted)); break;
    case PlayerCommand::Load: load(request.text); break;
    case PlayerCommand::Release: scheduler_.history().clearAllFailures(); break;
    case PlayerCommand::Quit: isStopping_ = true; break;
    default: break;
  }
  socket_.reply(id);
}

void Supervisor::goTo(const std::string& name) {
  if (scheduler_.goTo(name)) return;
  index_.update(watcher_.playlist(), scheduler_);
  if (scheduler_.goTo(name)) return;
  throw InputError(
      "no-shader",
      fmt::format(
          R"(No shader has the title, file name or number "{}". "mainimage remote list" shows them all.)",
          name));
}

void Supervisor::checkScreenshotPath(const fs::path& path) {
  if (!path.has_root_directory()) throw InputError("bad-command", "A screenshot needs an absolute path.");
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  index_.update(watcher_.playlist(), scheduler_);
  bool isInput = lowercase(path.extension().string()) != ".png";
  for (const std::string& file : index_.media()) isInput |= fs::equivalent(file, path, ignored);
  for (const auto& [key, record] : scheduler_.history().saved().records) {
    for (const auto& [file, stamp] : record.files) isInput |= fs::equivalent(file, path, ignored);
  }
  if (isInput)
    throw InputError(
        "output-is-input",
        fmt::format("{} exists and is not an earlier screenshot. Choose another name.", path.string()));
}

void Supervisor::forward(const Request& request, int id) {
  const bool isSet = request.command == PlayerCommand::Set;
  if (!renderer_ || !renderer_->started() || (isSet && !scheduler_.current()))
    throw InputError("dark", "No shader is showing.");
  if (!isSet) checkScreenshotPath(request.text);
  if (pending_.size() >= kMaxPendingRequests)
    throw InputError("busy", "The renderer is still busy with earlier requests. Try again.");
  renderer_->send(isSet ? RendererCommand(command::SetUniform{request.text, request.value})
                        : command::Screenshot{request.text});
  pending_.push_back({id, request, isSet ? scheduler_.current()->item.key : ""});
}

void Supervisor::refuse(int id, const std::string& error) {
  id == 0 ? log_.write({Severity::Warning, "osc", "OSC: " + error}, now_) : socket_.refuse(id, error);
}

Json Supervisor::status() {
  Json status = {{"state", stateNameOf(scheduler_)},
                 {"source", watcher_.source().string()},
                 {"count", scheduler_.playOrder().items().size()},
                 {"changes", scheduler_.slotCount()},
                 {"faults", faults_},
                 {"fading", scheduler_.isFading()},
                 {"loading", scheduler_.isLoading()},
                 {"muted", scheduler_.playback().isMuted},
                 {"uptime", toSeconds(now_.time_since_epoch())},
                 {"log", log_.path().string()},
                 {"osc", osc_ ? Json(osc_->address()) : Json()},
                 {"leftOut", leftOutShaders(scheduler_, now_)},
                 {"problems", Json::array()}};
  status["shader"] = status["renderer"] = status["picture"] = nullptr;
  if (const std::optional<Scheduler::Slot>& slot = scheduler_.current()) {
    const std::optional<std::size_t> index = scheduler_.playOrder().indexOf(slot->item.id);
    status["shader"] = {{"file", slot->item.key},
                        {"number", index ? *index + 1 : 0},
                        {"title", slot->credit.title},
                        {"author", slot->credit.author},
                        {"played", toSeconds(slot->played)}};
  }
  if (renderer_)
    status["renderer"] = {{"pid", renderer_->process().id()}, {"memory", renderer_->process().memoryBytes()}};
  if (const auto beat = renderer_ ? renderer_->heartbeat() : std::nullopt) {
    status["picture"] = {{"fps", beat->frameRate}, {"scale", beat->scale},   {"width", beat->width},
                         {"height", beat->height}, {"iTime", beat->seconds}, {"frames", beat->frames}};
  }
  for (const auto& [topic, message] : problems_) status["problems"].push_back(message);
  for (const Diagnostic& problem : watcher_.problems())
    status["problems"].push_back(splitLines(describe(problem)).front());
  return status;
}

void Supervisor::attempt(const std::string& topic, const std::function<void()>& action) try {
  action();
  problems_.erase(topic);
} catch (const Error& error) {
  setProblem(topic, error.diagnostics().front().message);
}

void Supervisor::setProblem(const std::string& topic, const std::string& message) {
  if (std::exchange(problems_[topic], message) != message)
    log_.write({Severity::Warning, topic, message}, now_);
}

}  // namespace mainimage::kiosk
