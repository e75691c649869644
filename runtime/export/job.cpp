#include "runtime/export/job.h"

#include "runtime/media/audio/samples.h"

namespace mainimage {

FrameInput Job::inputOf(std::int64_t frame, int blurSample) const {
  if (replay) {
    FrameInput input = replayed(frame).input;
    input.seconds += input.secondsSinceLastFrame * shutter * blurSample / blurSamples;
    for (const auto& [name, value] : uniforms) input.uniforms[name] = value;
    return input;
  }
  const double elapsed = (static_cast<double>(frame) + shutter * blurSample / blurSamples) / framesPerSecond;
  FrameInput input{.frame = frame,
                   .seconds = startSeconds + elapsed,
                   .secondsSinceLastFrame = 1 / framesPerSecond,
                   .frameRate = framesPerSecond,
                   .date = startDate + LocalDate::duration(elapsed),
                   .mouse = mouse,
                   .uniforms = uniforms};
  for (double& coordinate : input.mouse.site) coordinate *= supersampling;
  input.mouse.hover = {mouse.hover.x * supersampling, mouse.hover.y * supersampling};
  return input;
}

double Job::secondsOf(std::int64_t frame) const {
  return replay ? replay->frames.at(frame).input.seconds
                : startSeconds + static_cast<double>(frame) / framesPerSecond;
}

std::int64_t Job::sampleOf(std::int64_t frame) const {
  return sampleAt(static_cast<double>(frame) / framesPerSecond);
}

RecordedFrame Job::replayed(std::int64_t frame) const {
  return replay->frames.at(frame).scaled(1.0 * drawnSize().width / recordedSize.width,
                                         1.0 * drawnSize().height / recordedSize.height);
}

FrameRange Job::framesOf(Shard shard) const {
  return {frameCount * (shard.number - 1) / shard.count, frameCount * shard.number / shard.count};
}

}  // namespace mainimage
