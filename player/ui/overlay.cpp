#include "player/ui/overlay.h"

#include "player/ui/control_bar.h"
#include "player/ui/help_panel.h"
#include "player/ui/inspector.h"
#include "player/ui/uniform_panel.h"

namespace mainimage {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kControlsTime = std::chrono::milliseconds(2500);
// Dear ImGui measures a panel in one frame and places it in the next, and panels make room for each other.
constexpr int kSettlingFrames = 4;

}  // namespace

struct Overlay::Panels {
  explicit Panels(const Window& window) : gui(window), inspector(window) {}

  Gui gui;
  ControlBar controls;
  Inspector inspector;
};

Overlay::Overlay(const Window& window, bool showsControls)
    : window_(window), allowsControls_(showsControls) {}

Overlay::~Overlay() = default;

bool Overlay::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_MOUSEMOTION:
      pointer_ = fractionOf(event.motion.x, event.motion.y);
      if (drag_ != Drag::Shaders) reveal();
      if (showedAnything_) invalidate();
      return drag_ == Drag::Ours;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: return handleButton(event.button);
    case SDL_MOUSEWHEEL:
      if (!showedAnything_) return false;
      panels_->gui.scroll(static_cast<float>(event.wheel.y));
      invalidate();
      return true;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && drag_ == Drag::None) pointer_.reset();
      invalidate();
      return false;
    default: return false;
  }
}

bool Overlay::handleButton(const SDL_MouseButtonEvent& event) {
  const Point at = fractionOf(event.x, event.y);
  const bool isDown = event.state == SDL_PRESSED;
  if (isDown && drag_ == Drag::None) drag_ = covers(at) ? Drag::Ours : Drag::Shaders;
  const bool isOurs = drag_ == Drag::Ours;
  if (isOurs) {
    panels_->gui.setButton(at, isDown);
    reveal();
    invalidate();
  }
  if (!isDown) drag_ = Drag::None;
  return isOurs;
}

bool Overlay::perform(PlayerCommand command) {
  switch (command) {
    case PlayerCommand::Help: showsHelp_ = !showsHelp_; return true;
    case PlayerCommand::Inspect: isInspecting_ = !isInspecting_; return true;
    case PlayerCommand::Uniforms:
      showsUniforms_ = !showsUniforms_ || !showedControls_;
      allowsControls_ = true;
      reveal();
      return true;
    case PlayerCommand::Controls:
      allowsControls_ = !allowsControls_;
      reveal();
      return true;
    case PlayerCommand::Dismiss:
      return std::exchange(showsHelp_, false) || messages_.dismiss() || std::exchange(isInspecting_, false);
    default: return false;
  }
}

void Overlay::reveal() {
  if (!allowsControls_) return;
  controlsUntil_ = Clock::now() + kControlsTime;
  invalidate();
}

void Overlay::announce(std::string text) {
  messages_.announce(std::move(text));
  invalidate();
}

std::optional<ChannelSlot> Overlay::inspectedChannel() const {
  return isInspecting_ && panels_ ? panels_->inspector.chosenChannel() : std::nullopt;
}

void Overlay::invalidate() {
  framesToSettle_ = kSettlingFrames;
}

bool Overlay::isStale() const {
  return framesToSettle_ > 0 || (nextChange_ && Clock::now() >= *nextChange_);
}

std::optional<std::chrono::milliseconds> Overlay::timeout() const {
  if (isStale()) return std::chrono::milliseconds(0);
  if (!nextChange_) return std::nullopt;
  return std::chrono::ceil<std::chrono::milliseconds>(*nextChange_ - Clock::now());
}

UiActions Overlay::draw(PlayerStatus status) {
  const TimePoint now = Clock::now();
  if (nextChange_ && now >= *nextChange_) invalidate();
  framesToSettle_ = std::max(framesToSettle_ - 1, 0);
  if (showedControls_ && now >= controlsUntil_ && panels_->gui.isInUse())
    controlsUntil_ = now + kControlsTime;
  showedControls_ = allowsControls_ && now < controlsUntil_;
  planNextChange(now);
  showedAnything_ = showedControls_ || showsHelp_ || isInspecting_ || !messages_.isEmpty(now) ||
                    status.isLoading || !status.question.empty() ||
                    status.switchedOn.contains(PlayerCommand::Record) ||
                    (panels_ && panels_->gui.hasClicksWaiting());
  if (!showedAnything_) {
    framesToSettle_ = 0;
    return {};
  }

  const std::vector<UniformControl> controls = showedControls_ && status.session != nullptr
                                                   ? uniformControlsOf(status.session->shader())
                                                   : std::vector<UniformControl>();
  if (controls.empty()) status.unavailable.insert(PlayerCommand::Uniforms);
  if (showsUniforms_) status.switchedOn.insert(PlayerCommand::Uniforms);
  if (showsHelp_) status.switchedOn.insert(PlayerCommand::Help);
  if (isInspecting_) status.switchedOn.insert(PlayerCommand::Inspect);

  if (!panels_) panels_ = std::make_unique<Panels>(window_);
  Gui& gui = panels_->gui;
  const bool isPointingAtPicture = pointer_ && drag_ != Drag::Ours && !gui.covers(*pointer_);
  gui.point(drag_ == Drag::Shaders && !isPointingAtPicture ? std::nullopt : pointer_);
  gui.beginFrame();
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  GuiFrame frame{.gui = gui, .status = status, .freeTo = {size.x - kPanelMargin, size.y - kPanelMargin}};
  if (showedControls_) panels_->controls.draw(frame);
  if (showsHelp_) {
    drawHelpPanel(frame);
  } else {
    if (isInspecting_ && status.session != nullptr)
      panels_->inspector.draw(frame, *status.session, isPointingAtPicture ? pointer_ : std::nullopt);
    if (showsUniforms_ && !controls.empty()) drawUniformPanel(frame, *status.session, controls);
    messages_.draw(frame, now);
  }
  gui.endFrame();
  if (gui.hasClicksWaiting() || gui.needsAnotherFrame()) invalidate();
  return frame.actions;
}

void Overlay::planNextChange(TimePoint now) {
  nextChange_ = messages_.nextChange(now);
  if (showedControls_) nextChange_ = std::min(nextChange_.value_or(controlsUntil_), controlsUntil_);
}

Point Overlay::fractionOf(int x, int y) const {
  const Size units = window_.logicalSize();
  return {(x + 0.5) / units.width, (y + 0.5) / units.height};
}

bool Overlay::covers(Point at) const {
  return showedAnything_ && panels_->gui.covers(at);
}

}  // namespace mainimage
