// Windows' notifications need each folder to stay open, which keeps it and the folders above it from being
// deleted or renamed, and they do not say when a writer has finished. So the few watched files are polled,
// and one counts as saved once it has changed and then stayed the same.
#include "compat/os/file_watcher.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "compat/os/file_versions.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::duration kMinPollPeriod = std::chrono::milliseconds(40);
constexpr int kRestPerPollTime = 50;  // A large folder or a network disk is polled less often.

}  // namespace

class FileWatcher::Listener {
 public:
  explicit Listener(FileWatcher& owner) : owner_(owner) {}

  void watch(const std::set<fs::path>& paths, fs::file_time_type readAt) {
    const std::lock_guard lock(mutex_);
    std::erase_if(versions_, [&](const auto& entry) { return !paths.contains(entry.first); });
    for (const fs::path& path : paths) {
      if (versions_.contains(path)) continue;
      const std::size_t version = versionOf(path);
      versions_[path] = {version, version};
      if (wasWrittenSince(path, readAt)) owner_.reportChange();
    }
  }

 private:
  struct Versions {
    std::size_t reported = 0;
    std::size_t lastSeen = 0;
  };

  void poll(const std::stop_token& stop) {
    std::condition_variable_any stopped;
    for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
      const Clock::time_point start = Clock::now();
      bool isSaved = false;
      for (auto& [path, versions] : versions_) {
        const std::size_t version = versionOf(path);
        if (std::exchange(versions.lastSeen, version) == version)
          isSaved |= std::exchange(versions.reported, version) != version;
      }
      if (isSaved) owner_.reportChange();
      const auto rest = std::clamp<Clock::duration>(kRestPerPollTime * (Clock::now() - start), kMinPollPeriod,
                                                    kNetworkPollPeriod);
      stopped.wait_for(lock, stop, rest, [] { return false; });
    }
  }

  FileWatcher& owner_;
  std::mutex mutex_;
  std::map<fs::path, Versions> versions_;
  std::jthread thread_{[this](const std::stop_token& stop) { poll(stop); }};
};

FileWatcher::FileWatcher(std::function<void()> onChange)
    : onChange_(std::move(onChange)), listener_(std::make_unique<Listener>(*this)) {}

FileWatcher::~FileWatcher() = default;

bool FileWatcher::watch(const std::vector<fs::path>& paths, fs::file_time_type readAt) {
  listener_->watch(watchablePaths(paths), readAt);
  return true;
}

}  // namespace mainimage
