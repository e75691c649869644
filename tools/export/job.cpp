#include "tools/export/job.h"

namespace mainimage {

FrameInput Job::inputOf(std::int64_t frame, int blurSample) const {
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

FrameRange Job::framesOf(Shard shard) const {
  return {frameCount * (shard.number - 1) / shard.count, frameCount * shard.number / shard.count};
}

}  // namespace mainimage
