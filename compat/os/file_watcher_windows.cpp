// Windows says only that something in a folder has changed, and not when a writer has finished. So the
// watched files are compared with their earlier versions, and count as saved once they have stopped changing.
#include "compat/os/file_watcher.h"

#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "compat/os/file_versions.h"
#include "compat/os/windows.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::milliseconds kSettlingTime(30);

using Notification = std::shared_ptr<void>;

/// Returns null if the folder cannot be watched.
Notification notificationFor(const fs::path& folder) {
  const HANDLE handle =
      FindFirstChangeNotificationW(folder.c_str(), FALSE,
                                   FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                                       FILE_NOTIFY_CHANGE_LAST_WRITE | FILE_NOTIFY_CHANGE_SIZE);
  return handle == INVALID_HANDLE_VALUE ? nullptr : Notification(handle, FindCloseChangeNotification);
}

bool isOnNetworkDrive(const fs::path& folder) {
  return !folder.has_root_name() || GetDriveTypeW(folder.root_path().c_str()) == DRIVE_REMOTE;
}

}  // namespace

class FileWatcher::Listener {
 public:
  explicit Listener(FileWatcher& owner) : owner_(owner) {}
  ~Listener() {
    thread_.request_stop();
    SetEvent(wake_.get());
  }

  void watch(const std::set<fs::path>& paths, fs::file_time_type readAt) {
    const std::lock_guard lock(mutex_);
    std::map<fs::path, Versions> versions;
    for (const fs::path& path : paths) {
      const auto known = versions_.find(path);
      const bool isNew = known == versions_.end();
      const std::size_t version = isNew ? versionOf(path) : 0;
      versions[path] = isNew ? Versions{version, version} : known->second;
      if (isNew && wasWrittenSince(path, readAt)) owner_.reportChange();
    }
    versions_ = std::move(versions);
    SetEvent(wake_.get());
  }

 private:
  struct Versions {
    std::size_t reported = 0;
    std::size_t lastSeen = 0;
  };

  void listen(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      // The folders are opened anew each time, because an open one could not be deleted and made again.
      std::vector<Notification> notifications;
      std::vector<HANDLE> handles = {wake_.get()};
      bool needsPolling = false;
      for (const fs::path& folder : folders()) {
        const Notification& added = notifications.emplace_back(
            handles.size() < MAXIMUM_WAIT_OBJECTS ? notificationFor(folder) : nullptr);
        if (added) handles.push_back(added.get());
        needsPolling |= !added || isOnNetworkDrive(folder);
      }
      if (compareVersions()) {
        notifications.clear();
        std::this_thread::sleep_for(kSettlingTime);
      } else {
        WaitForMultipleObjects(handles.size(), handles.data(), FALSE,
                               needsPolling ? kNetworkPollPeriod.count() : INFINITE);
      }
    }
  }

  std::set<fs::path> folders() {
    const std::lock_guard lock(mutex_);
    std::set<fs::path> folders;
    std::error_code ignored;
    for (const auto& [path, versions] : versions_)
      folders.insert(fs::is_directory(path, ignored) ? path : path.parent_path());
    return folders;
  }

  /// Reports the files that have settled, and returns whether any is still changing.
  bool compareVersions() {
    const std::lock_guard lock(mutex_);
    bool isSaved = false;
    bool isChanging = false;
    for (auto& [path, versions] : versions_) {
      const std::size_t version = versionOf(path);
      if (std::exchange(versions.lastSeen, version) != version) {
        isChanging = true;
      } else {
        isSaved |= std::exchange(versions.reported, version) != version;
      }
    }
    if (isSaved) owner_.reportChange();
    return isChanging;
  }

  FileWatcher& owner_;
  Handle wake_{CreateEventW(nullptr, FALSE, FALSE, nullptr)};
  std::mutex mutex_;
  std::map<fs::path, Versions> versions_;
  std::jthread thread_{[this](const std::stop_token& stop) { listen(stop); }};
};

FileWatcher::FileWatcher(std::function<void()> onChange)
    : onChange_(std::move(onChange)), listener_(std::make_unique<Listener>(*this)) {}

FileWatcher::~FileWatcher() = default;

bool FileWatcher::watch(const std::vector<fs::path>& paths, fs::file_time_type readAt) {
  listener_->watch(watchablePaths(paths), readAt);
  return true;  // What cannot be watched is polled.
}

}  // namespace mainimage
