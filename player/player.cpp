#include "player/player.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/model/licence.h"
#include "player/devices/desktop.h"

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

}  // namespace

Player::Player(Window& window, PlayerOptions options, PlayerHost host)
    : window_(window),
      options_(std::move(options)),
      host_(std::move(host)),
      state_(options_.remembered),
      overlay_(window, state_.layout, options_.showsControls),
      live_(options_.live),
      gallery_(host_.gallery, {.play = std::bind_front(&Player::playFromGallery, this),
                               .open = std::bind_front(&Player::drop, this),
                               .savePlaylist = std::bind_front(&Player::savePlaylist, this)}),
      loader_(window, options_.compiling, options_.live.choices),
      editor_(window, loader_, state_.layout, editorHost()) {
  renderScale_ = options_.renderScale.value_or(state_.scalesAutomatically ? kAutomaticScale : 1);
  offerCollection(options_.first);
  hasLoadedBefore_ = gallery_.isOpen();  // No failure ends a player that started with the gallery.
  if (gallery_.isOpen()) window_.setTitle("Gallery - mainimage");
  selectFirstShader();
}

bool Player::run() {
  while (!isClosing_) {
    window_.setImageInset(
        state_.layout.showsEditor && !state_.layout.isEditorOverImage ? state_.layout.editorShare : 0);
    selectFirstShader();
    loader_.setInspecting(overlay_.isInspecting());
    if (const std::optional<ShaderLoader::Result> result = loader_.poll()) receive(*result);
    if (gallery_.poll()) overlay_.redraw();
    showErrorsOf([this] {
      if (editor_.update(session_ ? &*session_ : nullptr)) overlay_.redraw();
    });
    if (!isInFrame() || urgentPresents_ == 0) advance();
    advancePreviews();
    showErrorsOf([this] { updateOutputs(); });
    updateActivity();
    showWarnings();
    present();
    waitForEvents();
  }
  editor_.workspace().close();
  stopRecording();
  rememberWindow();
  window_.hide();  // The destructors may still have to wait for the compiler and the encoder.
  if (export_) export_->cancel();
  if (videoRecorder_) videoRecorder_->stop(session_->renderer().image());
  // A second signal ends the program at once, if the user does not want to wait for the files.
  for (; export_ || videoRecorder_; SDL_Delay(kRecordingPeriod.count()))
    showErrorsOf([this] { updateOutputs(); });
  return session_.has_value() || gallery_.isOpen();
}

void Player::rememberWindow() {
  if (!window_.isFullscreen()) state_.isMaximized = window_.isMaximized();
  if (state_ != options_.remembered) storeWindowState(state_);
}

void Player::waitForEvents() {
  std::chrono::milliseconds timeout = overlay_.timeout();
  if (session_ && !gallery_.isOpen()) timeout = std::min(timeout, session_->timeout().value_or(timeout));
  // A recording gets frames even while the image is still, so that its video has the right length.
  if (videoRecorder_ || (recorder_ && !session_->clock().isPaused()))
    timeout = std::min(timeout, kRecordingPeriod);
  if (loader_.isBusy() && activity_.empty()) timeout = std::min(timeout, kLoadingIndicatorDelay);
  timeout = std::min(timeout, editor_.timeout().value_or(timeout));
  SDL_Event event;
  if (timeout.count() > 0 && SDL_WaitEventTimeout(&event, static_cast<int>(timeout.count())) != 0)
    handle(event);
  while (SDL_PollEvent(&event) != 0) handle(event);
}

