#include "player/kiosk/renderer/kiosk_renderer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/os/files.h"
#include "player/kiosk/renderer/command_queue.h"
#include "player/kiosk/renderer/compositor.h"
#include "player/kiosk/renderer/input_handler.h"
#include "player/kiosk/renderer/placement.h"
#include "runtime/export/image_encoders.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kBetweenPulses = std::chrono::milliseconds(500);
constexpr Duration kLoadersGrace = std::chrono::milliseconds(300);  // The supervisor kills after 500.
constexpr Duration kBetweenDecayChecks = std::chrono::seconds(1);
constexpr double kCaptionFadeSeconds = 0.5;
constexpr double kSmallestShareOfFrame = 0.3;  // For the shader, however long presenting takes.
constexpr double kStandbyPeriodSeconds = 600;  // Of standby.glsl.

/// From 0 to 1, gently at both ends, as `done` goes from 0 to `whole`.
double eased(double done, double whole) {
  const double t = done >= whole ? 1 : std::max(done / whole, 0.0);
  return t * t * (3 - 2 * t);
}

bool isOnBareConsole() {
  return SDL_strcasecmp(SDL_GetCurrentVideoDriver(), "kmsdrm") == 0;
}

WindowOptions windowOptionsFor(const KioskRendererOptions& options) {
  const Placement place = placeOn(listDisplays(), options.display);
  return {.size = options.windowSize.value_or(Size{place.bounds.w, place.bounds.h}),
          .isFullscreen = !options.windowSize && !place.spansDisplays,
          .display = place.display,
          .reportsResets = true,
          .flavour = options.flavour};
}

class KioskRenderer {
 public:
  KioskRenderer(const KioskRendererOptions& options, int socket)
      : options_(options),
        socket_(socket),
        window_(windowOptionsFor(options)),
        compositor_(window_),
        input_(window_, socket, options.allowsChords),
        preloader_(window_, options.loading(window_.device()), socket) {
    window_.setTitle("kiosk - mainimage");
    SDL_ShowCursor(SDL_DISABLE);
    SDL_DisableScreenSaver();
    keepPlace();
    measureConditions();
  }

  void run() {
    const gl::Device& device = window_.device();
    sendMessage(socket_, report::Started{device.isSoftware ? "" : device.identity, isOnBareConsole()});
    while (const std::optional<std::vector<RendererCommand>> commands = inbox_.take()) {
      now_ = clock_.read();
      for (const RendererCommand& command : *commands)
        std::visit([this](const auto& body) { obey(body); }, command);
      measureConditions();
      input_.advance(now_);
      if (std::chrono::steady_clock::now() >= nextFrame_) drawFrame();
      if (now_ >= lastPulse_ + kBetweenPulses) beat();
      waitForEvents();
    }
    if (!isOnBareConsole()) return;
    // Quitting gives the console its keyboard back, but also takes the driver from under a loader.
    preloader_.waitForLoader(kLoadersGrace);
    SDL_VideoQuit();
  }

 private:
  void obey(const command::Preload& command) {
    preloader_.prepare(command);
    if (current_) current_->setFrozen(command.isAlone);
  }

  void obey(const command::StartFade& command) {
    leaving_ = std::move(current_);
    current_ = command.isStandby ? preloader_.standby(settings_) : preloader_.take(settings_);
    begin_ = command;
    begunAt_.reset();
    isFading_ = true;
  }

  void obey(const command::PlaybackState& playback) {
    settings_.playback = playback;
    if (playback.isOpen) return;
    current_.reset();
    leaving_.reset();
    isFading_ = false;
    isExposed_ = true;
  }

  void obey(const command::SetUniform& command) {
    answer(command.requestId, [&] {
      if (!current_) throw InputError("dark", "no shader is showing");
      current_->setUniform(command.name, command.value);
    });
  }

  void obey(const command::Screenshot& command) {
    compositor_.draw(layers());
    answer(command.requestId, [&] { writeFile(command.file, encodePng(compositor_.capture())); });
  }

  void answer(int requestId, const std::function<void()>& action) const {
    report::Reply answer{requestId};
    try {
      action();
    } catch (const Error& error) {
      answer.error = error.diagnostics().front().message;
    }
    sendMessage(socket_, answer);
  }

