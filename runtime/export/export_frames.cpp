#include "runtime/export/export_frames.h"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include "runtime/export/accumulator.h"
#include "runtime/export/frame_packer.h"
#include "runtime/gl/readback.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxBytesInFlight = std::size_t{512} << 20;
// Without a wait now and then, a long replay would run far ahead of the GPU and of Ctrl-C.
constexpr std::int64_t kSkipsBetweenWaits = 16;

/// Carries frames from the GPU to the sink through a ring of buffers.
class ReadbackRing {
 public:
  ReadbackRing(const gl::Device& device, const FramePacker& packer, FrameSink& sink)
      : device_(device), packer_(packer), sink_(sink) {
    const std::size_t writers = sink.needsOrder() ? 2 : std::max(std::thread::hardware_concurrency(), 1U);
    capacity_ = std::clamp<std::size_t>(kMaxBytesInFlight / packer.packedBytes(), 2, writers + 2);
  }

  void send(gl::Canvas& canvas, const gl::Texture& picture, std::int64_t frame) {
    if (slots_.size() < capacity_) slots_.push_back({gl::Readback(device_, packer_.packedBytes())});
    Slot& slot = slots_[sent_++ % capacity_];
    if (slot.written.valid()) slot.written.get();
    slot.frame = frame;
    slot.readback.start(canvas, packer_.pack(canvas, picture));
    // Only now wait for the frame before, so that the GPU always has work.
    handOver();
    arriving_ = &slot;
  }

  void drain() {
    handOver();
    for (Slot& slot : slots_) {
      if (slot.written.valid()) slot.written.get();
    }
  }

  ~ReadbackRing() {
    for (Slot& slot : slots_) {
      if (slot.written.valid()) slot.written.wait();
    }
  }

 private:
  struct Slot {
    gl::Readback readback;
    std::int64_t frame = 0;
    std::shared_future<void> written;
  };

  void handOver() {
    Slot* slot = std::exchange(arriving_, nullptr);
    if (slot == nullptr) return;
    auto write = [this, bytes = slot->readback.wait(), frame = slot->frame, before = lastWritten_]() mutable {
      // Letting go of it keeps the futures from forming an endless chain.
      if (before.valid()) std::exchange(before, {}).get();
      sink_.write(packer_.frameIn(bytes, frame));
    };
    slot->written = std::async(std::launch::async, std::move(write));
    if (sink_.needsOrder()) lastWritten_ = slot->written;
  }

  const gl::Device& device_;
  const FramePacker& packer_;
  FrameSink& sink_;
  std::size_t capacity_;
  std::size_t sent_ = 0;
  std::deque<Slot> slots_;
  Slot* arriving_ = nullptr;
  std::shared_future<void> lastWritten_;
};

}  // namespace

bool exportFrames(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& options,
                  const Job& job, FrameRange range, FrameSink& sink, const ProgressCallback& watcher) {
  while (range.count() > 0 && !sink.wants(range.end - 1)) --range.end;
  const std::int64_t first = shader->plan.hasFeedback() && range.count() > 0 ? 0 : range.first;

  Renderer renderer(shader, job.drawnSize());
  Accumulator accumulator(renderer, job, options.stage, options.cache);
  const FramePacker packer(shader->device, options.cache, options.stage, sink.layout(), job.size);
  ReadbackRing ring(shader->device, packer, sink);
  std::int64_t frame = first;
  for (; frame < range.end && (!watcher || watcher(frame - first, range.end - first)); ++frame) {
    if (frame >= range.first && sink.wants(frame)) {
      ring.send(renderer.canvas(), accumulator.draw(frame), frame);
    } else if (shader->plan.hasFeedback()) {
      accumulator.skip(frame);
      if (frame % kSkipsBetweenWaits == kSkipsBetweenWaits - 1) glFinish();
    }
  }
  ring.drain();
  sink.finish(frame == range.end);
  return frame == range.end;
}

}  // namespace mainimage
