#include "player/kiosk/renderer/input_handler.h"

#include "player/devices/desktop.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kHoldToQuit = std::chrono::seconds(2);
constexpr Duration kTouchReportInterval = std::chrono::milliseconds(100);

}  // namespace

// SDL reports the first finger on a touch screen as the mouse.
void InputHandler::handle(const SDL_Event& event, ActiveShader* shader, TimePoint now) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) return handleKey(event.key, shader, now);
  if (shader == nullptr) return;
  if (event.type == SDL_MOUSEMOTION) {
    shader->move(fractionOf(event.motion.x, event.motion.y));
    if (event.motion.state != 0) reportTouch(now);
  } else if (event.type == SDL_MOUSEBUTTONDOWN) {
    shader->press(fractionOf(event.button.x, event.button.y));
    reportTouch(now);
  } else if (event.type == SDL_MOUSEBUTTONUP) {
    shader->release();
    reportTouch(now);
  }
}

void InputHandler::handleKey(const SDL_KeyboardEvent& event, ActiveShader* shader, TimePoint now) {
  const bool isDown = event.type == SDL_KEYDOWN;
  if (!isDown) quitHeldSince_.reset();
  if (event.repeat != 0) return;
  const std::optional<PlayerCommand> command =
      isDown && allowsShortcuts_ ? commandFor(event.keysym, false, true) : std::nullopt;
  if (command == PlayerCommand::Quit) {
    quitHeldSince_ = now;
  } else if (command && entryOf(*command).remote.access == RemoteAccess::Anyone) {
    sendReport(report::KeyCommand{*command});
  } else if (const std::optional<int> code = browserKeyCode(event.keysym); code && shader != nullptr) {
    shader->session().setKey(*code, isDown);
    if (shader->session().readsKeys()) reportTouch(now);
  }
}

void InputHandler::advance(TimePoint now) {
  if (!quitHeldSince_ || now - *quitHeldSince_ < kHoldToQuit) return;
  quitHeldSince_.reset();
  sendReport(report::KeyCommand{PlayerCommand::Quit});
}

void InputHandler::reportTouch(TimePoint now) {
  if (lastTouch_ && now - *lastTouch_ < kTouchReportInterval) return;
  lastTouch_ = now;
  sendReport(report::Touched{});
}

Point InputHandler::fractionOf(int x, int y) const {
  const Size size = window_.logicalSize();
  return {(x + 0.5) / size.width, 1 - (y - 0.5) / size.height};
}

}  // namespace mainimage::kiosk