  void measureConditions() {
    const Size pixels = window_.pixelSize();
    const double fitting = 1.0 * window_.device().maxTextureSize / std::max(pixels.width, pixels.height);
    settings_.screen = scaledSize(pixels, std::min(fitting, 1.0));
    const double period = 1 / std::min<double>(settings_.playback.frameRate, window_.refreshRate());
    settings_.goal = {std::max(period - presentingSeconds_, kSmallestShareOfFrame * period),
                      settings_.playback.minScale};
  }

  [[nodiscard]] double secondsSinceBegin() const { return begunAt_ ? toSeconds(now_ - *begunAt_) : 0; }

  [[nodiscard]] Compositor::Layers layers() const {
    // The caption comes as the fade passes its middle.
    const double shown = secondsSinceBegin() - begin_.fadeSeconds / 2;
    return {leaving_.get(), current_.get(), eased(secondsSinceBegin(), begin_.fadeSeconds),
            std::min(eased(shown, kCaptionFadeSeconds),
                     eased(begin_.captionSeconds - shown, kCaptionFadeSeconds))};
  }

  void drawFrame() {
    const TimePoint start = std::chrono::steady_clock::now();
    wasWoken_ = false;
    const Compositor::Layers layers = this->layers();
    bool isNew = std::exchange(isExposed_, false) || isFading_;
    isNew |= layers.captionOpacity != std::exchange(captionOpacity_, layers.captionOpacity);
    glFinish();  // What the last swap has left to do is not the shader's time.
    if (leaving_) isNew |= advance(leaving_, 1 - layers.aboveOpacity);
    if (current_) isNew |= advance(current_, layers.aboveOpacity);
    if (!begunAt_) begunAt_ = clock_.read();  // A slow first frame must not use up the fade.
    if (isNew) present(layers);
    if (isFading_ && layers.aboveOpacity >= 1) finishFade();
    if (!preloader_.advance(settings_) && current_) current_->setFrozen(false);
    if (window_.hasLostContext()) throw SystemError("lost-context", "the GPU was reset");
    gl::checkErrors("presenting");
    // A frame that is late may be made up for, but no more than that.
    const Duration period = fromSeconds(1 / settings_.playback.frameRate);
    nextFrame_ = std::max(nextFrame_ + period, start + period / 2);
  }

  /// Returns whether its picture has changed.
  bool advance(const Resident<ActiveShader>& act, double presence) {
    const ShaderContext::ScopedMakeCurrent visit(studioOf(act));
    act->setPresence(presence);
    act->advance(settings_, now_);
    gl::checkErrors("drawing");
    return act->show().takeChange();
  }

  void present(const Compositor::Layers& layers) {
    const TimePoint start = std::chrono::steady_clock::now();
    compositor_.draw(layers);
    glFinish();
    if (!isFading_)
      presentingSeconds_ =
          std::lerp(presentingSeconds_, toSeconds(std::chrono::steady_clock::now() - start), 0.1);
    window_.swap();
    ++heartbeat_.frames;
  }

  void finishFade() {
    isFading_ = false;
    sendMessage(socket_, report::Unloading{});
    leaving_.reset();
    if (!begin_.isStandby) {
      const ShaderContext::ScopedMakeCurrent visit(studioOf(current_));
      heartbeat_.glObjects = studioOf(current_).census().count();
    }
    beat();
    sendMessage(socket_, report::FadeFinished{});
  }

  void beat() {
    if (now_ >= lastPulse_ + kBetweenPulses) {
      const double seconds = toSeconds(now_ - std::exchange(lastPulse_, now_));
      heartbeat_.frameRate =
          static_cast<double>(heartbeat_.frames - std::exchange(framesAtLastPulse_, heartbeat_.frames)) /
          seconds;
    }
    if (current_) examine(*current_);
    sendMessage(socket_, heartbeat_);
    keepPlace();
  }

