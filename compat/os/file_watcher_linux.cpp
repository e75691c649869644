// libuv's watcher is not used on Linux, because it cannot tell when a file has been written to its end.
#include "compat/os/file_watcher.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace mainimage {
namespace fs = std::filesystem;
namespace {

// This gives an editor's "save all" time to reach the other files.
constexpr auto kDebounce = std::chrono::milliseconds(10);
constexpr std::uint32_t kFolderRemoved = IN_DELETE_SELF | IN_MOVE_SELF;

/// Returns the path, or else its outermost missing folder, whose creation can be watched for.
fs::path watchablePath(fs::path path) {
  std::error_code ignored;
  while (path.has_relative_path() && !fs::exists(path.parent_path(), ignored)) path = path.parent_path();
  return path;
}

}  // namespace

FileWatcher::FileWatcher(std::function<void()> onChange)
    : onChange_(std::move(onChange)),
      events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      stop_(eventfd(0, EFD_CLOEXEC)),
      thread_([this] { listen(); }) {}

FileWatcher::~FileWatcher() {
  eventfd_write(stop_.number(), 1);
}

bool FileWatcher::watch(const std::vector<fs::path>& paths, fs::file_time_type readAt) {
  const std::lock_guard lock(mutex_);
  NamesByFolder names;
  bool isRefused = false;
  std::error_code ignored;
  for (const fs::path& given : paths) {
    // A link and its target can each be replaced.
    for (const fs::path& path :
         {watchablePath(fs::absolute(given, ignored)), watchablePath(fs::weakly_canonical(given, ignored))}) {
      const bool isFolder = fs::is_directory(path, ignored);
      const std::string name = isFolder ? "" : path.filename();
      const int folder = inotify_add_watch(events_.number(), (isFolder ? path : path.parent_path()).c_str(),
                                           IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | kFolderRemoved);
      if (folder < 0) {
        isRefused |= errno != ENOENT && errno != ENOTDIR;
        continue;
      }
      names[folder].insert(name);
      const bool isNew = !names_.contains(folder) || !names_[folder].contains(name);
      const fs::file_time_type written = fs::last_write_time(path, ignored);
      if (isNew && written >= readAt && written <= fs::file_time_type::clock::now()) {
        hasChanged_ = true;
        onChange_();
      }
    }
  }
  for (const auto& entry : names_) {
    if (!names.contains(entry.first)) inotify_rm_watch(events_.number(), entry.first);
  }
  names_ = std::move(names);
  return !isRefused;
}

void FileWatcher::listen() {
  std::array<pollfd, 2> waits = {{{events_.number(), POLLIN}, {stop_.number(), POLLIN}}};
  while (waits[1].revents == 0) {
    if (poll(waits.data(), waits.size(), -1) <= 0 || !readEvents()) continue;
    std::this_thread::sleep_for(kDebounce);
    readEvents();
    hasChanged_ = true;
    onChange_();
  }
}

bool FileWatcher::readEvents() {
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
