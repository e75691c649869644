#include "player/ui/overlay.h"

#include "player/ui/inspector.h"
#include "player/ui/panels.h"

namespace mainimage {
namespace {

constexpr auto kControlsTime = std::chrono::milliseconds(2500);
constexpr auto kAnnouncementTime = std::chrono::seconds(4);
constexpr auto kAnnouncementWithButtonTime = std::chrono::seconds(8);
// Dear ImGui measures a panel in one frame and places it in the next, and panels make room for each other.
constexpr int kSettlingFrames = 4;
constexpr float kColumnWidth =
    280;  // This is about what the inspector, the uniforms and the messages each need.
constexpr float kShareBelowMessages = 0.4F;

}  // namespace

Overlay::Overlay(const Window& window, Layout& layout, bool showsControls)
    : window_(window),
      layout_(layout),
      inspector_(std::make_unique<Inspector>(window)),
      allowsControls_(showsControls) {}

Overlay::~Overlay() = default;

bool Overlay::handle(const SDL_Event& event) {
  switch (event.type) {
    case SDL_MOUSEMOTION:
      pointer_ = fractionOf(event.motion.x, event.motion.y);
      if (drag_ != DragOwner::Shader && !isPointerOnEditor()) reveal();
      if (showedAnything_) invalidate();
      return drag_ == DragOwner::Overlay;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: return handleButton(event.button);
    case SDL_MOUSEWHEEL:
      if (!showedAnything_) return false;
      gui_->scroll(static_cast<float>(event.wheel.y));
      invalidate();
      return true;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && drag_ == DragOwner::None) pointer_.reset();
      invalidate();
      return false;
    default: return false;
  }
}

bool Overlay::handleButton(const SDL_MouseButtonEvent& event) {
  const Point at = fractionOf(event.x, event.y);
  const bool isDown = event.state == SDL_PRESSED;
  if (isDown && drag_ == DragOwner::None)
    drag_ = showedAnything_ && gui_->covers(at) ? DragOwner::Overlay : DragOwner::Shader;
  const bool isOnOverlay = drag_ == DragOwner::Overlay;
  if (isOnOverlay) {
    gui_->setButton(at, isDown);
    if (!isPointerOnEditor()) reveal();
    invalidate();
  }
  if (!isDown) drag_ = DragOwner::None;
  return isOnOverlay;
}

void Overlay::type(const SDL_Event& event) {
  if (gui_) gui_->handleKeyboard(event);
  invalidate();
}

bool Overlay::isTyping() const {
  return showedAnything_ && gui_->wantsKeyboard();
}

bool Overlay::perform(PlayerCommand command) {
  switch (command) {
    case PlayerCommand::Help: showsHelp_ = !showsHelp_; return true;
    case PlayerCommand::Inspect: isInspecting_ = !isInspecting_; return true;
    case PlayerCommand::Uniforms:
      layout_.showsUniforms = !layout_.showsUniforms || !showedControls_;
      allowsControls_ = true;
      reveal();
      return true;
    case PlayerCommand::Description:
      layout_.showsDescription = !std::exchange(allowsControls_, true) || !layout_.showsDescription;
      return true;
    case PlayerCommand::Controls:
      allowsControls_ = !allowsControls_;
      reveal();
      return true;
    case PlayerCommand::Dismiss:
      if (std::exchange(showsHelp_, false)) return true;
      return std::exchange(messages_, {}).hasDiagnostics() || std::exchange(isInspecting_, false) ||
             std::exchange(layout_.showsDescription, false);
    default: return false;
  }
}

void Overlay::reveal() {
  if (!allowsControls_) return;
  controlsUntil_ = Clock::now() + kControlsTime;
  invalidate();
}

void Overlay::announce(std::string text, std::vector<MessageButton> buttons) {
  messages_.announcement = std::move(text);
  announcementUntil_ = Clock::now() + (buttons.empty() ? kAnnouncementTime : kAnnouncementWithButtonTime);
  messages_.announcementButtons = std::move(buttons);
  invalidate();
}

bool Overlay::setErrors(const Diagnostics& errors, std::vector<MessageButton> buttons) {
  messages_.errorButtons = std::move(buttons);
  invalidate();
  return errors != std::exchange(messages_.errors, errors);
}

void Overlay::setWarnings(const Diagnostics& warnings, std::vector<MessageButton> buttons) {
  if (warnings == lastWarnings_) return;
  messages_.warnings = lastWarnings_ = warnings;
  messages_.warningButtons = std::move(buttons);
  invalidate();
}

std::optional<ChannelSlot> Overlay::inspectedChannel() const {
  return isInspecting_ ? inspector_->chosenChannel() : std::nullopt;
}

void Overlay::invalidate() {
  framesToSettle_ = kSettlingFrames;
}

std::chrono::milliseconds Overlay::timeout() const {
  const Clock::time_point now = Clock::now();
  Clock::time_point until = framesToSettle_ > 0 ? now : now + std::chrono::hours(1);
  if (showedControls_) until = std::min(until, controlsUntil_);
  if (!messages_.announcement.empty()) until = std::min(until, announcementUntil_);
  return std::chrono::ceil<std::chrono::milliseconds>(std::max(until, now) - now);
}

