// Records through WASAPI, whose loopback mode gives what an output plays.
#include "player/devices/com_windows.h"

#include <audioclient.h>
#include <fmt/format.h>
#include <mmdeviceapi.h>
#include <mmreg.h>

#include <chrono>
#include <utility>
#include <vector>

#include "player/devices/capture.h"

namespace mainimage {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPollInterval(10);  // This is the period of Windows' audio engine.
constexpr std::chrono::milliseconds kSilenceDelay(100);
constexpr std::chrono::seconds kDefaultDeviceInterval(1);
constexpr REFERENCE_TIME kBufferDuration = 2'000'000;  // This is 0.2 s.

/// A stream from the default device, which lives on the DeviceReader's thread.
class WasapiRecorder {
 public:
  explicit WasapiRecorder(AudioInput input) : input_(input) {
    check(CoCreateInstance(__uuidof(MMDeviceEnumerator), nullptr, CLSCTX_ALL, IID_PPV_ARGS(&devices_)));
  }

  void run(const std::stop_token& stop, const DeviceReader<CapturedAudio>::Publish& publish) {
    for (Clock::time_point nextCheck, lastPacket; !stop.stop_requested();
         std::this_thread::sleep_for(kPollInterval)) {
      const Clock::time_point now = Clock::now();
      if (now >= nextCheck) {
        nextCheck = now + kDefaultDeviceInterval;
        followDefaultDevice();
      }
      while (takePacket()) lastPacket = now;
      // An output sends no packets while nothing plays.
      if (now - lastPacket > kSilenceDelay) captured_.window = {};
      publish(captured_);
    }
  }

 private:
  void followDefaultDevice() {
    const bool isOutput = input_ == AudioInput::SystemOutput;
    ComPtr<IMMDevice> device;
    check(devices_->GetDefaultAudioEndpoint(isOutput ? eRender : eCapture, eConsole, &device));
    wchar_t* idText = nullptr;
    check(device->GetId(&idText));
    if (const std::string id = takeComString(idText); id == std::exchange(deviceId_, id)) return;

    const WAVEFORMATEX format = {.wFormatTag = WAVE_FORMAT_IEEE_FLOAT,
                                 .nChannels = 2,
                                 .nSamplesPerSec = kSampleRate,
                                 .nAvgBytesPerSec = kSampleRate * sizeof(StereoSample),
                                 .nBlockAlign = sizeof(StereoSample),
                                 .wBitsPerSample = 32};
    const DWORD flags = AUDCLNT_STREAMFLAGS_AUTOCONVERTPCM | AUDCLNT_STREAMFLAGS_SRC_DEFAULT_QUALITY |
                        (isOutput ? AUDCLNT_STREAMFLAGS_LOOPBACK : 0);
    capture_.Reset();
    check(device->Activate(__uuidof(IAudioClient), CLSCTX_ALL, nullptr, IID_PPV_ARGS_Helper(&client_)));
    check(client_->Initialize(AUDCLNT_SHAREMODE_SHARED, flags, kBufferDuration, 0, &format, nullptr));
    check(client_->GetService(IID_PPV_ARGS(&capture_)));
    check(client_->Start());
  }

  /// Returns false if no packet is waiting.
  bool takePacket() {
    BYTE* bytes = nullptr;
    UINT32 count = 0;
    DWORD flags = 0;
    check(capture_->GetBuffer(&bytes, &count, &flags, nullptr, nullptr));
    if (count == 0) return false;
    if ((flags & AUDCLNT_BUFFERFLAGS_SILENT) != 0) {
      captured_.append(std::vector<StereoSample>(count));
    } else {
      captured_.append({reinterpret_cast<const StereoSample*>(bytes), count});
    }
    check(capture_->ReleaseBuffer(count));
    return true;
  }

  void check(HRESULT result) const {
    if (SUCCEEDED(result)) return;
    if (result == HRESULT_FROM_WIN32(ERROR_NOT_FOUND) || result == AUDCLNT_E_DEVICE_INVALIDATED)
      failToRecord(input_, kAudioDeviceMissing);
    if (result == E_ACCESSDENIED)
      failToRecord(input_, "Let desktop apps use it, in Settings > Privacy > Microphone.");
    if (result == AUDCLNT_E_DEVICE_IN_USE)
      failToRecord(input_, "Another program has sole use of the device.");
    failToRecord(input_, fmt::format("WASAPI reports error {:#x}.", static_cast<std::uint32_t>(result)));
  }

  AudioInput input_;
  CapturedAudio captured_;
  ComApartment apartment_;
  ComPtr<IMMDeviceEnumerator> devices_;
  std::string deviceId_;
  ComPtr<IAudioClient> client_;
  ComPtr<IAudioCaptureClient> capture_;
};

}  // namespace

void recordAudio(AudioInput input, const std::stop_token& stop,
                 const DeviceReader<CapturedAudio>::Publish& publish) {
  WasapiRecorder(input).run(stop, publish);
}

}  // namespace mainimage