void Player::handle(const SDL_Event& event) {
  if ((event.type == SDL_KEYDOWN && event.key.repeat == 0) || event.type == SDL_MOUSEBUTTONDOWN ||
      event.type == SDL_MOUSEBUTTONUP)
    urgentPresents_ = kPresentsPerResponse;
  if (event.type == SDL_KEYDOWN) wasKeyWithAlt_ = (event.key.keysym.mod & KMOD_LALT) != 0;
  if (event.type == SDL_TEXTINPUT && std::exchange(wasKeyWithAlt_, false)) return;
  if ((gallery_.isOpen() || showsExportDialog_) && (event.type == SDL_KEYDOWN || event.type == SDL_TEXTINPUT))
    return handleKeyInDialog(event);
  bool isForEditor = true;
  showErrorsOf([&] { isForEditor = editor_.handle(event); });
  if (isForEditor) {
    urgentPresents_ = 1;
    return overlay_.redraw();
  }
  if (overlay_.handle(event)) return;
  if (event.type == SDL_MOUSEBUTTONDOWN && std::exchange(options_.showsWelcome, false)) overlay_.invalidate();
  const auto pixelAt = [&](const auto& mouse) {
    const Size units = window_.logicalSize();
    const int inset = static_cast<int>(std::lround(window_.imageInset() * units.width));
    return toPixel({1.0 * (mouse.x - inset), 1.0 * mouse.y}, {std::max(units.width - inset, 1), units.height},
                   renderSize());
  };
  if (session_ && event.type == SDL_MOUSEMOTION) session_->mouse().move(pixelAt(event.motion));
  if (session_ && event.type == SDL_MOUSEBUTTONDOWN) session_->mouse().press(pixelAt(event.button));
  if (session_ && event.type == SDL_MOUSEBUTTONUP) session_->mouse().release();
  switch (event.type) {
    case SDL_QUIT: quit(true); break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_CLOSE) quit();
      // SDL sends this event only when the user resizes, so a size from --size is not remembered.
      if (event.window.event == SDL_WINDOWEVENT_RESIZED && !window_.isFullscreen() && !window_.isMaximized())
        state_.size = window_.logicalSize();
      break;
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

void Player::handleKeyInDialog(const SDL_Event& event) {
  using enum PlayerCommand;
  overlay_.invalidate();
  if (event.type == SDL_KEYDOWN) {
    const SDL_Keysym& key = event.key.keysym;
    const PlayerCommand closing = gallery_.isOpen() ? Gallery : Export;
    if (key.sym == SDLK_ESCAPE) return perform(closing);
    if (gallery_.isOpen() && gallery_.handleKey(key)) return;
    if (key.sym == SDLK_F11) return perform(Fullscreen);
    const std::optional<PlayerCommand> command = commandFor(key, event.key.repeat != 0, true);
    if (command && std::set{closing, Gallery, Edit, New, Fullscreen, Quit}.contains(*command))
      return perform(*command);
    if (showsExportDialog_ && (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER)) {
      startsExportAfterFrame_ = true;
      return;
    }
  }
  overlay_.type(event);
}

void Player::perform(PlayerCommand command) {
  overlay_.invalidate();
  if (command != PlayerCommand::Fullscreen && std::exchange(options_.showsWelcome, false) &&
      command == PlayerCommand::Dismiss)
    return;
  if (command == PlayerCommand::Edit || command == PlayerCommand::New) {
    showGallery(false);
    showExportDialog(false);
  }
  if (command == PlayerCommand::Dismiss && !permissionPrompt().empty()) {
    hasDeclinedDevices_ = true;
    return;
  }
  if (overlay_.perform(command)) return;
  showErrorsOf([&] {
    switch (command) {
      case PlayerCommand::Previous: return stepBy(-1);
      case PlayerCommand::Next: return stepBy(1);
      case PlayerCommand::Gallery: return showGallery(!gallery_.isOpen());
      case PlayerCommand::Paste: return paste(readClipboard());
      case PlayerCommand::Edit:
      case PlayerCommand::New:
      case PlayerCommand::Save: return performOnEditor(command);
      case PlayerCommand::Reload: return leaveShader([this] { loader_.reload(); });
      case PlayerCommand::Fullscreen: return window_.setFullscreen(!window_.isFullscreen());
      case PlayerCommand::Dismiss: return window_.setFullscreen(false);
      case PlayerCommand::Quit: return quit();
      default:
        if (session_) performOnSession(command, *session_);
    }
  });
}

void Player::quit(bool isForced) {
  if (export_ && !isForced && !std::exchange(hasWarnedOfExport_, true))
    return overlay_.announce("An export is still running.", {{"Cancel it and quit", [this] { quit(); }}});
  leaveShader([this] { isClosing_ = true; });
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
    case PlayerCommand::Screenshot: return saveScreenshot();
    case PlayerCommand::Export: return showExportDialog(!showsExportDialog_);
    case PlayerCommand::Record: return toggleVideoRecording();
    case PlayerCommand::RecordInput:
      if (recorder_) return stopRecording();
      recorder_.emplace(freePathFor(".jsonl"));
      session.restart();
      break;
    default: return;
  }
  overlay_.reveal();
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

void Player::advance() try {
  if (!session_ || gallery_.isOpen()) return;
  const PlaybackClock::TimePoint now = std::chrono::steady_clock::now();
  if (renderScale_ == kAutomaticScale && !autoScale_) autoScale_.emplace(window_.refreshRate());
  session_->resize(renderSize());
  bool hasFinished = false;
  try {
    hasFinished = session_->advance(now, now + kDrawingTime);
  } catch (const InputError& error) {  // A window or a uniform has made a buffer too large.
    session_->setPaused(true);
    showErrors(error.diagnostics());
  }
  if (autoScale_ && (hasFinished || isInFrame())) {
    glFinish();
    const Size before = renderSize();
    autoScale_->observe(*session_, std::chrono::steady_clock::now() - now, hasFinished);
    const Size after = renderSize();
    if (after != before)
      session_->mouse().scale(1.0 * after.width / before.width, 1.0 * after.height / before.height);
  }
  if (!hasFinished) return;
  showLoopOverrun();
  recordFrame();
} catch (const ShaderError& error) {  // The shader's script has failed.
  showCodeErrors(error.diagnostics());
}

void Player::advancePreviews() {
  if (!session_ || gallery_.isOpen() || (urgentPresents_ > 0 && editor_.isInFrame())) return;
  if (editor_.advance(*session_, std::chrono::steady_clock::now() + kDrawingTime)) overlay_.redraw();
}

void Player::present() {
  const bool isUrgent = urgentPresents_ > 0;
  if (isUrgent) --urgentPresents_;
  if (isInFrame() && !isUrgent && std::chrono::steady_clock::now() < lastPresent_ + kMidFramePresentInterval)
    return;
  const bool hasChanged = session_ && session_->takeChange();
  hasNewImageToRecord_ |= hasChanged;
  const bool showsClock =
      session_ && !isInFrame() && overlay_.showsControls() && !session_->clock().isPaused();
  if (!hasChanged && !showsClock && overlay_.timeout().count() > 0) return;
  if (gallery_.isOpen()) {
    Window::clear(0.07F, 0.07F, 0.09F);
  } else if (session_) {
    window_.presentImage(session_->renderer().canvas(), session_->renderer().image());
  } else {
    Window::clear();
  }
  lastPresent_ = std::chrono::steady_clock::now();
  const UiActions actions = overlay_.draw(status());
  window_.swap();
  if (actions.renderScale) setRenderScale(*actions.renderScale);
  if (actions.volume) live_.setVolume(*actions.volume, false);
  for (const PlayerCommand command : actions.commands) perform(command);
  for (const std::function<void()>& action : actions.callbacks) showErrorsOf(action);
}

PlayerStatus Player::status() {
  using enum PlayerCommand;
  if (session_ && state_.layout.showsDescription && licence_.empty())
    licence_ = describe(licenceOf(session_->shader().shader));
  PlayerStatus status{.session = session_ ? &*session_ : nullptr,
                      .number = loader_.selection().number.value_or(1),
                      .count = loader_.selection().count(),
                      .activity = gallery_.isOpen() ? "" : activity_,
                      .tasks = tasks(),
                      .licence = licence_,
                      .showsWelcome = options_.showsWelcome && !state_.layout.showsEditor,
                      .renderScale = renderScale_,
                      .volume = live_.volume(),
                      .permissionPrompt = permissionPrompt()};
  if (!galleryOrder_.empty()) {
    status.number = galleryIndex_ + 1;
    status.count = galleryOrder_.size();
  }
  if (gallery_.isOpen()) status.drawGallery = std::bind_front(&mainimage::Gallery::draw, &gallery_);
  if (showsExportDialog_) status.drawDialog = std::bind_front(&Player::drawExportPanel, this);
  if (!live_.hasSound()) status.unavailable.insert(Mute);
  if (live_.isMuted()) status.active.insert(Mute);
  if (status.count < 2) status.unavailable.insert({Previous, Next});
  if (state_.layout.showsEditor) {
    status.drawEditor = std::bind_front(&Editor::draw, &editor_);
    status.active.insert(Edit);
  }
  if (!session_) status.unavailable.insert({Inspect, Screenshot, Export, Record, RecordInput, Description});
  if (videoRecorder_) status.active.insert(Record);
  if (recorder_) status.active.insert(RecordInput);
  if (window_.isFullscreen()) status.active.insert(Fullscreen);
  return status;
}

void Player::setRenderScale(double scale) {
  renderScale_ = scale;
  state_.scalesAutomatically = scale == kAutomaticScale;
  autoScale_.reset();
}

Size Player::renderSize() const {
  const auto [width, height] = window_.imageSize();
  const double wanted = autoScale_ ? autoScale_->scale() : renderScale_ == kAutomaticScale ? 1 : renderScale_;
  const double scale = std::min(wanted, 1.0 * window_.device().maxTextureSize / std::max(width, height));
  return RecordedFrame{.size = {width, height}}.scaled(scale, scale).size;
}

void Player::showErrorsOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    showErrors(error.diagnostics());
  }
}

void Player::showErrors(const Diagnostics& errors) {
  // The gallery hides the diagnostics.
  if (gallery_.isOpen()) overlay_.announce(errors.front().message);
  Diagnostics shown = errors;
  std::vector<MessageButton> buttons = replaceAdviceIn(shown);
  if (overlay_.setErrors(shown, std::move(buttons))) std::ranges::for_each(errors, host_.report);
}

}  // namespace mainimage
