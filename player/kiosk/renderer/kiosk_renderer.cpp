#include "player/kiosk/renderer/kiosk_renderer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <thread>

#include "compat/os/event_loop.h"
#include "compat/os/files.h"
#include "player/kiosk/renderer/compositor.h"
#include "player/kiosk/renderer/input_handler.h"
#include "player/kiosk/renderer/placement.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kHeartbeatInterval = std::chrono::milliseconds(500);
constexpr Duration kNanCheckInterval = std::chrono::seconds(1);
constexpr Duration kLoaderExitTimeout = std::chrono::milliseconds(300);  // The supervisor kills us after 500.
constexpr double kCaptionFadeSeconds = 0.5;
constexpr double kMinDrawingShare = 0.3;       // Drawing gets at least this fraction of the frame period.
constexpr double kStandbyPeriodSeconds = 600;  // After this long, standby.glsl repeats itself.

/// Like GLSL's smoothstep(0, end, x), but also defined for an `end` of 0.
double smoothstep(double end, double x) {
  const double t = x >= end ? 1 : std::max(x / end, 0.0);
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
          .api = options.api};
}

ActiveShader* shaderIn(ShaderContext* context) {
  return context == nullptr ? nullptr : &*context->shader;
}

/// Collects the supervisor's commands on a thread of its own, and wakes SDL's event loop for them.
class CommandQueue {
 public:
  /// Returns nothing once the supervisor has closed the pipe.
  [[nodiscard]] std::optional<std::vector<RendererCommand>> take() {
    const std::lock_guard lock(mutex_);
    return isClosed_ ? std::nullopt : std::optional(std::exchange(commands_, {}));
  }

 private:
  void collect() {
    const std::lock_guard lock(mutex_);
    while (auto command = takeMessage<RendererCommand>(pipe_.received))
      commands_.push_back(std::move(*command));
    isClosed_ = pipe_.hasEnded;
    wakeEventLoop();
  }

  EventLoop loop_;
  Stream pipe_{loop_, FileDescriptor(kCommandPipe)};
  std::mutex mutex_;
  std::vector<RendererCommand> commands_;
  bool isClosed_ = false;
  std::jthread thread_ = loop_.runOnThread([this] { collect(); });
};

class KioskRenderer {
 public:
  explicit KioskRenderer(const KioskRendererOptions& options)
      : options_(options),

        window_(windowOptionsFor(options)),
        compositor_(window_),
        input_(window_, options.allowsShortcuts),
        preloader_(window_, options.loading(window_.device())) {
    window_.setTitle("kiosk - mainimage");
    SDL_ShowCursor(SDL_DISABLE);
    SDL_DisableScreenSaver();
    followDisplays();
    // Windows would leave a restarted renderer below the taskbar, and without the keyboard.
    if (!options.windowSize) window_.raise();
    updateSettings();
  }

  void run() {
    const gl::Device& device = window_.device();
    sendReport(report::Started{device.isSoftware ? "" : device.identity, isOnBareConsole()});
    while (const std::optional<std::vector<RendererCommand>> commands = commands_.take()) {
      now_ = clock_.read();
      for (const RendererCommand& command : *commands)
        std::visit([this](const auto& body) { execute(body); }, command);
      updateSettings();
      input_.advance(now_);
      if (std::chrono::steady_clock::now() >= nextFrame_) drawFrame();
      if (now_ >= lastHeartbeat_ + kHeartbeatInterval) runPeriodicTasks();
      waitForEvents();
    }
    if (!isOnBareConsole()) return;
    // SDL must quit to restore the console's keyboard. That unloads the GL driver, so the loader thread
    // should finish first.
    preloader_.waitFor(kLoaderExitTimeout);
    SDL_VideoQuit();
  }

 private:
  void execute(const command::Preload& command) { preloader_.start(command); }

  void execute(const command::StartFade& command) {
    outgoing_ = current_;
    current_ = command.isStandby ? &preloader_.activateStandby(settings_) : &preloader_.activate(settings_);
    fade_ = command;
    fadeStart_.reset();
    isFading_ = true;
  }

  void execute(const command::PlaybackState& playback) {
    settings_.playback = playback;
    if (playback.isOpen) return;
    unload(current_);
    unload(outgoing_);
    isFading_ = false;
    isExposed_ = true;
  }

  void execute(const command::SetUniform& command) {
    reply([&] {
      if (current_ == nullptr) throw InputError("dark", "No shader is showing.");
      current_->shader->setUniform(command.name, command.value);
    });
  }

  void execute(const command::Screenshot& command) {
    compositor_.draw(layers());
    reply([&] { writeFile(command.file, encodePng(compositor_.capture())); });
  }

