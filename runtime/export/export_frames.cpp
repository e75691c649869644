#include "runtime/export/export_frames.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "runtime/export/accumulator.h"
#include "runtime/export/frame_packer.h"
#include "runtime/export/tiles.h"
#include "runtime/gl/readback.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxBytesInFlight = std::size_t{512} << 20;
constexpr std::chrono::milliseconds kSlowFrame(500);

/// Carries frames from the GPU to the sink through a ring of buffers.
class ReadbackRing {
 public:
  ReadbackRing(const gl::Device& device, const FramePacker& packer, FrameSink& sink, StopGate& gate)
      : device_(device), packer_(packer), sink_(sink), gate_(gate) {
    const std::size_t writers = sink.needsOrder() ? 2 : std::max(std::thread::hardware_concurrency(), 1U);
    capacity_ = std::clamp<std::size_t>(kMaxBytesInFlight / packer.packedBytes(), 2, writers + 2);
  }

  void send(gl::Canvas& canvas, const gl::Texture& image, std::int64_t frame) {
    Slot& slot = takeFreeSlot();
    if (slot.written.valid()) slot.written.get();
    slot.frame = frame;
    slot.readback.start(canvas, packer_.pack(canvas, image));
    // This frame is queued before the wait for the previous one, so that the GPU stays busy.
    submitToSink();
    inFlight_ = &slot;
    // A slow or already finished frame is written at once, so that it is kept if the next is interrupted.
    const auto now = std::chrono::steady_clock::now();
    if (now - std::exchange(lastSend_, now) > kSlowFrame || slot.readback.isReady()) submitToSink();
  }

  void drain() {
    submitToSink();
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

  /// Any slot will do, so one slow write does not leave the other cores idle.
  Slot& takeFreeSlot() {
    std::unique_lock lock(mutex_);
    if (freeSlots_.empty() && slots_.size() < capacity_) {
      lock.unlock();
      return slots_.emplace_back(Slot{gl::Readback(device_, packer_.packedBytes())});
    }
    hasFreeSlot_.wait(lock, [this] { return !freeSlots_.empty(); });
    Slot& slot = *freeSlots_.front();
    freeSlots_.pop_front();
    return slot;
  }

  void release(Slot* slot) {
    const std::scoped_lock lock(mutex_);
    freeSlots_.push_back(slot);
    hasFreeSlot_.notify_one();
  }

  void submitToSink() {
    Slot* slot = std::exchange(inFlight_, nullptr);
    if (slot == nullptr) return;
    const std::uint8_t* bytes = slot->readback.wait();
    auto write = [this, bytes, slot, previous = lastWritten_, ticket = gate_.enter()]() mutable {
      const std::shared_ptr<Slot> used(slot, std::bind_front(&ReadbackRing::release, this));
      // The future keeps this closure alive, so it must let go of the ticket and of the previous future.
      const std::shared_ptr<void> held = std::move(ticket);
      if (previous.valid()) std::exchange(previous, {}).get();
      sink_.write(packer_.frameIn(bytes, slot->frame));
    };
    slot->written = std::async(std::launch::async, std::move(write));
    if (sink_.needsOrder()) lastWritten_ = slot->written;
  }

  const gl::Device& device_;
  const FramePacker& packer_;
  FrameSink& sink_;
  StopGate& gate_;
  std::size_t capacity_;
  std::deque<Slot> slots_;
  std::mutex mutex_;  // This guards freeSlots_.
  std::condition_variable hasFreeSlot_;
  std::deque<Slot*> freeSlots_;
  Slot* inFlight_ = nullptr;
  std::shared_future<void> lastWritten_;
  std::chrono::steady_clock::time_point lastSend_ = std::chrono::steady_clock::now();
};

}  // namespace

Diagnostics exportFrames(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& options,
                         const Job& job, Range range, FrameSink& sink, StopGate& gate,
                         const ProgressCallback& onProgress, bool isTiled) {
  while (range.count() > 0 && !sink.wants(range.end - 1)) --range.end;
  if (range.count() == 0) return {};
  const std::int64_t first = shader->plan.hasFeedback() ? -job.input.prerollFrames() : range.first;

  const std::optional<Size> tileSize = isTiled ? chooseTileSize(*shader, job) : std::nullopt;
  Accumulator accumulator(shader, options, job, {sink.isLinear(), tileSize});
  const FramePacker packer(shader->device, options.cache, options.stage, sink.layout(), job.size);
  ReadbackRing ring(shader->device, packer, sink, gate);
  std::optional<BandWriter> bands;
  if (isTiled) bands.emplace(accumulator, job.size, tileSize.value_or(job.size), sink, gate);
  const int steps = bands ? bands->bandCount() : 1;
  std::int64_t frame = first;
  try {
    for (; frame < range.end; ++frame) {
      const auto report = [&](int step) {
        if (const auto ticket = gate.enter(); onProgress)
          onProgress((frame - first) * steps + step, (range.end - first) * steps);
      };
      report(0);
      if (frame < range.first || !sink.wants(frame)) {
        if (shader->plan.hasFeedback()) accumulator.skip(frame);
      } else if (bands) {
        bands->send(frame, report);
      } else {
        ring.send(accumulator.canvas(), accumulator.draw(frame), frame);
      }
    }
  } catch (TunedLoopCut& cut) {
    ring.drain();
    cut.firstUnwrittenFrame = std::max(frame, range.first);
    throw;
  }
  ring.drain();
  return accumulator.warnings();
}

}  // namespace mainimage
