#include "player/kiosk/renderer/input_handler.h"

#include "player/devices/key_codes.h"

namespace mainimage::kiosk {
namespace {

constexpr Duration kHoldToQuit = std::chrono::seconds(2);
constexpr Duration kBetweenTouchReports = std::chrono::milliseconds(100);

}  // namespace

// SDL makes mouse events of the first finger.
void InputHandler::handle(const SDL_Event& event, ActiveShader* act, TimePoint now) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) return handleKey(event.key, act, now);
  if (act == nullptr) return;
  if (event.type == SDL_MOUSEMOTION) {
    act->move(fractionOf(event.motion.x, event.motion.y));
    if (event.motion.state != 0) noteTouch(now);
  } else if (event.type == SDL_MOUSEBUTTONDOWN) {
    act->press(fractionOf(event.button.x, event.button.y));
    noteTouch(now);
  } else if (event.type == SDL_MOUSEBUTTONUP) {
    act->release();
    noteTouch(now);
  }
}

void InputHandler::handleKey(const SDL_KeyboardEvent& event, ActiveShader* act, TimePoint now) {
  const bool isDown = event.type == SDL_KEYDOWN;
  if (!isDown) quittingSince_.reset();
  if (event.repeat != 0) return;
  const std::optional<PlayerCommand> command =
      isDown && allowsChords_ ? commandFor(event.keysym, false, true) : std::nullopt;
  if (command == PlayerCommand::Quit) {
    quittingSince_ = now;
  } else if (command && entryOf(*command).remote.reach == RemoteAccess::Anyone) {
    sendMessage(socket_, report::Pressed{*command});
  } else if (const std::optional<int> code = browserKeyCode(event.keysym); code && act != nullptr) {
    act->show().setKey(*code, isDown);
    if (act->show().readsKeys()) noteTouch(now);
  }
}

void InputHandler::advance(TimePoint now) {
  if (!quittingSince_ || now - *quittingSince_ < kHoldToQuit) return;
  quittingSince_.reset();
  sendMessage(socket_, report::Pressed{PlayerCommand::Quit});
}

void InputHandler::noteTouch(TimePoint now) {
  if (lastTouch_ && now - *lastTouch_ < kBetweenTouchReports) return;
  lastTouch_ = now;
  sendMessage(socket_, report::Touched{});
}

Point InputHandler::fractionOf(int x, int y) const {
  const Size units = window_.logicalSize();
  return {(x + 0.5) / units.width, 1 - (y - 0.5) / units.height};
}

}  // namespace mainimage::kiosk
