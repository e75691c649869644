#include "player/player.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"
#include "compat/media/media_format.h"
#include "compat/os/files.h"
#include "player/devices/desktop.h"

#include "runtime/export/image_encoders.h"
#include "runtime/inspect/unfed_inputs.h"

namespace mainimage {
namespace {

constexpr double kSkipSeconds = 5;
constexpr std::chrono::milliseconds kLoadingIndicatorDelay(300);
constexpr std::chrono::milliseconds kRecordingPeriod(16);
constexpr std::chrono::seconds kProgressInterval(1);
// A slow frame is drawn in slices. New slices start for this long before events are handled again.
constexpr std::chrono::milliseconds kDrawingTime(10);
// Presenting waits for vsync, so it happens at most this often while a frame is still being drawn.
constexpr std::chrono::milliseconds kMidFramePresentInterval(40);
// Dear ImGui needs two frames to show a new panel or to see a click.
constexpr int kPresentsPerResponse = 2;

std::string titleOf(const ShaderInfo& info) {
  const std::string credit = info.author.empty() ? info.title : info.title + " by " + info.author;
  return credit.empty() ? "mainimage" : credit + " - mainimage";
}

/// Shortens the warnings for the overlay, where they hide the image. The terminal gets them in full.
Diagnostics abridged(Diagnostics warnings) {
  const std::size_t standIns =
      std::erase_if(warnings, [](const Diagnostic& each) { return each.id == "stand-in"; });
  std::erase_if(warnings, [](const Diagnostic& each) {
    return each.severity == Severity::Note || each.id == "needs-permission";
  });
  if (standIns == 0) return warnings;
  const std::string what =
      standIns == 1 ? "A stand-in replaces one" : fmt::format("Stand-ins replace {}", standIns);
  warnings.insert(
      warnings.begin(),
      {Severity::Warning, "stand-in",
       what + " of Shadertoy's textures, so the image differs. Use --media to supply the originals."});
  return warnings;
}

/// Returns whether the user can recover from this failure by editing a file or moving to another shader.
bool isRecoverable(const LoadResult& load) {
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
      loader_(window, options_.compiling, options_.live.choices) {
  loader_.select(std::move(options_.first));
}

bool Player::run() {
  while (!isClosing_) {
    loader_.setInspecting(overlay_.isInspecting());
    if (const std::optional<ShaderLoader::Result> result = loader_.poll()) receive(*result);
    if (!isInFrame() || urgentPresents_ == 0) advance();
    updateActivity();
    showWarnings();
    present();
    waitForEvents();
  }
  stopRecording();
  window_.hide();  // The loader's destructor may still have to wait for the compiler.
  return session_.has_value();
}

void Player::waitForEvents() {
  std::chrono::milliseconds timeout = overlay_.timeout();
  if (session_) timeout = std::min(timeout, session_->timeout().value_or(timeout));
  // A recording gets frames even while the image is still, so that its video has the right length.
  if (recorder_ && !session_->clock().isPaused()) timeout = std::min(timeout, kRecordingPeriod);
  if (loader_.isBusy() && activity_.empty()) timeout = std::min(timeout, kLoadingIndicatorDelay);
  SDL_Event event;
  if (timeout.count() > 0 && SDL_WaitEventTimeout(&event, static_cast<int>(timeout.count())) != 0)
    handle(event);
  while (SDL_PollEvent(&event) != 0) handle(event);
}

void Player::handle(const SDL_Event& event) {
  if ((event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_MOUSEBUTTONDOWN ||
      event.type == SDL_MOUSEBUTTONUP)
    urgentPresents_ = kPresentsPerResponse;
  if (overlay_.handle(event)) return;
  const auto pixelAt = [&](const auto& mouse) {
    return toPixel({1.0 * mouse.x, 1.0 * mouse.y}, window_.logicalSize(), renderSize());
  };
  if (session_ && event.type == SDL_MOUSEMOTION) session_->mouse().move(pixelAt(event.motion));
  if (session_ && event.type == SDL_MOUSEBUTTONDOWN) session_->mouse().press(pixelAt(event.button));
  if (session_ && event.type == SDL_MOUSEBUTTONUP) session_->mouse().release();
  switch (event.type) {
    case SDL_QUIT: isClosing_ = true; break;
    case SDL_WINDOWEVENT: isClosing_ |= event.window.event == SDL_WINDOWEVENT_CLOSE; break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handleKey(event.key); break;
    case SDL_DROPFILE: showErrorsOf([&] { drop(SdlString(event.drop.file, SDL_free).get()); }); break;
    // SDL sends dropped text line by line.
    case SDL_DROPTEXT: droppedText_.append(SdlString(event.drop.file, SDL_free).get()).append("\n"); break;
    case SDL_DROPCOMPLETE:
      if (!droppedText_.empty()) paste(std::exchange(droppedText_, {}));
      break;
    default: break;
  }
}

void Player::handleKey(const SDL_KeyboardEvent& event) {
  const bool isDown = event.type == SDL_KEYDOWN;
  // The shader sees every key, including those of a shortcut.
  if (const std::optional<int> code = browserKeyCode(event.keysym); code && session_ && event.repeat == 0)
    session_->setKey(*code, isDown);
  if (!isDown) return;
  if (const std::optional<PlayerCommand> command =
          commandFor(event.keysym, event.repeat != 0, session_ && session_->readsKeys()))
    perform(*command);
}

void Player::perform(PlayerCommand command) {
  overlay_.invalidate();
  if (command == PlayerCommand::Dismiss && !permissionPrompt().empty()) {
    hasDeclinedDevices_ = true;
    return;
  }
  if (overlay_.perform(command)) return;
  showErrorsOf([&] {
    switch (command) {
      case PlayerCommand::Previous: return loader_.stepBy(-1);
      case PlayerCommand::Next: return loader_.stepBy(1);
      case PlayerCommand::Paste: return paste(readClipboard());
      case PlayerCommand::Save: return savePasted();
      case PlayerCommand::Reload: return loader_.reload();
      case PlayerCommand::Fullscreen: return window_.setFullscreen(!window_.isFullscreen());
      case PlayerCommand::Dismiss: return window_.setFullscreen(false);
      case PlayerCommand::Quit: isClosing_ = true; return;
      default:
        if (session_) performOnSession(command, *session_);
    }
  });
}

void Player::performOnSession(PlayerCommand command, PlaybackSession& session) {
  const PlaybackClock& clock = session.clock();
  switch (command) {
    case PlayerCommand::Pause: session.setPaused(!clock.isPaused()); break;
    case PlayerCommand::Step: session.step(); break;
    case PlayerCommand::Rewind: session.rewind(); break;
    case PlayerCommand::SkipBack:
      session.seek(std::max(clock.seconds() - kSkipSeconds, std::min(clock.seconds(), 0.0)));
      break;
    case PlayerCommand::SkipAhead: session.seek(clock.seconds() + kSkipSeconds); break;
    case PlayerCommand::Slower: session.setSpeed(clock.speed() / 2); break;
    case PlayerCommand::Faster: session.setSpeed(clock.speed() * 2); break;
    case PlayerCommand::Mute: live_.setVolume(live_.volume(), !live_.isMuted()); break;
    case PlayerCommand::AllowDevices:
      // After the user has declined, the key only brings the prompt back.
      if (std::exchange(hasDeclinedDevices_, false)) return;
      for (const ChannelKind device : live_.pendingPermissions()) live_.allow(device);
      return;
    case PlayerCommand::Screenshot: {
      const std::filesystem::path path = freePathFor(".png");
      writeFile(path, encodePng(screenshotOf(session.renderer())));
      return announceSaved("Saved " + path.string());
    }
    case PlayerCommand::Record:
      if (recorder_) return stopRecording();
      recorder_.emplace(freePathFor(".jsonl"));
      session.restart();
      break;
    default: return;
  }
  overlay_.reveal();
}

void Player::receive(const ShaderLoader::Result& result) {
  const LoadResult& load = result.load;
  const bool isFirst = !std::exchange(hasLoadedBefore_, true);
  if (!load.shader) {
    if (isFirst && !isRecoverable(load)) std::rethrow_exception(load.failure);
    return showErrors(diagnosticsOf(load.failure));
  }
  overlay_.invalidate();
  if (result.change == ShaderLoader::Change::Rebuilt) return session_->rebuild(load.shader);

  stopRecording();  // A recording cannot be replayed across a change of code.
  if (result.change == ShaderLoader::Change::Edited) {
    session_->replace(load.shader);
  } else {
    if (isFirst) load.shader->checkSettable(options_.uniforms);
    const ScriptedInput start{.startSeconds = std::exchange(options_.startSeconds, 0),
                              .prerollSeconds = options_.prerollSeconds,
                              .uniforms = std::exchange(options_.uniforms, {})};
    session_.emplace(load.shader, live_, renderSize(), start.startSeconds, start.uniforms, Slicing::Fine);
    session_->preroll(start);
    session_->setPaused(std::exchange(options_.startsPaused, false));
    warnings_.clear();
    hasDeclinedDevices_ = false;
    overlay_.reveal();
  }
  window_.setTitle(titleOf(load.shader->shader.info));

  Diagnostics warnings = load.shader->shader.notes;
  warnings.insert(warnings.end(), load.shader->warnings.begin(), load.shader->warnings.end());
  append(warnings, findUnfedInputs(*load.shader, session_->uniforms()));
  if (!loader_.isWatching()) {
    warnings.push_back({Severity::Warning, "not-watching",
                        fmt::format("The system cannot watch any more files, so edits are not noticed. "
                                    "Reload with {}, or raise the fs.inotify limits with sysctl.",
                                    keysOf(PlayerCommand::Reload, true))});
  }
  if (warnings != std::exchange(warnings_, warnings)) std::ranges::for_each(warnings, host_.report);
  overlay_.setErrors({});
}

void Player::showLoopOverrun() {
  const std::optional<LoopOverrun> overrun = session_->renderer().takeLoopOverrun();
  if (!overrun) return;
  if (overrun->diagnostic.severity == Severity::Error) return showErrors({overrun->diagnostic});
  if (std::ranges::count(warnings_, overrun->diagnostic.id, &Diagnostic::id) == 0)
    host_.report(warnings_.emplace_back(overrun->diagnostic));
}

void Player::showWarnings() {
  std::ranges::for_each(live_.takeNewProblems(), host_.report);
  Diagnostics shown = warnings_;
  shown.insert(shown.end(), live_.problems().begin(), live_.problems().end());
  overlay_.setWarnings(abridged(shown));
}

std::string Player::permissionPrompt() const {
  const std::set<ChannelKind> devices = live_.pendingPermissions();
  if (devices.empty() || hasDeclinedDevices_) return "";
  return fmt::format("This shader wants to use your {}.", devices.size() > 1 ? "microphone and camera"
                                                          : devices.contains(ChannelKind::Webcam)
                                                              ? "camera"
                                                              : "microphone");
}

void Player::updateActivity() {
  const PlaybackClock::TimePoint now = std::chrono::steady_clock::now();
  loadingSince_ = loader_.isBusy() ? std::optional(loadingSince_.value_or(now)) : std::nullopt;
  std::string activity;
  if (loadingSince_ && now - *loadingSince_ >= kLoadingIndicatorDelay) {
    activity = "Loading...";
  } else if (isInFrame() && now - *session_->drawingSince() >= kProgressInterval) {
    if (!activity_.empty() && now < lastActivityUpdate_ + kProgressInterval) return;
    const char* work =
        session_->isPrerolling() ? "Running the buffers up to the start time" : "Drawing a slow frame";
    activity = fmt::format("{}: {:.1f}%", work, 100 * session_->progress());
    lastActivityUpdate_ = now;
  }
  if (activity != std::exchange(activity_, activity)) overlay_.invalidate();
}

void Player::advance() {
  if (!session_) return;
  const PlaybackClock::TimePoint now = std::chrono::steady_clock::now();
  session_->resize(renderSize());
  if (!session_->advance(now, now + kDrawingTime)) return;
  showLoopOverrun();
  if (!recorder_) return;
  try {
    recorder_->add(session_->lastFrame());
    if (recorder_->isFull()) stopRecording();
  } catch (const SystemError& error) {
    recorder_.reset();
    showErrors(error.diagnostics());
  }
}

void Player::present() {
  const bool isUrgent = urgentPresents_ > 0;
  if (isUrgent) --urgentPresents_;
  if (isInFrame() && !isUrgent && std::chrono::steady_clock::now() < lastPresent_ + kMidFramePresentInterval)
    return;
  const bool hasChanged = session_ && session_->takeChange();
  const bool showsClock =
      session_ && !isInFrame() && overlay_.showsControls() && !session_->clock().isPaused();
  if (!hasChanged && !showsClock && overlay_.timeout().count() > 0) return;
  if (session_) {
    session_->renderer().canvas().present(session_->renderer().image(), window_.pixelSize());
  } else {
    Window::clear();
  }
  lastPresent_ = std::chrono::steady_clock::now();
  const UiActions actions = overlay_.draw(status());
  window_.swap();
  options_.renderScale = actions.renderScale.value_or(options_.renderScale);
  if (actions.volume) live_.setVolume(*actions.volume, false);
  for (const PlayerCommand command : actions.commands) perform(command);
}

PlayerStatus Player::status() {
  using enum PlayerCommand;
  PlayerStatus status{.session = session_ ? &*session_ : nullptr,
                      .number = loader_.selection().number.value_or(1),
                      .count = loader_.selection().count(),
                      .activity = activity_,
                      .renderScale = options_.renderScale,
                      .volume = live_.volume(),
                      .permissionPrompt = permissionPrompt()};
  if (!live_.hasSound()) status.unavailable.insert(Mute);
  if (live_.isMuted()) status.active.insert(Mute);
  if (status.count < 2) status.unavailable.insert({Previous, Next});
  if (pasted_.empty()) status.unavailable.insert(Save);
  if (!session_) status.unavailable.insert({Inspect, Screenshot, Record});
  if (recorder_) status.active.insert(Record);
  if (window_.isFullscreen()) status.active.insert(Fullscreen);
  return status;
}

Size Player::renderSize() const {
  const auto [width, height] = window_.pixelSize();
  const double scale =
      std::min(options_.renderScale, 1.0 * window_.device().maxTextureSize / std::max(width, height));
  return RecordedFrame{.size = {width, height}}.scaled(scale, scale).size;
}

void Player::paste(std::string text) {
  loader_.select({.open = std::bind_front(host_.openPasted, text), .pasted = text});
  pasted_ = std::move(text);
}

void Player::drop(const std::filesystem::path& path) {
  if (detectMediaFormatOfFile(path) == MediaFormat::Unknown)
    return loader_.select({.open = std::bind_front(host_.openDropped, path.string()), .path = path});
  const std::optional<ChannelSlot> chosen = overlay_.inspectedChannel();
  const ChannelSlot slot = chosen     ? *chosen
                           : session_ ? slotForDrop(session_->shader(), loader_.selection().dropped)
                                      : ChannelSlot();
  loader_.bind(slot, path);
  overlay_.announce(fmt::format("Bound {} to iChannel{} of {}.", path.filename().string(), slot.channel,
                                nameOfTarget(slot.target)));
}

void Player::savePasted() {
  if (pasted_.empty()) return overlay_.announce("There is no pasted shader to save.");
  const std::string contents = host_.contentsOfPasted(pasted_);
  const bool isJson = trim(contents).starts_with('{') || trim(contents).starts_with('[');
  const bool isShowing = loader_.selection().pasted == pasted_;
  const std::filesystem::path path = freePath(
      options_.saveFolder, isJson && isShowing && session_ ? session_->shader().shader.info.title : "pasted",
      isJson ? ".json" : ".glsl");
  writeFile(path, contents);
  pasted_.clear();
  announceSaved(fmt::format("Saved {}. It reloads whenever you edit it.", path.string()));
  Selection saved{.open = std::bind_front(host_.openDropped, path.string()), .path = path};
  isShowing ? loader_.reselect(std::move(saved)) : loader_.select(std::move(saved));
}

void Player::stopRecording() {
  if (!recorder_) return;
  announceSaved(fmt::format("Recorded {} frames. Render them with --replay {}", recorder_->frameCount(),
                            shellQuoted(recorder_->path().string())));
  recorder_.reset();
}

std::filesystem::path Player::freePathFor(const std::string& extension) const {
  return freePath(options_.saveFolder, session_->shader().shader.info.title, extension);
}

void Player::showErrorsOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    showErrors(error.diagnostics());
  }
}

void Player::showErrors(const Diagnostics& errors) {
  if (overlay_.setErrors(errors)) std::ranges::for_each(errors, host_.report);
}

void Player::announceSaved(const std::string& text) {
  host_.report({Severity::Note, "saved", text});
  overlay_.announce(text);
}

}  // namespace mainimage
