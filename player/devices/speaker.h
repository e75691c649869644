#pragma once

#include <SDL.h>

#include "player/devices/mixer.h"

namespace mainimage {

/// The default audio output, which plays a mixer for as long as this lives. For the main thread.
class Speaker {
 public:
  /// Throws SystemError if there is no device. The mixer must outlive this.
  explicit Speaker(Mixer& mixer);
  ~Speaker() { SDL_CloseAudioDevice(device_); }
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;

  [[nodiscard]] bool isLost() const { return SDL_GetAudioDeviceStatus(device_) == SDL_AUDIO_STOPPED; }

 private:
  struct Audio {
    Audio();
    ~Audio() { SDL_QuitSubSystem(SDL_INIT_AUDIO); }
    Audio(const Audio&) = delete;
    Audio& operator=(const Audio&) = delete;
  };

  Audio audio_;
  SDL_AudioDeviceID device_ = 0;
};

}  // namespace mainimage