UiActions Overlay::draw(PlayerStatus status) {
  if (framesToSettle_ == 0 && timeout().count() == 0) invalidate();
  const Clock::time_point now = Clock::now();
  framesToSettle_ = std::max(framesToSettle_ - 1, 0);
  if (showedControls_ && now >= controlsUntil_ && gui_->isInUse() && !isPointerOnEditor())
    controlsUntil_ = now + kControlsTime;
  showedControls_ =
      allowsControls_ && !status.drawGallery && !status.drawDialog && !showsHelp_ && now < controlsUntil_;
  if (now >= announcementUntil_) messages_.announcement.clear();
  showedAnything_ = showedControls_ || status.drawEditor || status.drawGallery || status.drawDialog ||
                    status.showsWelcome || (layout_.showsDescription && allowsControls_) || showsHelp_ ||
                    isInspecting_ || messages_.hasDiagnostics() || !messages_.announcement.empty() ||
                    !status.activity.empty() || !status.permissionPrompt.empty() || !status.tasks.empty() ||
                    (gui_ && gui_->hasClicksWaiting());
  if (!showedAnything_) {
    framesToSettle_ = 0;
    return {};
  }

  const std::vector<UniformControl> controls = showedControls_ && status.session != nullptr
                                                   ? uniformControlsOf(status.session->shader())
                                                   : std::vector<UniformControl>();
  if (controls.empty()) status.unavailable.insert(PlayerCommand::Uniforms);
  if (layout_.showsUniforms) status.active.insert(PlayerCommand::Uniforms);
  if (layout_.showsDescription) status.active.insert(PlayerCommand::Description);
  if (showsHelp_) status.active.insert(PlayerCommand::Help);
  if (isInspecting_) status.active.insert(PlayerCommand::Inspect);

  if (!gui_) gui_ = std::make_unique<Gui>(window_);
  Gui& gui = *gui_;
  const bool isPointingAtImage = pointer_ && drag_ != DragOwner::Overlay && !gui.covers(*pointer_);
  gui.setPointer(drag_ == DragOwner::Shader && !isPointingAtImage ? std::nullopt : pointer_);
  gui.beginFrame();
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  GuiFrame frame{.gui = gui,
                 .status = status,
                 .layout = layout_,
                 .freeTo = {size.x - kPanelMargin, size.y - kPanelMargin}};
  if (const double inset = window_.imageInset(); isPointingAtImage && pointer_->x >= inset)
    frame.pointerOnImage = {(pointer_->x - inset) / (1 - inset), pointer_->y};
  if (status.drawGallery) {
    drawStatusPanel(frame, messages_, true);
    status.drawGallery(frame);
  } else {
    drawPanels(frame, controls);
  }
  gui.endFrame();
  if (gui.hasClicksWaiting() || gui.needsAnotherFrame()) invalidate();
  return frame.actions;
}

void Overlay::drawPanels(GuiFrame& frame, const std::vector<UniformControl>& controls) {
  const PlayerStatus& status = frame.status;
  if (status.drawEditor) {
    status.drawEditor(frame);
    frame.freeFrom.x = static_cast<float>(layout_.editorShare) * ImGui::GetIO().DisplaySize.x + kPanelMargin;
  }
  if (status.drawDialog) return status.drawDialog(frame);
  if (showsHelp_) return drawHelpPanel(frame);
  if (showedControls_) drawControlBar(frame);

  // Messages go between the side panels if there is room, and otherwise above them.
  const bool isInspecting = isInspecting_ && status.session != nullptr;
  const bool showsUniforms = layout_.showsUniforms && !controls.empty();
  const bool showsDescription = layout_.showsDescription && allowsControls_ && status.session != nullptr;
  const bool isNarrow =
      frame.freeWidth() < kColumnWidth * static_cast<float>(1 + isInspecting + showsUniforms);
  const auto drawMessages = [&](bool leavesRoom) {
    // At the bottom, it does not move the side panels.
    drawStatusPanel(frame, messages_, isNarrow && (isInspecting || showsUniforms));
    const float bottom = frame.freeTo.y;
    if (leavesRoom) frame.freeTo.y -= kShareBelowMessages * (bottom - frame.freeFrom.y);
    drawMessagePanels(frame, messages_);
    frame.freeTo.y = bottom;
  };
  if (isNarrow) drawMessages(isInspecting || showsUniforms || showsDescription);
  if (isInspecting && frame.hasRoom()) inspector_->draw(frame, *status.session, frame.pointerOnImage);
  if (showsUniforms && frame.hasRoom()) drawUniformPanel(frame, *status.session, controls);
  if (!isNarrow) drawMessages(showsDescription);
  if (!frame.hasRoom()) return;
  if (status.showsWelcome) return drawWelcomePanel(frame);
  if (showsDescription) drawDescriptionPanel(frame, status.session->shader().shader, status.licence);
}

bool Overlay::isPointerOnEditor() const {
  return layout_.showsEditor && pointer_ && pointer_->x < layout_.editorShare;
}

Point Overlay::fractionOf(int x, int y) const {
  const Size units = window_.logicalSize();
  return {(x + 0.5) / units.width, (y + 0.5) / units.height};
}

}  // namespace mainimage
