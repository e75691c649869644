#include "player/devices/speaker.h"

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

constexpr Uint16 kSamplesAtOnce = 1024;

[[noreturn]] void failToSound() {
  throw SystemError("no-audio-device", "there is no audio device to play on, so the shader plays silently");
}

void fillFromMixer(void* mixer, Uint8* bytes, int count) {
  static_cast<Mixer*>(mixer)->fill({reinterpret_cast<StereoSample*>(bytes), count / sizeof(StereoSample)},
                                   std::chrono::steady_clock::now());
}

}  // namespace

Speaker::Audio::Audio() {
  SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "mainimage");
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) failToSound();
}

Speaker::Speaker(Mixer& mixer) {
  const SDL_AudioSpec wanted = {.freq = kSampleRate,
                                .format = AUDIO_F32SYS,
                                .channels = 2,
                                .samples = kSamplesAtOnce,
                                .callback = fillFromMixer,
                                .userdata = &mixer};
  // Asked to open a device where there is none, ALSA fills the terminal with complaints.
  if (SDL_GetNumAudioDevices(0) != 0) device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (device_ == 0) failToSound();
  SDL_PauseAudioDevice(device_, 0);
}

}  // namespace mainimage
