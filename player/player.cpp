#include "player/player.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compat/base/files.h"
#include "compat/base/text.h"
#include "player/clipboard.h"
#include "player/key_codes.h"
#include "player/loading/dropped_file.h"

namespace mainimage {
namespace {

constexpr double kSkipSeconds = 5;
constexpr std::chrono::milliseconds kQuietLoading(300);  // A load that is quicker is not mentioned.
constexpr std::chrono::milliseconds kRecordingPeriod(16);

std::string titleOf(const ShaderInfo& info) {
  const std::string credit = info.author.empty() ? info.title : info.title + " by " + info.author;
  return credit.empty() ? "mainimage" : credit + " - mainimage";
}

/// The terminal has had them in full, and the picture should stay in sight.
Diagnostics abridged(Diagnostics warnings) {
  const std::size_t standIns =
      std::erase_if(warnings, [](const Diagnostic& each) { return each.id == "stand-in"; });
  std::erase_if(warnings, [](const Diagnostic& each) {
    return each.severity == Severity::Note || each.id == "needs-permission";
  });
  if (standIns == 0) return warnings;
  const std::string what =
      standIns == 1 ? "a stand-in replaces one" : fmt::format("stand-ins replace {}", standIns);
  warnings.insert(warnings.begin(), {Severity::Warning, "stand-in",
                                     what + " of the site's textures, so the picture differs; see --media"});
  return warnings;
}

/// Whether the user could get past this failure in the window, by editing a file or stepping on.
bool canBeGotPast(const Load& load) {
  const Selection& selection = load.selection;
  if (selection.count() > 1) return selection.number <= selection.count();
  try {
    std::rethrow_exception(load.failure);
  } catch (const std::exception& error) {
    return dynamic_cast<const ShaderError*>(&error) != nullptr && !selection.path.empty();
  }
}

}  // namespace

Player::Player(Window& window, PlayerOptions options, PlayerHost host)
    : window_(window),
      options_(std::move(options)),
      host_(std::move(host)),
      overlay_(window, options_.showsControls),
      live_(options_.live),
      pasted_(options_.first.pasted),
      deck_(window, options_.compiling, options_.live.choices) {
  deck_.select(std::move(options_.first));
}

bool Player::run() {
  while (!isClosing_) {
    deck_.setInspecting(overlay_.isInspecting());
    if (const std::optional<Deck::News> news = deck_.poll()) receive(*news);
    advance();
    showWarnings();
    present();
    waitForEvents();
  }
  stopRecording();
  window_.hide();  // A compiler cannot be interrupted, and the deck will wait for it.
  return show_.has_value();
}

void Player::waitForEvents() {
  constexpr std::chrono::milliseconds kForEver = std::chrono::hours(1);
  std::chrono::milliseconds patience = overlay_.patience().value_or(kForEver);
  if (show_) patience = std::min(patience, show_->patience().value_or(kForEver));
  // Frames come steadily even while the picture is still, so that a video of them keeps the pace.
  if (recorder_ && !show_->playback().isPaused()) patience = std::min(patience, kRecordingPeriod);
  if (deck_.isBusy() && !showsLoading_) patience = std::min(patience, kQuietLoading);
  SDL_Event event;
  if (patience.count() > 0 && SDL_WaitEventTimeout(&event, static_cast<int>(patience.count())) != 0)
    handle(event);
  while (SDL_PollEvent(&event) != 0) handle(event);
}

void Player::handle(const SDL_Event& event) {
  if (overlay_.handle(event)) return;
  switch (event.type) {
    case SDL_QUIT: isClosing_ = true; break;
    case SDL_WINDOWEVENT: isClosing_ |= event.window.event == SDL_WINDOWEVENT_CLOSE; break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONUP: handleMouse(event); break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handleKey(event.key); break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE: handleDrop(event.drop); break;
    default: break;
  }
}

void Player::handleMouse(const SDL_Event& event) {
  if (!show_) return;
  const auto pixelAt = [&](int x, int y) {
    return toPixel({1.0 * x, 1.0 * y}, window_.unitSize(), renderSize());
  };
  if (event.type == SDL_MOUSEMOTION) return show_->mouse().move(pixelAt(event.motion.x, event.motion.y));
  event.type == SDL_MOUSEBUTTONDOWN ? show_->mouse().press(pixelAt(event.button.x, event.button.y))
                                    : show_->mouse().release();
}

void Player::handleKey(const SDL_KeyboardEvent& event) {
  const bool isDown = event.type == SDL_KEYDOWN;
  // The shader sees every key, also those of a shortcut.
  if (const std::optional<int> code = browserKeyCode(event.keysym); code && show_ && event.repeat == 0)
    show_->setKey(*code, isDown);
  if (!isDown) return;
  if (const std::optional<PlayerCommand> command =
          commandFor(event.keysym, event.repeat != 0, show_ && show_->readsKeys()))
    perform(*command);
}

void Player::handleDrop(const SDL_DropEvent& event) {
  const std::unique_ptr<char, decltype(&SDL_free)> text(event.file, SDL_free);
  if (event.type == SDL_DROPFILE) attempt([&] { drop(text.get()); });
  if (event.type == SDL_DROPTEXT) droppedText_ += text.get() + std::string("\n");  // It comes line by line.
  if (event.type == SDL_DROPCOMPLETE && !droppedText_.empty()) paste(std::exchange(droppedText_, {}));
}

void Player::perform(PlayerCommand command) {
  overlay_.invalidate();
  if (command == PlayerCommand::Dismiss && !question().empty()) {
    hasDeclinedDevices_ = true;
    return;
  }
  if (overlay_.perform(command)) return;
  attempt([&] {
    switch (command) {
      case PlayerCommand::Previous: return deck_.stepBy(-1);
      case PlayerCommand::Next: return deck_.stepBy(1);
      case PlayerCommand::Paste: return paste(readClipboard());
      case PlayerCommand::Save: return savePasted();
      case PlayerCommand::Reload: return deck_.reload();
      case PlayerCommand::Fullscreen: return window_.setFullscreen(!window_.isFullscreen());
      case PlayerCommand::Dismiss: return window_.setFullscreen(false);
      case PlayerCommand::Quit: isClosing_ = true; return;
      default:
        if (show_) performOnShow(command, *show_);
    }
  });
}

void Player::performOnShow(PlayerCommand command, Show& show) {
  const Playback& playback = show.playback();
  switch (command) {
    case PlayerCommand::Pause: show.setPaused(!playback.isPaused()); break;
    case PlayerCommand::Step: show.step(); break;
    case PlayerCommand::Rewind: show.rewind(); break;
    case PlayerCommand::SkipBack:
      show.seek(std::max(playback.seconds() - kSkipSeconds, std::min(playback.seconds(), 0.0)));
      break;
    case PlayerCommand::SkipAhead: show.seek(playback.seconds() + kSkipSeconds); break;
    case PlayerCommand::Slower: show.setSpeed(playback.speed() / 2); break;
    case PlayerCommand::Faster: show.setSpeed(playback.speed() * 2); break;
    case PlayerCommand::Mute: live_.setVolume(live_.volume(), !live_.isMuted()); break;
    case PlayerCommand::AllowDevices:
      // After a refusal the key only asks again.
      if (std::exchange(hasDeclinedDevices_, false)) return;
      for (const ChannelKind device : live_.awaitedPermissions()) live_.allow(device);
      return;
    case PlayerCommand::Screenshot: return saveScreenshot();
    case PlayerCommand::Record:
      if (recorder_) return stopRecording();
      recorder_.emplace(freePathFor(".jsonl"));
      show.startAfresh();
      break;
    default: return;
  }
  overlay_.reveal();
}

void Player::receive(const Deck::News& news) {
  const Load& load = news.load;
  const bool isFirst = !std::exchange(hasHadNews_, true);
  if (!load.shader) {
    if (isFirst && !canBeGotPast(load)) std::rethrow_exception(load.failure);
    return showErrors(diagnosticsOf(load.failure));
  }
  overlay_.invalidate();
  if (news.change == Deck::Change::Rebuilt) return show_->rebuild(load.shader);

  stopRecording();  // It could not be replayed across a change of code.
  if (news.change == Deck::Change::Edited) {
    show_->replace(load.shader);
  } else {
    if (isFirst) load.shader->checkSettable(options_.uniforms);
    show_.emplace(load.shader, live_, renderSize(), std::exchange(options_.startSeconds, 0),
                  std::exchange(options_.uniforms, {}));
    show_->setPaused(std::exchange(options_.startsPaused, false));
    warnings_.clear();
    hasDeclinedDevices_ = false;
    overlay_.reveal();
  }
  window_.setTitle(titleOf(load.shader->shader.info));

  Diagnostics warnings = load.shader->shader.notes;
  warnings.insert(warnings.end(), load.shader->warnings.begin(), load.shader->warnings.end());
  if (!deck_.isWatching()) {
    warnings.push_back(
        {Severity::Warning, "not-watching",
         fmt::format("the system refuses to watch more files (see fs.inotify in sysctl), so reload with {}",
                     keysOf(PlayerCommand::Reload, true))});
  }
  if (!areAlike(warnings, std::exchange(warnings_, warnings))) std::ranges::for_each(warnings, host_.report);
  overlay_.messages().setErrors({});
}

void Player::showWarnings() {
  std::ranges::for_each(live_.takeNews(), host_.report);
  Diagnostics shown = warnings_;
  shown.insert(shown.end(), live_.problems().begin(), live_.problems().end());
  if (overlay_.messages().setWarnings(abridged(shown))) overlay_.invalidate();
}

std::string Player::question() const {
  const std::set<ChannelKind> devices = live_.awaitedPermissions();
  if (devices.empty() || hasDeclinedDevices_) return "";
  return fmt::format("This shader wants to use your {}.", devices.size() > 1 ? "microphone and camera"
                                                          : devices.contains(ChannelKind::Webcam)
                                                              ? "camera"
                                                              : "microphone");
}

void Player::advance() {
  const Playback::Moment now = std::chrono::steady_clock::now();
  loadingSince_ = deck_.isBusy() ? std::optional(loadingSince_.value_or(now)) : std::nullopt;
  const bool isSlow = loadingSince_ && now - *loadingSince_ >= kQuietLoading;
  if (isSlow != std::exchange(showsLoading_, isSlow)) overlay_.invalidate();
  if (!show_) return;

  show_->resize(renderSize());
  if (!show_->advance(now) || !recorder_) return;
  try {
    recorder_->add(show_->lastFrame());
    if (recorder_->isFull()) stopRecording();
  } catch (const SystemError& error) {
    recorder_.reset();
    showErrors(error.diagnostics());
  }
}

void Player::present() {
  const bool hasChanged = show_ && show_->takeChange();
  const bool showsClock = show_ && overlay_.showsControls() && !show_->playback().isPaused();
  if (!hasChanged && !showsClock && !overlay_.isStale()) return;
  if (show_) {
    show_->renderer().canvas().present(show_->renderer().image(), window_.pixelSize());
  } else {
    Window::clear();
  }
  const Wishes wishes = overlay_.draw(status());
  window_.swap();
  options_.renderScale = wishes.renderScale.value_or(options_.renderScale);
  if (wishes.volume) live_.setVolume(*wishes.volume, false);
  for (const PlayerCommand command : wishes.commands) perform(command);
}

PlayerStatus Player::status() {
  using enum PlayerCommand;
  PlayerStatus status{.show = show_ ? &*show_ : nullptr,
                      .number = deck_.selection().number.value_or(1),
                      .count = deck_.selection().count(),
                      .isLoading = showsLoading_,
                      .renderScale = options_.renderScale,
                      .volume = live_.volume(),
                      .question = question()};
  if (!live_.hasSound()) status.unavailable.insert(Mute);
  if (live_.isMuted()) status.switchedOn.insert(Mute);
  if (status.count < 2) status.unavailable.insert({Previous, Next});
  if (pasted_.empty()) status.unavailable.insert(Save);
  if (!show_) status.unavailable.insert({Inspect, Screenshot, Record});
  if (recorder_) status.switchedOn.insert(Record);
  if (window_.isFullscreen()) status.switchedOn.insert(Fullscreen);
  return status;
}

Size Player::renderSize() const {
  const auto [width, height] = window_.pixelSize();
  const double scale =
      std::min(options_.renderScale, 1.0 * window_.device().largestSide / std::max(width, height));
  return RecordedFrame{.size = {width, height}}.scaled(scale, scale).size;
}

void Player::paste(std::string text) {
  deck_.select({.open = std::bind_front(host_.openPasted, text), .pasted = text});
  pasted_ = std::move(text);
}

void Player::drop(const std::filesystem::path& path) {
  if (!isMediaFile(path))
    return deck_.select({.open = std::bind_front(host_.openDropped, path.string()), .path = path});
  const std::optional<ChannelSlot> chosen = overlay_.inspectedChannel();
  const ChannelSlot slot = chosen  ? *chosen
                           : show_ ? slotForDrop(show_->shader(), deck_.selection().dropped)
                                   : ChannelSlot();
  deck_.bind(slot, path);
  overlay_.announce(fmt::format("{} goes to iChannel{} of {}", path.filename().string(), slot.channel,
                                nameOfTarget(slot.target)));
}

void Player::savePasted() {
  if (pasted_.empty()) return overlay_.announce("Nothing has been pasted that is not saved");
  const std::string contents = host_.contentsOfPasted(pasted_);
  const bool isJson = trim(contents).starts_with('{') || trim(contents).starts_with('[');
  const bool isShowing = deck_.selection().pasted == pasted_;
  const std::filesystem::path path = freePath(
      options_.saveFolder, isJson && isShowing && show_ ? show_->shader().shader.info.title : "pasted",
      isJson ? ".json" : ".glsl");
  writeFile(path, contents);
  pasted_.clear();
  announce(fmt::format("Saved {}; edit it, and the picture follows", path.string()));
  Selection saved{.open = std::bind_front(host_.openDropped, path.string()), .path = path};
  isShowing ? deck_.reselect(std::move(saved)) : deck_.select(std::move(saved));
}

void Player::saveScreenshot() {
  const std::filesystem::path path = freePathFor(".png");
  writeFile(path, host_.encodePng(screenshotOf(show_->renderer())));
  announce("Saved " + path.string());
}

void Player::stopRecording() {
  if (!recorder_) return;
  announce(fmt::format("Recorded {} frames; render them with --replay {}", recorder_->frameCount(),
                       asShellWord(recorder_->path().string())));
  recorder_.reset();
}

std::filesystem::path Player::freePathFor(const std::string& extension) const {
  return freePath(options_.saveFolder, show_->shader().shader.info.title, extension);
}

void Player::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    showErrors(error.diagnostics());
  }
}

void Player::showErrors(const Diagnostics& errors) {
  overlay_.invalidate();
  if (overlay_.messages().setErrors(errors)) std::ranges::for_each(errors, host_.report);
}

void Player::announce(const std::string& text) {
  host_.report({Severity::Note, "saved", text});
  overlay_.announce(text);
}

}  // namespace mainimage
