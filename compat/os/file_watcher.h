#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "compat/os/file_descriptor.h"

namespace mainimage {

/// Notices when files have been saved, and is idle in between. It watches their folders, since many
/// editors save by renaming a new file over the old. Files on a network disk are also polled once a second,
/// because the system is not told what other machines write. One thread may use it.
class FileWatcher {
 public:
  /// `onChange` is called on the watcher's own thread.
  explicit FileWatcher(std::function<void()> onChange);
  ~FileWatcher();

  /// Replaces the watched paths. A folder stands for all files in it. A path need not exist yet, but call
  /// this again after each change, since folders may have been created or removed. A newly watched path
  /// counts as changed if it was written after `readAt`. Returns false if the system refuses a watch.
  bool watch(const std::vector<std::filesystem::path>& paths, std::filesystem::file_time_type readAt);

  /// Returns whether a file has changed since the last call.
  bool takeChange() { return hasChanged_.exchange(false); }

 private:
  using NamesByFolder = std::map<int, std::set<std::string>>;  // An empty name matches every file.

  void listen(const std::stop_token& stop);
  bool readEvents();
  bool refreshPolled();

  std::function<void()> onChange_;
  FileDescriptor events_;
  FileDescriptor wake_;
  std::mutex mutex_;
  NamesByFolder names_;
  std::map<std::filesystem::path, std::size_t> polled_;  // The paths on network disks, with their versions.
  std::atomic<bool> isPolling_ = false;
  std::atomic<bool> hasChanged_ = false;
  std::jthread thread_;
};

}  // namespace mainimage