  void examine(ActiveShader& act) {
    PlaybackSession& show = act.show();
    heartbeat_.scale = act.scale();
    heartbeat_.cost = act.cost();
    heartbeat_.seconds = show.playback().seconds();
    heartbeat_.width = show.size().width;
    heartbeat_.height = show.size().height;
    for (const Diagnostic& problem : act.takeNewProblems())
      remark(act.credit().title + ": " + problem.message);
    if (begin_.isStandby && heartbeat_.seconds > kStandbyPeriodSeconds)
      show.seek(heartbeat_.seconds - kStandbyPeriodSeconds);
    const bool canDecay = show.shader().plan.hasFeedback() && !show.playback().isPaused();
    if (!canDecay || isFading_ || now_ < nextDecayCheck_) return;
    nextDecayCheck_ = now_ + kBetweenDecayChecks;
    const ShaderContext::ScopedMakeCurrent visit(studioOf(current_));
    if (act.isBlankedByNan(studioOf(current_).probe())) sendMessage(socket_, report::BlankedByNan{});
  }

  /// Follows the displays as they come, go and change their size.
  void keepPlace() {
    if (options_.windowSize) return;
    const std::vector<Display> displays = listDisplays();
    const Placement place = placeOn(displays, options_.display);
    const std::optional<Placement> before = std::exchange(place_, place);
    if (displays.empty() || place == before) return;
    if (before || place.spansDisplays) window_.cover(place.bounds, !place.spansDisplays);
    if (place.isAsChosen) return;
    std::vector<std::string> names(displays.size());
    std::ranges::transform(displays, names.begin(), &Display::name);
    remark(fmt::format("there is no display \"{}\", so the first of these stands in: {}", options_.display,
                       fmt::join(names, ", ")));
  }

  [[nodiscard]] Duration timeout() const {
    Duration timeout = current_ ? current_->timeout() : Duration::max();
    // Waking for the caption's ends is not worth a timer: frames with nothing new are not drawn.
    const bool showsCaption =
        current_ &&
        (captionOpacity_ > 0 || secondsSinceBegin() < begin_.fadeSeconds / 2 + begin_.captionSeconds);
    if (isFading_ || isExposed_ || showsCaption || preloader_.isRehearsing() || wasWoken_) timeout = {};
    timeout = std::max(timeout, nextFrame_ - std::chrono::steady_clock::now());
    return std::min(timeout, lastPulse_ + kBetweenPulses - now_);
  }

  void waitForEvents() {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(timeout()).count();
    SDL_Event event;
    if (milliseconds > 0 && SDL_WaitEventTimeout(&event, static_cast<int>(milliseconds)) != 0) handle(event);
    while (SDL_PollEvent(&event) != 0) handle(event);
  }

  void handle(const SDL_Event& event) {
    wasWoken_ = true;
    isExposed_ |= event.type == SDL_WINDOWEVENT;
    if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_MINIMIZED &&
        !options_.windowSize)
      SDL_RestoreWindow(SDL_GetWindowFromID(event.window.windowID));
    input_.handle(event, current_.get(), clock_.read());
  }

  const KioskRendererOptions& options_;
  int socket_;
  VideoSubsystem desktop_{"show the kiosk on"};
  Window window_;
  std::optional<Placement> place_;
  Compositor compositor_;
  InputHandler input_;
  Preloader preloader_;
  CommandQueue inbox_;

  UptimeClock clock_;
  TimePoint now_;
  TimePoint nextFrame_;  // By the steady clock, which does not lose the time of a slow frame.
  RenderSettings settings_;
  double presentingSeconds_ = 0;
  Resident<ActiveShader> current_;
  Resident<ActiveShader> leaving_;
  command::StartFade begin_;
  std::optional<TimePoint> begunAt_;
  bool isFading_ = false;
  bool isExposed_ = true;
  bool wasWoken_ = false;  // Since the last frame.
  double captionOpacity_ = 0;

  report::Heartbeat heartbeat_;
  TimePoint lastPulse_;
  std::int64_t framesAtLastPulse_ = 0;
  TimePoint nextDecayCheck_;
};

}  // namespace

void runKioskRenderer(const KioskRendererOptions& options, int socket) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
  // Never destroyed, for that would wait for a compiler or a lost GPU. The process ends next.
  (new KioskRenderer(options, socket))->run();
}

}  // namespace mainimage::kiosk
