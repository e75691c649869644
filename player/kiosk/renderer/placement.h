#pragma once

#include <SDL_rect.h>

#include <string>
#include <vector>

namespace mainimage::kiosk {

struct Display {
  std::string name;
  SDL_Rect bounds{};
};

/// Returns the displays in SDL's order. A VideoSubsystem must exist.
[[nodiscard]] std::vector<Display> listDisplays();

/// Where the window belongs.
struct Placement {
  int display = 0;
  SDL_Rect bounds{};
  bool spansDisplays = false;
  bool isAsChosen = true;  // False if the chosen display is absent, so that the first is used.

  bool operator==(const Placement& other) const {
    return display == other.display && SDL_RectEquals(&bounds, &other.bounds) == SDL_TRUE;
  }
};

/// `choice` is a number from 1, a part of a display's name, or "all".
[[nodiscard]] Placement placeOn(const std::vector<Display>& displays, const std::string& choice);

}  // namespace mainimage::kiosk