  static void reply(const std::function<void()>& action) try {
    action();
    sendReport(report::Reply{});
  } catch (const Error& error) {
    sendReport(report::Reply{error.diagnostics().front().message});
  }

  void unload(ShaderContext*& context) {
    if (context == nullptr) return;
    const ScopedMakeCurrent scope(window_, *context);
    std::exchange(context, nullptr)->shader.reset();
  }

  void updateSettings() {
    const Size pixels = window_.pixelSize();
    const double maxScale = 1.0 * window_.device().maxTextureSize / std::max(pixels.width, pixels.height);
    settings_.screen = scaledSize(pixels, std::min(maxScale, 1.0));
    const double period = 1 / std::min<double>(settings_.playback.frameRate, window_.refreshRate());
    settings_.budget = {std::max(period - presentSeconds_, kMinDrawingShare * period),
                        settings_.playback.minScale};
  }

  [[nodiscard]] double secondsSinceFadeStart() const { return toSeconds(now_ - fadeStart_.value_or(now_)); }
  /// The caption appears in the middle of the fade.
  [[nodiscard]] double captionAge() const { return secondsSinceFadeStart() - fade_.fadeSeconds / 2; }

  [[nodiscard]] Compositor::Layers layers() const {
    return {shaderIn(outgoing_), shaderIn(current_), smoothstep(fade_.fadeSeconds, secondsSinceFadeStart()),
            smoothstep(kCaptionFadeSeconds, std::min(captionAge(), fade_.captionSeconds - captionAge()))};
  }

  void drawFrame() {
    const TimePoint start = std::chrono::steady_clock::now();
    hasNewEvents_ = false;
    const Compositor::Layers layers = this->layers();
    bool hasChanged = std::exchange(isExposed_, false) || isFading_;
    hasChanged |= layers.captionOpacity != std::exchange(captionOpacity_, layers.captionOpacity);
    glFinish();  // GPU work left from the last swap must not count as the shader's time.
    if (outgoing_ != nullptr) hasChanged |= drawShader(*outgoing_, 1 - layers.aboveOpacity);
    if (current_ != nullptr) hasChanged |= drawShader(*current_, layers.aboveOpacity);
    if (!fadeStart_) fadeStart_ = clock_.read();  // A slow first frame must not use up the fade.
    if (hasChanged) present(layers);
    if (isFading_ && layers.aboveOpacity >= 1) {
      isFading_ = false;
      unload(outgoing_);
      sendHeartbeat();
      sendReport(report::FadeFinished{});
    }
    preloader_.advance(settings_);
    checkContext(window_);
    gl::checkErrors("presenting");
    // After a late frame the next may come early, by half a period at most.
    const Duration period = fromSeconds(1 / settings_.playback.frameRate);
    nextFrame_ = std::max(nextFrame_ + period, start + period / 2);
  }

  /// Returns whether the shader's image has changed.
  bool drawShader(ShaderContext& context, double opacity) {
    const ScopedMakeCurrent scope(window_, context);
    context.shader->advance(settings_, now_, opacity);
    checkContext(window_);
    gl::checkErrors("drawing");
    return context.shader->session().takeChange();
  }

  void present(const Compositor::Layers& layers) {
    const TimePoint start = std::chrono::steady_clock::now();
    compositor_.draw(layers);
    glFinish();
    if (!isFading_)
      presentSeconds_ = std::lerp(presentSeconds_, toSeconds(std::chrono::steady_clock::now() - start), 0.1);
    window_.swap();
    ++heartbeat_.frames;
  }

  void runPeriodicTasks() {
    const std::int64_t frames = heartbeat_.frames - std::exchange(framesAtLastHeartbeat_, heartbeat_.frames);
    heartbeat_.frameRate =
        static_cast<double>(frames) / toSeconds(now_ - std::exchange(lastHeartbeat_, now_));
    sendHeartbeat();
    if (current_ != nullptr) checkShader(*current_->shader);
    followDisplays();
  }

  void sendHeartbeat() {
    if (ActiveShader* shader = shaderIn(current_)) {
      heartbeat_.scale = shader->scale();
      heartbeat_.cost = shader->cost();
      heartbeat_.seconds = shader->session().clock().seconds();
      heartbeat_.width = shader->session().size().width;
      heartbeat_.height = shader->session().size().height;
    }
    sendReport(heartbeat_);
  }

