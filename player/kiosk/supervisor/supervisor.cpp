#include "player/kiosk/supervisor/supervisor.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "compat/base/files.h"
#include "compat/base/text.h"
#include "player/kiosk/programme/stamp.h"
#include "player/kiosk/supervisor/status.h"

namespace mainimage::kiosk {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds kTick(250);
constexpr Duration kLongestStart = std::chrono::seconds(30);
constexpr Duration kBetweenStarts = std::chrono::seconds(1);
constexpr Duration kBetweenLooks = std::chrono::seconds(1);
constexpr int kRestPerLook = 200;  // However large the folder, looking at it takes half a percent of a core.
constexpr Duration kBetweenSaves = std::chrono::minutes(30);
constexpr Duration kBetweenFailedSaves = std::chrono::seconds(30);
constexpr std::size_t kMostForwarded = 64;

fs::path folderOfKiosk(const std::string& name) {
  if (stateFolder().empty())
    throw InputError("no-home", "a kiosk needs HOME or XDG_STATE_HOME, to keep its state");
  return stateFolder() / name;
}

fs::path wholePath(const fs::path& path) {
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

}  // namespace

Supervisor::Supervisor(SupervisorOptions options, RendererProcess::Main renderer)
    : options_(std::move(options)),
      rendererMain_(std::move(renderer)),
      socket_(options_.name),
      log_(folderOfKiosk(options_.name)),
      stateFile_(folderOfKiosk(options_.name)),
      state_(loadState()),
      programme_(options_.source = wholePath(options_.source), {},
                 state_.source == options_.source ? state_.playlist : ""),
      director_(state_.memory, stampOf, std::random_device()()) {
  if (state_.source != options_.source && environmentValue("NOTIFY_SOCKET").empty()) programme_.checkUsable();
  if (!options_.oscAddress.empty()) {
    try {
      osc_.emplace(options_.oscAddress);
    } catch (const SystemError&) {  // The network may not be up yet, so lookAround() tries again.
    }
  }
  state_.source = options_.source;
  director_.setMuted(options_.isMuted);
  adoptProgramme(true);
}

void Supervisor::run() {
  log_.write({Severity::Note, "start", "starting on " + options_.source.string()}, now_);
  lookAround();
  notifyServiceManager("READY=1");
  while (!signals_.takeStop() && !isEnding_) {
    now_ = clock_.read();
    if (renderer_) hearRenderer();
    if (renderer_) watchRenderer();
    if (!renderer_ && now_ >= nextStart_) startRenderer();
    if (now_ >= nextLook_) lookAround();
    for (const ControlSocket::Call& call : socket_.receive(now_))
      serve(call.words, Reach::Owner, call.ticket);
    for (const Words& words : osc_ ? osc_->receive() : std::vector<Words>()) serve(words, Reach::Anyone, 0);

    director_.advance(now_, localDateOf(std::chrono::system_clock::now()));
    log_.write(director_.takeNews(), now_);
    // The disk must know of a trial before the renderer begins it.
    if (director_.takeUrgency() || now_ >= nextSave_) saveState();
    sendOrders();
    if (now_ >= nextSignOfLife_) {
      nextSignOfLife_ = now_ + std::chrono::seconds(1);
      notifyServiceManager("WATCHDOG=1");
    }
    if (!isEnding_) wait();
  }
  notifyServiceManager("STOPPING=1");
  director_.dismissRenderer();
  saveState();
  log_.write({Severity::Note, "stop", "stopping"}, now_);
}

void Supervisor::wait() const {
  std::vector<int> numbers = socket_.descriptors();
  numbers.push_back(signals_.descriptor());
  if (osc_) numbers.push_back(osc_->descriptor());
  if (renderer_) std::ranges::copy(renderer_->process.descriptors(), std::back_inserter(numbers));
  waitForInput(numbers, kTick);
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
  state_.memory = director_.ledger().memory();
  attempt("state", [&] { stateFile_.save(state_); });
  nextSave_ = now_ + (problems_.contains("state") ? kBetweenFailedSaves : kBetweenSaves);
}

void Supervisor::startRenderer() {
  nextStart_ = now_ + kBetweenStarts;
  attempt("process", [&] { renderer_.emplace(rendererMain_, now_); });
}

void Supervisor::hearRenderer() {
  for (std::string& line : renderer_->process.takeOutput())
    log_.write({Severity::Warning, "renderer", std::move(line)}, now_);
  while (const std::optional<Report> report = renderer_->process.receive()) {
    director_.hear(*report);
    if (const auto* hello = std::get_if<report::Hello>(&*report)) {
      renderer_->isOnConsole = hello->isOnConsole;
      renderer_->isUp = true;
      renderer_->lastHeard = now_;
      problems_.erase("renderer");
    } else if (const auto* pulse = std::get_if<report::Pulse>(&*report)) {
      renderer_->pulse = *pulse;
      renderer_->lastHeard = now_;
    } else if (const auto* pressed = std::get_if<report::Pressed>(&*report)) {
      const bool lapses = pressed->command == PlayerCommand::Pause || pressed->command == PlayerCommand::Mute;
      if (!lapses) perform({pressed->command}, 0);  // The director has done those.
    } else if (const auto* reply = std::get_if<report::Answer>(&*report)) {
      answer(*reply);
    }
  }
}

void Supervisor::watchRenderer() {
  const Duration patience = renderer_->isUp ? options_.hangTimeout : kLongestStart;
  std::optional<std::string> fault = renderer_->process.ending();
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
    director_.loseRenderer("the renderer " + *fault);
  } else if (director_.loadingTime() > options_.loadTimeout) {
    director_.loseRendererToLoading(
        fmt::format("loading took more than {} s", toSeconds(options_.loadTimeout)));
  } else {
    if (director_.isOutOfStep()) renewRenderer("it has not finished a fade");
    return;
  }
  ++faults_;
  renderer_->process.kill();
  dropRenderer();
}

