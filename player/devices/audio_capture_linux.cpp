// Records through PulseAudio, or PipeWire's server for it.
#include <pulse/pulseaudio.h>

#include <utility>

#include "player/devices/capture.h"

namespace mainimage {
namespace {

constexpr std::uint32_t kSamplesPerDelivery = 512;
constexpr std::uint32_t kServerDefault = -1;
constexpr int kNoTimeout = -1;

struct ClosePulse {
  void operator()(pa_mainloop* loop) const { pa_mainloop_free(loop); }
  void operator()(pa_context* context) const {
    pa_context_disconnect(context);
    pa_context_unref(context);
  }
  void operator()(pa_stream* stream) const {
    pa_stream_disconnect(stream);
    pa_stream_unref(stream);
  }
  void operator()(pa_operation* operation) const { pa_operation_unref(operation); }
};

template <typename Object>
using Pulse = std::unique_ptr<Object, ClosePulse>;

/// A connection to the sound server, which lives on the DeviceReader's thread.
class PulseRecorder {
 public:
  PulseRecorder(AudioInput input, DeviceReader<CapturedAudio>::Publish publish)
      : input_(input), publish_(std::move(publish)) {}

  void run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { pa_mainloop_wakeup(loop_.get()); });
    if (pa_context_connect(context_.get(), nullptr, PA_CONTEXT_NOAUTOSPAWN, nullptr) < 0) fail();
    while (true) {
      const pa_context_state_t state = pa_context_get_state(context_.get());
      if (!PA_CONTEXT_IS_GOOD(state)) fail();
      if (stream_ && !PA_STREAM_IS_GOOD(pa_stream_get_state(stream_.get()))) fail();
      if (state == PA_CONTEXT_READY && !stream_) watchDefaults();
      if (state == PA_CONTEXT_READY && std::exchange(needsStream_, false)) record();
      if (stream_ && pa_stream_get_state(stream_.get()) == PA_STREAM_READY) takeSamples();
      // Preparing discards earlier wake-ups, so `stop` must be checked after it, or a request could be
      // missed.
      if (pa_mainloop_prepare(loop_.get(), kNoTimeout) < 0) fail();
      if (stop.stop_requested()) return;
      if (pa_mainloop_poll(loop_.get()) < 0 || pa_mainloop_dispatch(loop_.get()) < 0) fail();
    }
  }

 private:
  void watchDefaults() {
    const auto onChange = [](pa_context*, pa_subscription_event_type_t, std::uint32_t, void* self) {
      static_cast<PulseRecorder*>(self)->needsStream_ = true;
    };
    pa_context_set_subscribe_callback(context_.get(), onChange, this);
    Pulse<pa_operation>(pa_context_subscribe(context_.get(), PA_SUBSCRIPTION_MASK_SERVER, nullptr, nullptr))
        .reset();
  }

  void record() {
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, kSampleRate, 2};
    const pa_buffer_attr buffering = {.maxlength = kServerDefault,
                                      .fragsize = kSamplesPerDelivery * sizeof(StereoSample)};
    // Without DONT_MOVE, the server would switch to the microphone when the monitored output disappears.
    const auto flags = static_cast<pa_stream_flags_t>(PA_STREAM_ADJUST_LATENCY | PA_STREAM_DONT_MOVE);
    const char* name = input_ == AudioInput::Microphone ? "@DEFAULT_SOURCE@" : "@DEFAULT_MONITOR@";
    stream_.reset(pa_stream_new(context_.get(), "Audio for a shader", &format, nullptr));
    if (!stream_ || pa_stream_connect_record(stream_.get(), name, &buffering, flags) < 0) fail();
  }

  void takeSamples() {
    const void* bytes = nullptr;
    std::size_t count = 0;
    while (pa_stream_peek(stream_.get(), &bytes, &count) == 0 && count > 0) {
      if (bytes != nullptr)
        captured_.append({static_cast<const StereoSample*>(bytes), count / sizeof(StereoSample)});
      captured_.isLoopback = std::string_view(pa_stream_get_device_name(stream_.get())).ends_with(".monitor");
      pa_stream_drop(stream_.get());
      publish_(captured_);
    }
  }

  [[noreturn]] void fail() const {
    const bool hasServer = pa_context_get_state(context_.get()) == PA_CONTEXT_READY;
    failToRecord(input_, hasServer ? kAudioDeviceMissing : "No PulseAudio or PipeWire server is running.");
  }

  AudioInput input_;
  DeviceReader<CapturedAudio>::Publish publish_;
  CapturedAudio captured_;
  Pulse<pa_mainloop> loop_{pa_mainloop_new()};
  Pulse<pa_context> context_{pa_context_new(pa_mainloop_get_api(loop_.get()), "mainimage")};
  Pulse<pa_stream> stream_;
  bool needsStream_ = true;
};

}  // namespace

void recordAudio(AudioInput input, const std::stop_token& stop,
                 const DeviceReader<CapturedAudio>::Publish& publish) {
  PulseRecorder(input, publish).run(stop);
}

}  // namespace mainimage
