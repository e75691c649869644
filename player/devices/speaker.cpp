#include "player/devices/speaker.h"

#include "compat/base/diagnostic.h"

namespace mainimage {
namespace {

constexpr Uint16 kSamplesPerCallback = 1024;

[[noreturn]] void failToOpenSpeaker() {
  throw SystemError("no-audio-device", "There is no audio output device, so the shader plays without sound.");
}

void fillFromMixer(void* mixer, Uint8* bytes, int count) {
  static_cast<Mixer*>(mixer)->fill({reinterpret_cast<StereoSample*>(bytes), count / sizeof(StereoSample)},
                                   std::chrono::steady_clock::now());
}

}  // namespace

Speaker::AudioSubsystem::AudioSubsystem() {
  SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "mainimage");
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) failToOpenSpeaker();
}

Speaker::Speaker(Mixer& mixer) {
  const SDL_AudioSpec wanted = {.freq = kSampleRate,
                                .format = AUDIO_F32SYS,
                                .channels = 2,
                                .samples = kSamplesPerCallback,
                                .callback = fillFromMixer,
                                .userdata = &mixer};
  // ALSA floods the terminal with errors if it is asked to open a device when there is none.
  if (SDL_GetNumAudioDevices(0) != 0) device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (device_ == 0) failToOpenSpeaker();
  SDL_PauseAudioDevice(device_, 0);
}

}  // namespace mainimage
