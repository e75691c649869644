#include "player/export/video_recorder.h"

#include <algorithm>

#include "player/devices/desktop.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxQueuedFrames = 8;

Job recordingJobFor(Size size, const gl::Device& device) {
  // Most video players need an even size, and a software driver needs the CPU for itself.
  return {.size = {std::max(size.width / 2 * 2, 2), std::max(size.height / 2 * 2, 2)},
          .input = {.framesPerSecond = device.isSoftware ? 30.0 : 60.0}};
}

}  // namespace

VideoRecorder::VideoRecorder(const std::filesystem::path& path, Size size, const gl::Device& device,
                             Mixer* sound)
    : path_(path),
      job_(recordingJobFor(size, device)),
      mixer_(sound),
      sound_(sound != nullptr ? std::make_shared<const ScratchFile>() : nullptr),
      sink_(openSink(OutputName(path.string()), job_, {.sound = sound_, .isSoundLive = true})),
      packer_(device, {}, Stage::Fragment, sink_->layout(), job_.size),
      canvas_(device),
      fitted_({job_.size}),
      encoder_([this] {
        try {
          encode();
          done_.set_value();
        } catch (const std::exception&) {
          done_.set_exception(std::current_exception());
        }
        wakeEventLoop();
      }) {}

void VideoRecorder::update(const gl::Texture& image, bool hasChanged) {
  isLatestStale_ |= hasChanged;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  const std::int64_t dueCount = static_cast<std::int64_t>(elapsed.count() * job_.input.framesPerSecond) + 1;
  if (isStopped_ || dueCount <= frameCount_) return;
  std::unique_lock lock(mutex_);
  const bool hasRoom = queue_.size() < kMaxQueuedFrames;
  lock.unlock();
  addFramesUpTo(dueCount, hasRoom && std::exchange(isLatestStale_, false) ? capture(image) : latest_);
}

void VideoRecorder::stop(const gl::Texture& image) {
  if (isStopped_) return;
  update(image, false);
  addFramesUpTo(frameCount_ + 1, capture(image));
  closeQueue();
}

void VideoRecorder::addFramesUpTo(std::int64_t count, Pixels pixels) {
  addSoundUpTo(job_.sampleOf(count));
  const std::scoped_lock lock(mutex_);
  const auto hold = [&](std::int64_t frames) {
    if (frames == 0) return;
    if (queue_.empty() || queue_.back().pixels != latest_) queue_.push_back({latest_});
    queue_.back().count += frames;
    frameCount_ += frames;
  };
  if (latest_) hold(count - 1 - frameCount_);  // The frames that were missed showed the earlier image.
  latest_ = std::move(pixels);
  hold(count - frameCount_);
  hasWork_.notify_one();
}

VideoRecorder::Pixels VideoRecorder::capture(const gl::Texture& image) {
  const Size full = job_.size;
  canvas_.clear(fitted_, {0, 0, 0, 1});
  if (recordingJobFor(image.size(), {}).size == full) {
    canvas_.copy(image, fitted_);
  } else {
    // After a resize the image keeps its shape, between black bars.
    const double scale =
        std::min(1.0 * full.width / image.size().width, 1.0 * full.height / image.size().height);
    const Size size = RecordedFrame{.size = image.size()}.scaled(scale, scale).size;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.id());
    fitted_.attach(GL_DRAW_FRAMEBUFFER, 0);
    canvas_.present(image, size, framebuffer_.id(), (full.width - size.width) / 2,
                    (full.height - size.height) / 2);
  }
  auto bytes = std::make_shared<std::vector<std::uint8_t>>(packer_.packedBytes());
  std::uint8_t* next = bytes->data();
  for (const gl::Texture* plane : packer_.pack(canvas_, fitted_)) {
    canvas_.readInto(*plane, next);
    next += plane->layout().readbackBytes();
  }
  return bytes;
}

void VideoRecorder::addSoundUpTo(std::int64_t sample) {
  if (mixer_ == nullptr) return;
  std::vector<StereoSample> samples(sample - sampleCount_);
  const std::chrono::duration<double> first(static_cast<double>(std::exchange(sampleCount_, sample)) /
                                            kSampleRate);
  mixer_->fill(samples, start_ + std::chrono::round<TimePoint::duration>(first));
  std::vector<std::int16_t> levels;
  for (const auto& [left, right] : samples) levels.insert(levels.end(), {toInt16(left), toInt16(right)});
  sound_->append(std::as_bytes(std::span(levels)));
}

void VideoRecorder::closeQueue() {
  const std::scoped_lock lock(mutex_);
  isStopped_ = true;
  hasWork_.notify_one();
}

bool VideoRecorder::isFinished() {
  if (result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  result_.get();
  return true;
}

void VideoRecorder::encode() {
  std::int64_t number = 0;
  for (std::unique_lock lock(mutex_);; lock.lock()) {
    hasWork_.wait(lock, [this] { return isStopped_ || !queue_.empty(); });
    if (queue_.empty()) break;
    const HeldFrame held = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    for (std::int64_t i = 0; i < held.count; ++i)
      sink_->write(packer_.frameIn(held.pixels->data(), number++));
  }
  sink_->finish(true);
}

}  // namespace mainimage