  void checkShader(ActiveShader& shader) {
    PlaybackSession& session = shader.session();
    for (const Diagnostic& problem : shader.takeNewProblems())
      logWarning(shader.credit().title + ": " + problem.message);
    if (fade_.isStandby && heartbeat_.seconds > kStandbyPeriodSeconds)
      session.seek(heartbeat_.seconds - kStandbyPeriodSeconds);
    const bool canSpreadNan = session.shader().plan.hasFeedback() && !settings_.playback.isPaused;
    if (!canSpreadNan || isFading_ || now_ < nextNanCheck_) return;
    nextNanCheck_ = now_ + kNanCheckInterval;
    const ScopedMakeCurrent scope(window_, *current_);
    if (!current_->probe) current_->probe.emplace(window_.device());
    if (shader.isBlankedByNan(*current_->probe)) sendReport(report::BlankedByNan{});
  }

  /// Moves the window when displays are plugged in, unplugged or resized.
  void followDisplays() {
    if (options_.windowSize) return;
    const std::vector<Display> displays = listDisplays();
    const Placement place = placeOn(displays, options_.display);
    const std::optional<Placement> before = std::exchange(place_, place);
    if (displays.empty() || place == before) return;
    if (before || place.spansDisplays) window_.cover(place.bounds, !place.spansDisplays);
    if (place.isAsChosen) return;
    std::vector<std::string> names(displays.size());
    std::ranges::transform(displays, names.begin(), &Display::name);
    logWarning(fmt::format("There is no display \"{}\". Using the first of these: {}.", options_.display,
                           fmt::join(names, ", ")));
  }

  [[nodiscard]] Duration timeout() const {
    Duration timeout = current_ == nullptr ? Duration::max() : current_->shader->timeout();
    // The loop does not sleep while a caption shows. That is cheap, as unchanged frames are not presented.
    const bool showsCaption =
        current_ != nullptr && (captionOpacity_ > 0 || captionAge() < fade_.captionSeconds);
    if (isFading_ || isExposed_ || showsCaption || preloader_.isMeasuring() || hasNewEvents_) timeout = {};
    timeout = std::max(timeout, nextFrame_ - std::chrono::steady_clock::now());
    return std::min(timeout, lastHeartbeat_ + kHeartbeatInterval - now_);
  }

  void waitForEvents() {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(timeout()).count();
    SDL_Event event;
    if (milliseconds > 0 && SDL_WaitEventTimeout(&event, static_cast<int>(milliseconds)) != 0) handle(event);
    while (SDL_PollEvent(&event) != 0) handle(event);
  }

  void handle(const SDL_Event& event) {
    // SDL sends this when a Wayland compositor has gone, and would then never return from the next swap.
    if (event.type == SDL_QUIT) throw SystemError("no-display", "The connection to the display was lost.");
    hasNewEvents_ = true;
    isExposed_ |= event.type == SDL_WINDOWEVENT;
    if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) SDL_free(event.drop.file);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_MINIMIZED &&
        !options_.windowSize)
      SDL_RestoreWindow(SDL_GetWindowFromID(event.window.windowID));
    input_.handle(event, shaderIn(current_), clock_.read());
  }

  const KioskRendererOptions& options_;
  VideoSubsystem video_{"show the kiosk on"};
  Window window_;
  std::optional<Placement> place_;
  Compositor compositor_;
  InputHandler input_;
  Preloader preloader_;
  CommandQueue commands_;

  UptimeClock clock_;
  TimePoint now_;
  TimePoint nextFrame_;  // This uses the steady clock, since `clock_` falls behind in a slow frame.
  RenderSettings settings_;
  double presentSeconds_ = 0;
  ShaderContext* current_ = nullptr;
  ShaderContext* outgoing_ = nullptr;
  command::StartFade fade_;
  std::optional<TimePoint> fadeStart_;
  bool isFading_ = false;
  bool isExposed_ = true;
  bool hasNewEvents_ = false;  // Since the last frame.
  double captionOpacity_ = 0;

  report::Heartbeat heartbeat_;
  TimePoint lastHeartbeat_;
  std::int64_t framesAtLastHeartbeat_ = 0;
  TimePoint nextNanCheck_;
};

}  // namespace

void runKioskRenderer(const KioskRendererOptions& options) try {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_QUIT_ON_LAST_WINDOW_CLOSE, "0");
  SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
  // Only pixels can describe a window that spans displays of different densities.
  SDL_SetHintWithPriority(SDL_HINT_WINDOWS_DPI_SCALING, "0", SDL_HINT_OVERRIDE);
  // The renderer is leaked on purpose: its destructor could block on the shader compiler or a lost GPU, and
  // the process is about to exit.
  (new KioskRenderer(options))->run();
} catch (const std::exception&) {
  sendReport(report::Fatal{reasonOf(std::current_exception())});
}

}  // namespace mainimage::kiosk
