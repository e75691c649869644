#include "player/kiosk/renderer/placement.h"

#include <SDL_video.h>

#include <algorithm>

#include "compat/base/text.h"

namespace mainimage::kiosk {

std::vector<Display> listDisplays() {
  std::vector<Display> displays(std::max(SDL_GetNumVideoDisplays(), 0));
  for (int i = 0; i < std::ssize(displays); ++i) {
    if (const char* name = SDL_GetDisplayName(i)) displays[i].name = name;
    SDL_GetDisplayBounds(i, &displays[i].bounds);
  }
  return displays;
}

Placement placeOn(const std::vector<Display>& displays, const std::string& choice) {
  if (displays.empty()) return {.isAsChosen = false};
  Placement first{.bounds = displays.front().bounds};
  if (choice == "all") {
    for (const Display& display : displays) SDL_UnionRect(&first.bounds, &display.bounds, &first.bounds);
    first.spansDisplays = displays.size() > 1;
    return first;
  }
  const bool isNumber = choice.find_first_not_of("0123456789") == std::string::npos;
  for (int i = 0; i < std::ssize(displays); ++i) {
    if (isNumber ? choice == std::to_string(i + 1)
                 : lowercase(displays[i].name).find(lowercase(choice)) != std::string::npos)
      return {i, displays[i].bounds};
  }
  first.isAsChosen = false;
  return first;
}

}  // namespace mainimage::kiosk
