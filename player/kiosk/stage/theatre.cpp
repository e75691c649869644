#include "player/kiosk/stage/theatre.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/files.h"
#include "player/kiosk/stage/compositor.h"
#include "player/kiosk/stage/inbox.h"
#include "player/kiosk/stage/placement.h"
#include "player/kiosk/stage/visitor.h"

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

WindowOptions windowOptionsFor(const TheatreOptions& options) {
  const Placement place = placeOn(listDisplays(), options.display);
  return {.size = options.windowSize.value_or(Size{place.bounds.w, place.bounds.h}),
          .isFullscreen = !options.windowSize && !place.spansDisplays,
          .display = place.display,
          .reportsResets = true,
          .flavour = options.flavour};
}

class Theatre {
 public:
  Theatre(const TheatreOptions& options, int socket)
      : options_(options),
        socket_(socket),
        window_(windowOptionsFor(options)),
        compositor_(window_),
        visitor_(window_, socket, options.allowsChords),
        wings_(window_, options.loading(window_.device()), socket),
        inbox_(socket) {
    window_.setTitle("kiosk - mainimage");
    SDL_ShowCursor(SDL_DISABLE);
    SDL_DisableScreenSaver();
    keepPlace();
    measureConditions();
  }

  void run() {
    const gl::Device& device = window_.device();
    sendMessage(socket_, report::Hello{device.isSoftware ? "" : device.identity, isOnBareConsole()});
    while (const std::optional<std::vector<Order>> orders = inbox_.take()) {
      now_ = clock_.read();
      for (const Order& order : *orders) std::visit([this](const auto& body) { obey(body); }, order);
      measureConditions();
      visitor_.advance(now_);
      if (std::chrono::steady_clock::now() >= nextFrame_) drawFrame();
      if (now_ >= lastPulse_ + kBetweenPulses) beat();
      waitForEvents();
    }
    if (!isOnBareConsole()) return;
    // Quitting gives the console its keyboard back, but also takes the driver from under a loader.
    wings_.waitForLoader(kLoadersGrace);
    SDL_VideoQuit();
  }

 private:
  void obey(const order::Prepare& order) {
    wings_.prepare(order);
    if (current_) current_->setFrozen(order.isAlone);
  }

  void obey(const order::Begin& order) {
    leaving_ = std::move(current_);
    current_ = order.isStandby ? wings_.standby(conditions_) : wings_.take(conditions_);
    begin_ = order;
    begunAt_.reset();
    isFading_ = true;
  }

  void obey(const order::Manner& manner) {
    conditions_.manner = manner;
    if (manner.isOpen) return;
    current_.reset();
    leaving_.reset();
    isFading_ = false;
    isExposed_ = true;
  }

  void obey(const order::Adjust& order) {
    answer(order.ticket, [&] {
      if (!current_) throw InputError("dark", "no shader is showing");
      current_->setUniform(order.name, order.value);
    });
  }

  void obey(const order::Capture& order) {
    compositor_.draw(layers());
    answer(order.ticket, [&] { writeFile(order.file, options_.encodePng(compositor_.capture())); });
  }

  void answer(int ticket, const std::function<void()>& action) const {
    report::Answer answer{ticket};
    try {
      action();
    } catch (const Error& error) {
      answer.error = error.diagnostics().front().message;
    }
    sendMessage(socket_, answer);
  }

  void measureConditions() {
    const Size pixels = window_.pixelSize();
    const double fitting = 1.0 * window_.device().largestSide / std::max(pixels.width, pixels.height);
    conditions_.screen = scaledSize(pixels, std::min(fitting, 1.0));
    const double period = 1 / std::min<double>(conditions_.manner.frameRate, window_.refreshRate());
    conditions_.goal = {std::max(period - presentingSeconds_, kSmallestShareOfFrame * period),
                        conditions_.manner.lowestScale};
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
    const Moment start = std::chrono::steady_clock::now();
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
    if (!wings_.advance(conditions_) && current_) current_->setFrozen(false);
    if (window_.hasLostContext()) throw SystemError("lost-context", "the GPU was reset");
    gl::checkErrors("presenting");
    // A frame that is late may be made up for, but no more than that.
    const Duration period = fromSeconds(1 / conditions_.manner.frameRate);
    nextFrame_ = std::max(nextFrame_ + period, start + period / 2);
  }

