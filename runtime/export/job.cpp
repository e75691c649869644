#include "runtime/export/job.h"

#include "runtime/media/audio/samples.h"

namespace mainimage {

RecordedFrame Job::drawnFrame(std::int64_t frame, int blurSample) const {
  RecordedFrame unscaled = input.replay ? input.replay->frames.at(frame) : RecordedFrame{size};
  unscaled.input = input.at(frame, shutter * blurSample / blurSamples);
  const Size from = input.replay ? recordedSize : size;
  return unscaled.scaled(1.0 * drawnSize().width / from.width, 1.0 * drawnSize().height / from.height);
}

std::int64_t Job::sampleOf(std::int64_t frame) const {
  return sampleAt(static_cast<double>(frame) / input.framesPerSecond);
}

FrameRange Job::framesOf(Shard shard) const {
  return {frameCount * (shard.number - 1) / shard.count, frameCount * shard.number / shard.count};
}

}  // namespace mainimage
