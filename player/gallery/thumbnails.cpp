#include "player/gallery/thumbnails.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "player/devices/desktop.h"
#include "runtime/export/image/image_encoder.h"

namespace mainimage {
namespace {

constexpr int kMaxLookUpsPerFrame = 12;
constexpr std::size_t kMaxThumbnailTextures = 256;
constexpr int kThumbnailQuality = 90;
constexpr std::chrono::milliseconds kMovingThumbnailPeriod(33);
// Ending a job costs a new process, so one that is no longer wanted gets this long to finish.
constexpr std::chrono::seconds kUnwantedJobTime(1);
constexpr std::chrono::seconds kIdleProcessTime(3);

/// A crash or a timeout may have been the machine's fault, so it is remembered only for the day.
std::string crashKeyOf(const std::string& key) {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return fmt::format("{} crashed on {}", key, today.time_since_epoch().count());
}

void showImage(Thumbnails::Thumbnail& thumbnail, const Image& image) {
  if (!thumbnail.texture) thumbnail.texture.emplace(gl::TextureLayout{image.size});
  thumbnail.texture->upload(image.texels.data());
}

}  // namespace

Thumbnails::Thumbnails(GalleryOptions options, DiskCache cache)
    : options_(std::move(options)), cache_(std::move(cache)) {
  // There are always two, so that neither a shader that hangs nor the one that moves holds up the others.
  workers_.resize(std::clamp(std::thread::hardware_concurrency() / 2, 2U, 5U));
  for (std::jthread& worker : workers_) worker = std::jthread(std::bind_front(&Thumbnails::work, this));
}

Thumbnails::~Thumbnails() {
  clear();
}

std::string Thumbnails::keyOf(const CatalogItem& item) const {
  const ShaderAddress& address = item.address;
  return fmt::format("{} {} {}\n{}\n{}\n{}", options_.version, address.number, item.stamp,
                     fmt::join(options_.optionsFor(address), " "), address.path, address.text);
}

const Thumbnails::Thumbnail& Thumbnails::still(const CatalogItem& item) {
  std::string key = keyOf(item);
  Entry& entry = entries_[key];
  entry.lastUse = frame_;
  if (!item.isRead) return entry.thumbnail;
  if (!entry.wasLookedUp && ++lookUpsInFrame_ <= kMaxLookUpsPerFrame) lookUp(key, entry);
  if (entry.wasLookedUp && !entry.isFinal) askedFor_.push_back({std::move(key), item.address});
  return entry.thumbnail;
}

const Thumbnails::Thumbnail& Thumbnails::moving(const CatalogItem& item) {
  std::string key = keyOf(item) + " moving";
  Entry& entry = entries_[key];
  entry.lastUse = frame_;
  if (!entry.isFinal) askedFor_.insert(askedFor_.begin(), {std::move(key), item.address, true});
  return entry.thumbnail;
}

void Thumbnails::endFrame(bool mayDraw) {
  hasLookUpsLeft_ = std::exchange(lookUpsInFrame_, 0) > kMaxLookUpsPerFrame;
  const bool isFull = entries_.size() > kMaxThumbnailTextures;
  std::erase_if(entries_, [&](const auto& each) {
    return each.second.lastUse < frame_ && (isFull || !each.second.wasLookedUp);
  });
  ++frame_;
  if (!mayDraw) askedFor_.clear();

  const std::scoped_lock lock(mutex_);
  wanted_ = std::exchange(askedFor_, {});
  std::erase_if(wanted_,
                [&](const Job& job) { return arrived_.contains(job.key) && arrived_[job.key].isFinal; });
  for (auto& [key, job] : running_) {
    if (std::ranges::count(wanted_, key, &Job::key) == 0 && Clock::now() > job.lastFrame + kUnwantedJobTime)
      job.stop.request_stop();
  }
  if (!wanted_.empty()) hasJobs_.notify_all();
}

void Thumbnails::clear() {
  entries_.clear();
  hasLookUpsLeft_ = false;
  const std::scoped_lock lock(mutex_);
  wanted_.clear();
  for (auto& [key, job] : running_) job.stop.request_stop();
}

bool Thumbnails::poll() {
  const std::scoped_lock lock(mutex_);
  bool hasChanged = hasLookUpsLeft_;
  for (const auto& [key, arrival] : std::exchange(arrived_, {})) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) continue;
    Entry& entry = found->second;
    if (arrival.frame.image) showImage(entry.thumbnail, *arrival.frame.image);
    entry.thumbnail.error = arrival.frame.error;
    entry.isFinal = arrival.isFinal;
    hasChanged = true;
  }
  return hasChanged;
}

void Thumbnails::lookUp(const std::string& key, Entry& entry) const {
  entry.wasLookedUp = true;
  if (const std::optional<std::string> jpeg = cache_.find(key)) {
    showImage(entry.thumbnail, decodeImage(*jpeg, "a thumbnail"));
  } else {
    entry.thumbnail.error = cache_.find(crashKeyOf(key)).value_or("");
  }
  entry.isFinal = entry.thumbnail.texture || !entry.thumbnail.error.empty();
}

void Thumbnails::store(const std::string& key, const ThumbnailFrame& frame) const {
  if (frame.hasCrashed) cache_.store(crashKeyOf(key), frame.error);
  if (frame.image) cache_.store(key, encodeJpeg(*frame.image, kThumbnailQuality));
}

void Thumbnails::work(const std::stop_token& stop) {
  ThumbnailProcess process(options_.thumbnailCommand);
  const auto nextJob = [&] {
    return std::ranges::find_if(wanted_, [&](const Job& job) { return !running_.contains(job.key); });
  };
  const auto hasJob = [&] { return nextJob() != wanted_.end(); };
  for (std::unique_lock lock(mutex_);;) {
    if (!hasJobs_.wait_for(lock, stop, kIdleProcessTime, hasJob)) {
      lock.unlock();
      process.end();
      lock.lock();
      if (!hasJobs_.wait(lock, stop, hasJob)) return;
    }
    const Job job = *nextJob();
    const std::stop_token jobStop = running_[job.key].stop.get_token();
    lock.unlock();
    run(job, process, jobStop);
    lock.lock();
    running_.erase(job.key);
  }
}

void Thumbnails::run(const Job& job, ThumbnailProcess& process, const std::stop_token& stop) {
  std::optional<ThumbnailFrame> frame = process.firstFrame(job.address, stop);
  if (frame && !job.moves) store(job.key, *frame);
  for (Clock::time_point last = Clock::now(); frame;) {
    const bool isFinal = !job.moves || !frame->image || frame->isStill;
    if (!deliver(job.key, {std::move(*frame), isFinal})) return;
    std::this_thread::sleep_until(last + kMovingThumbnailPeriod);
    const Clock::time_point before = std::exchange(last, Clock::now());
    frame = process.nextFrame(std::chrono::duration<double>(last - before).count(), stop);
  }
}

bool Thumbnails::deliver(const std::string& key, Arrival arrival) {
  const std::scoped_lock lock(mutex_);
  if (arrival.isFinal) std::erase_if(wanted_, [&](const Job& job) { return job.key == key; });
  arrived_[key] = std::move(arrival);
  running_.at(key).lastFrame = Clock::now();
  wakeEventLoop();
  return std::ranges::count(wanted_, key, &Job::key) > 0;
}

}  // namespace mainimage
