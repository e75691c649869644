#include <map>

#include "player/devices/desktop.h"

namespace mainimage {

std::optional<int> browserKeyCode(const SDL_Keysym& keysym) {
  // Browsers use the physical key position for digits, and for the letters of non-Latin layouts.
  const SDL_Scancode position = keysym.scancode;
  const SDL_Keycode key = keysym.sym;
  if (position >= SDL_SCANCODE_1 && position <= SDL_SCANCODE_0)
    return '0' + (position - SDL_SCANCODE_1 + 1) % 10;
  if (key >= SDLK_a && key <= SDLK_z) return 'A' + key - SDLK_a;
  if (key >= SDLK_0 && key <= SDLK_9) return key;
  if (key >= SDLK_F1 && key <= SDLK_F12) return 112 + key - SDLK_F1;
  if (key >= SDLK_KP_1 && key <= SDLK_KP_9) return 97 + key - SDLK_KP_1;
  // clang-format off
  static const std::map<SDL_Keycode, int> others = {
      {SDLK_BACKSPACE, 8}, {SDLK_TAB, 9}, {SDLK_RETURN, 13}, {SDLK_KP_ENTER, 13}, {SDLK_LSHIFT, 16},
      {SDLK_RSHIFT, 16}, {SDLK_LCTRL, 17}, {SDLK_RCTRL, 17}, {SDLK_LALT, 18}, {SDLK_RALT, 18}, {SDLK_PAUSE, 19},
      {SDLK_CAPSLOCK, 20}, {SDLK_ESCAPE, 27}, {SDLK_SPACE, 32}, {SDLK_PAGEUP, 33}, {SDLK_PAGEDOWN, 34},
      {SDLK_END, 35}, {SDLK_HOME, 36}, {SDLK_LEFT, 37}, {SDLK_UP, 38}, {SDLK_RIGHT, 39}, {SDLK_DOWN, 40},
      {SDLK_INSERT, 45}, {SDLK_DELETE, 46}, {SDLK_LGUI, 91}, {SDLK_RGUI, 92}, {SDLK_APPLICATION, 93},
      {SDLK_KP_0, 96}, {SDLK_KP_MULTIPLY, 106}, {SDLK_KP_PLUS, 107}, {SDLK_KP_MINUS, 109}, {SDLK_KP_PERIOD, 110},
      {SDLK_KP_DIVIDE, 111}, {SDLK_NUMLOCKCLEAR, 144}, {SDLK_SCROLLLOCK, 145}, {SDLK_SEMICOLON, 186},
      {SDLK_EQUALS, 187}, {SDLK_COMMA, 188}, {SDLK_MINUS, 189}, {SDLK_PERIOD, 190}, {SDLK_SLASH, 191},
      {SDLK_BACKQUOTE, 192}, {SDLK_LEFTBRACKET, 219}, {SDLK_BACKSLASH, 220}, {SDLK_RIGHTBRACKET, 221},
      {SDLK_QUOTE, 222}};
  // clang-format on
  if (others.contains(key)) return others.at(key);
  if (position >= SDL_SCANCODE_A && position <= SDL_SCANCODE_Z) return 'A' + position - SDL_SCANCODE_A;
  return std::nullopt;
}

}  // namespace mainimage