void Supervisor::dropRenderer() {
  renderer_.reset();
  for (const auto& [ticket, call] : std::exchange(forwarded_, {}))
    socket_.refuse(call.callTicket, "the renderer has gone meanwhile");
}

void Supervisor::renewRenderer(const std::string& why) {
  log_.write({Severity::Warning, "renewed", "replacing the renderer, as " + why}, now_);
  director_.dismissRenderer();
  dropRenderer();
}

void Supervisor::sendOrders() {
  const auto send = [&](const Order& order) { return renderer_->process.send(order); };
  if (!std::ranges::all_of(director_.takeOrders(), send)) renewRenderer("it takes no orders");
}

// On a bare console SDL sees only the displays that were there when it started.
void Supervisor::watchConnectors() {
  std::set<std::string> steady = std::exchange(connectors_, pluggedConnectors());
  std::erase_if(steady, [&](const std::string& name) { return !connectors_.contains(name); });
  const bool hasGained = !std::ranges::includes(std::exchange(steadyConnectors_, steady), steady);
  if (hasGained && renderer_ && renderer_->isOnConsole) renewRenderer("a display has been plugged in");
}

void Supervisor::lookAround() {
  const std::clock_t start = std::clock();
  tzset();  // The machine may have been given another time zone.
  attempt("socket", [&] { socket_.keepOpen(); });
  if (!options_.oscAddress.empty() && !osc_) attempt("osc", [&] { osc_.emplace(options_.oscAddress); });
  if (programme_.refresh()) adoptProgramme(false);
  director_.checkFiles();
  watchConnectors();
  const Duration spent = fromSeconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  nextLook_ = now_ + std::clamp<Duration>(kRestPerLook * spent, kBetweenLooks, std::chrono::minutes(1));
}

void Supervisor::adoptProgramme(bool isAnother) {
  Playlist playlist = programme_.playlist();
  options_.amend(playlist);
  director_.setPlaylist(std::move(playlist), isAnother);
  for (Diagnostic problem : programme_.problems()) {
    if (problem.severity == Severity::Error) problem.message += "; the show goes on as it was";
    log_.write(problem, now_);
  }
  if (programme_.source() != options_.source) return;
  state_.playlist = programme_.lastGoodText();
  nextSave_ = now_;
}

