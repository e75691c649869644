#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "compat/os/disk_cache.h"
#include "player/gallery/catalog.h"
#include "player/gallery/thumbnail_process.h"
#include "runtime/gl/texture.h"

namespace mainimage {

struct GalleryOptions {
  std::string version;  // Another version of the program does not use what this one has cached.
  std::vector<std::string> thumbnailCommand;  // See ThumbnailProcess.
  /// Returns the options that a shader is loaded with, since other options give another image.
  std::function<std::vector<std::string>(const ShaderAddress&)> optionsFor;
};

/// The gallery's images. They come from the cache, or are drawn in the background, which wakes the event
/// loop. Only those that were asked for in the last frame are drawn, in that order. Use it on the window's
/// thread.
class Thumbnails {
 public:
  struct Thumbnail {
    std::optional<gl::Texture> texture;  // Its top row comes first.
    std::string error;
  };

  Thumbnails(GalleryOptions options, DiskCache cache);
  ~Thumbnails();

  /// Both return what is there so far, which stays valid until the next endFrame().
  const Thumbnail& still(const CatalogItem& item);
  const Thumbnail& moving(const CatalogItem& item);
  /// Starts and stops the drawing to suit the calls since the last one. Nothing starts unless `mayDraw`.
  void endFrame(bool mayDraw);
  /// Stops all work and frees the textures.
  void clear();
  /// Takes over the images that have arrived, and returns whether the gallery must be drawn again.
  bool poll();

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    Thumbnail thumbnail;
    bool wasLookedUp = false;
    bool isFinal = false;
    std::int64_t lastUse = 0;
  };

  struct Job {
    std::string key;
    ShaderAddress address;
    bool moves = false;
  };

  struct RunningJob {
    std::stop_source stop;
    Clock::time_point lastFrame = Clock::now();
  };

  struct Arrival {
    ThumbnailFrame frame;
    bool isFinal = true;
  };

  [[nodiscard]] std::string keyOf(const CatalogItem& item) const;
  void lookUp(const std::string& key, Entry& entry) const;
  void store(const std::string& key, const ThumbnailFrame& frame) const;
  void work(const std::stop_token& stop);
  void run(const Job& job, ThumbnailProcess& process, const std::stop_token& stop);
  /// Returns whether the job is still wanted.
  bool deliver(const std::string& key, Arrival arrival);

  GalleryOptions options_;
  DiskCache cache_;
  std::map<std::string, Entry> entries_;
  std::vector<Job> askedFor_;
  std::int64_t frame_ = 0;
  int lookUpsInFrame_ = 0;
  bool hasLookUpsLeft_ = false;

  std::mutex mutex_;  // This guards the three containers below.
  std::condition_variable_any hasJobs_;
  std::vector<Job> wanted_;
  std::map<std::string, RunningJob> running_;
  std::map<std::string, Arrival> arrived_;
  std::vector<std::jthread> workers_;
};

}  // namespace mainimage
