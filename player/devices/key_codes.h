#pragma once

#include <SDL_keyboard.h>

#include <optional>

namespace mainimage {

/// The keyCode that a browser would report, if any.
[[nodiscard]] std::optional<int> browserKeyCode(const SDL_Keysym& key);

}  // namespace mainimage
