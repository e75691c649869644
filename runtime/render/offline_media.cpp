#include "runtime/render/offline_media.h"

namespace mainimage {

OfflineMedia::OfflineMedia(const CompiledShader& shader, Clock clock)
    : clock_(std::move(clock)), feedbackSources_(shader.liveSources(true)) {
  for (const LiveSource& source : shader.liveSources()) {
    if (const std::optional<SignalId> signal = boundSignalOf(source)) {
      signals_[source] = *signal;
      continue;
    }
    const std::optional<FfmpegInput> file = findLiveFile(shader.media, shader.shader, source);
    if (isAudio(source.kind)) {
      Audio& audio = audio_[source];
      if (file) audio.file.emplace(*file, clock_(0));
    } else if (file) {
      videos_[source].file = *file;
    }
  }
}

LiveInputs OfflineMedia::inputsOf(std::int64_t frame, bool onlyFeedback) {
  const auto isNeeded = [&](const LiveSource& source) {
    return !onlyFeedback || feedbackSources_.contains(source);
  };
  const double seconds = clock_(frame);
  for (auto& [source, video] : videos_) {
    if (isNeeded(source) && !video.decoder) video.decoder.emplace(video.file, seconds);
  }
  LiveInputs inputs;
  for (const auto& [source, signal] : signals_) {
    if (isNeeded(source)) inputs[source] = testSignal(source.kind, seconds, signal);
  }
  for (auto& [source, audio] : audio_) {
    if (isNeeded(source)) inputs[source] = audioOf(audio, frame);
  }
  for (auto& [source, video] : videos_) {
    if (!isNeeded(source)) continue;
    inputs[source] = video.decoder->frameAt(seconds, ReadMode::Blocking).value();
    if (source.kind == ChannelKind::Webcam) inputs[source].seconds = 0;
  }
  return inputs;
}

void OfflineMedia::resetSmoothing() {
  for (auto& entry : audio_) entry.second.analyser = {};
}

LiveFrame OfflineMedia::audioOf(Audio& audio, std::int64_t frame) const {
  if (!audio.file) return {audio.analyser.texture()};
  // The spectrum is smoothed from frame to frame, so skipped frames must be analysed too.
  for (AudioWindow window; audio.nextFrame <= frame; ++audio.nextFrame) {
    audio.file->read(sampleAt(clock_(audio.nextFrame)) - std::ssize(window), window);
    audio.analyser.update(window);
  }
  return audio.analyser.frame(audio.file->positionAt(clock_(frame)));
}

}  // namespace mainimage
