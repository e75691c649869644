#include "player/devices/clipboard.h"

#include <memory>

#include "compat/base/text.h"
#include "player/devices/video_subsystem.h"

namespace mainimage {

std::string readClipboard() {
  const VideoSubsystem desktop("read the clipboard from; name a file instead");
  const std::unique_ptr<char, decltype(&SDL_free)> text(SDL_GetClipboardText(), SDL_free);
  if (!text || trim(text.get()).empty())
    throw InputError("empty",
                     "the clipboard holds no text, or more than X11 hands over at once; save a shader of "
                     "megabytes to a file");
  return text.get();
}

}  // namespace mainimage