  /// Returns whether its picture has changed.
  bool advance(const Resident<Act>& act, double presence) {
    const Studio::Visit visit(studioOf(act));
    act->setPresence(presence);
    act->advance(conditions_, now_);
    gl::checkErrors("drawing");
    return act->show().takeChange();
  }

  void present(const Compositor::Layers& layers) {
    const Moment start = std::chrono::steady_clock::now();
    compositor_.draw(layers);
    glFinish();
    if (!isFading_)
      presentingSeconds_ =
          std::lerp(presentingSeconds_, toSeconds(std::chrono::steady_clock::now() - start), 0.1);
    window_.swap();
    ++pulse_.frames;
  }

  void finishFade() {
    isFading_ = false;
    sendMessage(socket_, report::Clearing{});
    leaving_.reset();
    if (!begin_.isStandby) {
      const Studio::Visit visit(studioOf(current_));
      pulse_.glObjects = studioOf(current_).census().count();
    }
    beat();
    sendMessage(socket_, report::Arrived{});
  }

  void beat() {
    if (now_ >= lastPulse_ + kBetweenPulses) {
      const double seconds = toSeconds(now_ - std::exchange(lastPulse_, now_));
      pulse_.frameRate =
          static_cast<double>(pulse_.frames - std::exchange(framesAtLastPulse_, pulse_.frames)) / seconds;
    }
    if (current_) examine(*current_);
    sendMessage(socket_, pulse_);
    keepPlace();
  }

  void examine(Act& act) {
    Show& show = act.show();
    pulse_.scale = act.scale();
    pulse_.cost = act.cost();
    pulse_.seconds = show.playback().seconds();
    pulse_.width = show.size().width;
    pulse_.height = show.size().height;
    for (const Diagnostic& problem : act.takeNews()) remark(act.credit().title + ": " + problem.message);
    if (begin_.isStandby && pulse_.seconds > kStandbyPeriodSeconds)
      show.seek(pulse_.seconds - kStandbyPeriodSeconds);
    const bool canDecay = show.shader().plan.carriesState() && !show.playback().isPaused();
    if (!canDecay || isFading_ || now_ < nextDecayCheck_) return;
    nextDecayCheck_ = now_ + kBetweenDecayChecks;
    const Studio::Visit visit(studioOf(current_));
    if (act.hasDecayed(studioOf(current_).probe())) sendMessage(socket_, report::Decayed{});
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

  [[nodiscard]] Duration patience() const {
    Duration patience = current_ ? current_->patience() : Duration::max();
    // Waking for the caption's ends is not worth a timer: frames with nothing new are not drawn.
    const bool showsCaption =
        current_ &&
        (captionOpacity_ > 0 || secondsSinceBegin() < begin_.fadeSeconds / 2 + begin_.captionSeconds);
    if (isFading_ || isExposed_ || showsCaption || wings_.isRehearsing() || wasWoken_) patience = {};
    patience = std::max(patience, nextFrame_ - std::chrono::steady_clock::now());
    return std::min(patience, lastPulse_ + kBetweenPulses - now_);
  }

  void waitForEvents() {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(patience()).count();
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
    visitor_.handle(event, current_.get(), clock_.read());
  }

  const TheatreOptions& options_;
  int socket_;
  Desktop desktop_{"show the kiosk on"};
  Window window_;
  std::optional<Placement> place_;
  Compositor compositor_;
  Visitor visitor_;
  Wings wings_;
  Inbox inbox_;

  ShowClock clock_;
  Moment now_;
  Moment nextFrame_;  // By the steady clock, which does not lose the time of a slow frame.
  Conditions conditions_;
  double presentingSeconds_ = 0;
  Resident<Act> current_;
  Resident<Act> leaving_;
  order::Begin begin_;
  std::optional<Moment> begunAt_;
  bool isFading_ = false;
  bool isExposed_ = true;
  bool wasWoken_ = false;  // Since the last frame.
  double captionOpacity_ = 0;

  report::Pulse pulse_;
  Moment lastPulse_;
  std::int64_t framesAtLastPulse_ = 0;
  Moment nextDecayCheck_;
};

}  // namespace

void runTheatre(const TheatreOptions& options, int socket) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
  // Never destroyed, for that would wait for a compiler or a lost GPU. The process ends next.
  (new Theatre(options, socket))->run();
}

}  // namespace mainimage::kiosk
