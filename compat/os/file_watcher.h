#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

namespace mainimage {

/// Notices when files have been saved, also by renaming a new file over the old, as many editors do. On Linux
/// it is idle in between, except that it polls files on a network disk once a second, because the system is
/// not told what other machines write. One thread may use it.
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
  class Listener;  // Each operating system has its own.

  void reportChange() {
    hasChanged_ = true;
    onChange_();
  }

  std::function<void()> onChange_;
  std::atomic<bool> hasChanged_ = false;
  std::unique_ptr<Listener> listener_;
};

}  // namespace mainimage