void Supervisor::load(const std::string& source) {
  const fs::path path = source.empty() ? options_.source : wholePath(source);
  const bool isFirst = path == options_.source;
  Programme other(path, isFirst ? ShowSettings() : programme_.playlist().settings,
                  isFirst ? state_.playlist : "");
  if (!isFirst) other.checkUsable();
  if (!isFirst && other.playlist().entries.empty())
    throw InputError("no-shader", "there is no shader at " + path.string());
  programme_ = std::move(other);
  adoptProgramme(true);
}

void Supervisor::serve(const Words& words, Reach sender, int ticket) {
  try {
    perform(parseRequest(words, sender), ticket);
  } catch (const InputError& error) {
    const Diagnostic& first = error.diagnostics().front();
    socket_.refuse(ticket, first.location.line == 0
                               ? first.message
                               : fmt::format("line {}: {}", first.location.line, first.message));
    if (sender == Reach::Anyone) log_.write({Severity::Warning, "osc", "OSC: " + first.message}, now_);
  }
}

void Supervisor::perform(const Request& request, int ticket) {
  switch (request.command) {
    case PlayerCommand::Status: return socket_.reply(ticket, status());
    case PlayerCommand::Set:
    case PlayerCommand::Screenshot: return forward(request, ticket);
    case PlayerCommand::Next: director_.next(); break;
    case PlayerCommand::Previous: director_.previous(); break;
    case PlayerCommand::Rewind: director_.rewind(); break;
    case PlayerCommand::Go: director_.goTo(request.text); break;
    case PlayerCommand::Pause:
      director_.setPaused(request.isOn.value_or(!director_.manner().isPaused));
      break;
    case PlayerCommand::Mute: director_.setMuted(request.isOn.value_or(!director_.manner().isMuted)); break;
    case PlayerCommand::Load: load(request.text); break;
    case PlayerCommand::Release: director_.releaseAll(); break;
    case PlayerCommand::Quit: isEnding_ = true; break;
    default: break;
  }
  socket_.reply(ticket);
}

void Supervisor::forward(const Request& request, int ticket) {
  const bool isSet = request.command == PlayerCommand::Set;
  if (!renderer_ || !renderer_->isUp || (isSet && !director_.current()))
    throw InputError("dark", "no shader is showing");
  if (!isSet && !fs::path(request.text).is_absolute())
    throw InputError("bad-command", "a screenshot needs the whole path of its file");
  lastForwarded_ = lastForwarded_ % (1 << 30) + 1;
  const Order order = isSet ? Order(order::Adjust{lastForwarded_, request.text, request.value})
                            : order::Capture{lastForwarded_, request.text};
  // The director's orders must always find room in the socket.
  if (forwarded_.size() >= kMostForwarded || !renderer_->process.send(order))
    throw InputError("busy", "the renderer is behind with earlier requests");
  forwarded_[lastForwarded_] = {ticket, isSet ? director_.current()->piece.key : "", request};
}

void Supervisor::answer(const report::Answer& answer) {
  const auto entry = forwarded_.extract(answer.ticket);
  if (!entry) return;
  const Forwarded& call = entry.mapped();
  if (answer.error.empty()) {
    if (!call.key.empty()) director_.keepUniform(call.key, call.request.text, call.request.value);
    return socket_.reply(call.callTicket);
  }
  socket_.refuse(call.callTicket, answer.error);
  if (call.callTicket == 0) log_.write({Severity::Warning, "osc", "OSC: " + answer.error}, now_);
}

Json Supervisor::status() const {
  Json status = statusOf(director_, renderer_ ? renderer_->pulse : std::nullopt, now_);
  status["source"] = programme_.source().string();
  status["log"] = log_.path().string();
  status["faults"] = faults_;
  status["osc"] = osc_ ? Json(osc_->address()) : Json();
  status["renderer"] =
      renderer_ ? Json{{"pid", renderer_->process.id()}, {"memory", renderer_->process.memoryBytes()}}
                : Json();
  Json& problems = status["problems"] = Json::array();
  for (const auto& [topic, message] : problems_) problems.push_back(message);
  for (const Diagnostic& problem : programme_.problems())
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
