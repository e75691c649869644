#include "runtime/export/timing.h"

#include <thread>

#include "compat/os/cpu.h"
#include "runtime/export/export_frames.h"
#include "runtime/render/renderer.h"

namespace mainimage {
namespace {

// After these frames an export has allocated its buffers, which a short run would otherwise measure.
constexpr std::int64_t kWarmUpFrames = 4;

/// Measures the time between frames, and discards their pixels.
class TimingSink : public FrameSink {
 public:
  void write(const Frame& frame) override {
    const double lap = stopwatch_.lap();
    if (frame.number >= kWarmUpFrames) total_ += lap;
  }

  [[nodiscard]] double total() const { return total_; }

 private:
  Stopwatch stopwatch_;
  double total_ = 0;
};

}  // namespace

double cpuTimeAfterDrawing() {
  glFinish();
  // The system counts a thread's time when it stops running, which the driver's threads are about to do.
  std::this_thread::sleep_for(std::chrono::microseconds(500));
  return cpuMilliseconds();
}

FrameTimes timeFrames(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& options,
                      const Job& job) {
  const auto count = static_cast<double>(job.frameCount);
  const Range all = {0, kWarmUpFrames + job.frameCount};
  FrameTimes times;
  Stopwatch stopwatch;
  Renderer renderer(shader, job.size);
  renderer.draw(job.input.at(0));
  glFinish();
  times.firstFrame = stopwatch.lap();

  // Every measurement plays the same frames from the same state.
  const auto warmUp = [&] {
    renderer.rewind();
    for (std::int64_t frame = job.input.earliestFrame(shader->plan.hasFeedback()); frame < 0; ++frame)
      renderer.draw(job.input.at(frame), Passes::OnlyFeedback);
    for (std::int64_t frame = 0; frame < kWarmUpFrames; ++frame) renderer.draw(job.input.at(frame));
    glFinish();
    stopwatch.lap();
  };
  const auto measure = [&](const auto& afterFrame) {
    for (std::int64_t frame = kWarmUpFrames; frame < all.end; ++frame) {
      renderer.draw(job.input.at(frame));
      afterFrame();
    }
    glFinish();
    return stopwatch.lap() / count;
  };
  warmUp();
  const double cpuBefore = cpuTimeAfterDrawing();
  stopwatch.lap();
  times.frame = measure(glFlush);  // Without a flush, a driver may drop a frame that the next overwrites.
  times.frameCpu = (cpuTimeAfterDrawing() - cpuBefore) / count;

  std::vector<std::uint8_t> pixels(renderer.image().layout().readbackBytes());
  const auto readPlainly = [&] { renderer.canvas().readInto(renderer.image(), pixels.data()); };
  readPlainly();
  warmUp();
  times.plainReadback = measure(readPlainly);

  // Waiting for each pass works on every driver; timer queries are missing from OpenGL ES.
  warmUp();
  renderer.observePasses([&](const Step& step) {
    glFinish();
    times.passes[step.target] += stopwatch.lap() / count;
  });
  measure([] {});

  TimingSink sink;
  StopGate gate;
  exportFrames(shader, options, job, all, sink, gate);
  times.delivered = sink.total() / count;
  return times;
}

}  // namespace mainimage
