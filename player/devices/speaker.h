#pragma once

#include <SDL.h>

#include "player/devices/mixer.h"

namespace mainimage {

/// Plays a mixer on the default audio output for as long as this object lives. Use it on the main thread.
class Speaker {
 public:
  /// Throws SystemError if there is no device. The mixer must outlive this.
  explicit Speaker(Mixer& mixer);
  ~Speaker();
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;

  /// With sdl2-compat, an unplugged device still reports that it is playing, so the device count is checked
  /// too.
  [[nodiscard]] bool isLost() const {
    return SDL_GetAudioDeviceStatus(device_) == SDL_AUDIO_STOPPED || SDL_GetNumAudioDevices(0) < deviceCount_;
  }

 private:
  SDL_AudioDeviceID device_ = 0;
  int deviceCount_ = 0;
};

}  // namespace mainimage
