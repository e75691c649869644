// libuv's watcher is not used on Linux, because it cannot tell when a writer has closed a file.
#include "compat/os/file_watcher.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "compat/os/file_descriptor.h"
#include "compat/os/file_versions.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

// This delay lets an editor's "save all" finish writing the other files.
constexpr auto kDebounce = std::chrono::milliseconds(10);
constexpr std::uint32_t kFolderRemoved = IN_DELETE_SELF | IN_MOVE_SELF;

bool isOnNetworkDisk(const fs::path& folder) {
  constexpr auto kTypes = std::to_array<std::uint32_t>(
      {NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC, V9FS_MAGIC, FUSE_SUPER_MAGIC, CEPH_SUPER_MAGIC});
  struct statfs disk {};
  return statfs(folder.c_str(), &disk) == 0 &&
         std::ranges::count(kTypes, static_cast<std::uint32_t>(disk.f_type)) > 0;
}

/// NFS refreshes its cached attributes only when a file is opened.
uv_stat_t statusOfOpened(const fs::path& file) {
  return fileStatus(FileDescriptor(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)).number());
}

}  // namespace

class FileWatcher::Listener {
 public:
  explicit Listener(FileWatcher& owner) : owner_(owner) {}
  ~Listener() {
    thread_.request_stop();
    eventfd_write(wake_.number(), 1);
  }

  bool watch(const std::set<fs::path>& paths, fs::file_time_type readAt);

 private:
  using NamesByFolder = std::map<int, std::set<std::string>>;  // An empty name matches every file.

  void listen(const std::stop_token& stop);
  bool readEvents();
  bool refreshPolled();

  FileWatcher& owner_;
  FileDescriptor events_{inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
  FileDescriptor wake_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex_;
  NamesByFolder names_;
  std::map<fs::path, std::size_t> polled_;  // The paths on network disks, with their versions.
  std::atomic<bool> isPolling_ = false;
  std::jthread thread_{[this](const std::stop_token& stop) { listen(stop); }};
};

FileWatcher::FileWatcher(std::function<void()> onChange)
    : onChange_(std::move(onChange)), listener_(std::make_unique<Listener>(*this)) {}

FileWatcher::~FileWatcher() = default;

bool FileWatcher::watch(const std::vector<fs::path>& paths, fs::file_time_type readAt) {
  return listener_->watch(watchablePaths(paths), readAt);
}

bool FileWatcher::Listener::watch(const std::set<fs::path>& paths, fs::file_time_type readAt) {
  const std::lock_guard lock(mutex_);
  NamesByFolder names;
  const auto polledBefore = std::exchange(polled_, {});
  bool isRefused = false;
  std::error_code ignored;
  for (const fs::path& path : paths) {
    const bool isFolder = fs::is_directory(path, ignored);
    const std::string name = isFolder ? "" : path.filename();
    const int folder = inotify_add_watch(events_.number(), (isFolder ? path : path.parent_path()).c_str(),
                                         IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | kFolderRemoved);
    if (folder < 0) {
      isRefused |= errno != ENOENT && errno != ENOTDIR;
      continue;
    }
    names[folder].insert(name);
    if (isOnNetworkDisk(isFolder ? path : path.parent_path()))
      polled_[path] = polledBefore.contains(path) ? polledBefore.at(path) : versionOf(path, statusOfOpened);
    const bool isNew = !names_.contains(folder) || !names_[folder].contains(name);
    if (isNew && wasWrittenSince(path, readAt)) owner_.reportChange();
  }
  for (const auto& entry : names_) {
    if (!names.contains(entry.first)) inotify_rm_watch(events_.number(), entry.first);
  }
  names_ = std::move(names);
  isPolling_ = !polled_.empty();
  eventfd_write(wake_.number(), 1);
  return !isRefused;
}

void FileWatcher::Listener::listen(const std::stop_token& stop) {
  std::array<pollfd, 2> waits = {{{events_.number(), POLLIN}, {wake_.number(), POLLIN}}};
  while (!stop.stop_requested()) {
    const bool isQuiet = poll(waits.data(), waits.size(), isPolling_ ? kNetworkPollPeriod.count() : -1) == 0;
    eventfd_t ignored = 0;
    eventfd_read(wake_.number(), &ignored);
    if (isQuiet ? !refreshPolled() : !readEvents()) continue;
    std::this_thread::sleep_for(kDebounce);
    readEvents();
    refreshPolled();
    owner_.reportChange();
  }
}

bool FileWatcher::Listener::refreshPolled() {
  const std::lock_guard lock(mutex_);
  bool hasChanged = false;
  for (auto& [path, version] : polled_) {
    const std::size_t before = std::exchange(version, versionOf(path, statusOfOpened));
    hasChanged |= version != before;
  }
  return hasChanged;
}

bool FileWatcher::Listener::readEvents() {
  const std::lock_guard lock(mutex_);
  bool isWatched = false;
  alignas(inotify_event) std::array<char, 4096> bytes;
  for (ssize_t count = 0; (count = read(events_.number(), bytes.data(), bytes.size())) > 0;) {
    for (const char* at = bytes.data(); at < bytes.data() + count;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      at += sizeof *event + event->len;
      isWatched |= (event->mask & IN_Q_OVERFLOW) != 0;
      const auto folder = names_.find(event->wd);
      // Only complete files count, never one that is still being written.
      if (folder == names_.end() || (event->mask & (IN_CREATE | IN_ISDIR)) == IN_CREATE) continue;
      isWatched |= (event->mask & kFolderRemoved) != 0;
      isWatched |= event->len > 0 && (folder->second.contains("") || folder->second.contains(event->name));
    }
  }
  return isWatched;
}

}  // namespace mainimage
