#include "player/devices/speaker.h"

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

constexpr Uint16 kSamplesPerCallback = 1024;

void fillFromMixer(void* mixer, Uint8* bytes, int count) {
  static_cast<Mixer*>(mixer)->fill({reinterpret_cast<StereoSample*>(bytes), count / sizeof(StereoSample)},
                                   std::chrono::steady_clock::now());
}

}  // namespace

Speaker::Speaker(Mixer& mixer) {
  SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "mainimage");
  const bool hasAudio = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
  const SDL_AudioSpec wanted = {.freq = kSampleRate,
                                .format = AUDIO_F32SYS,
                                .channels = 2,
                                .samples = kSamplesPerCallback,
                                .callback = fillFromMixer,
                                .userdata = &mixer};
  // ALSA floods the terminal with errors if it is asked to open a device when there is none.
  if (hasAudio) deviceCount_ = SDL_GetNumAudioDevices(0);
  if (deviceCount_ != 0) device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (device_ == 0) {
    if (hasAudio) SDL_QuitSubSystem(SDL_INIT_AUDIO);
    throw SystemError("no-audio-device",
                      "There is no audio output device, so the shader plays without sound.");
  }
  SDL_PauseAudioDevice(device_, 0);
}

Speaker::~Speaker() {
  SDL_CloseAudioDevice(device_);
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

}  // namespace mainimage
