#include "compat/os/file_versions.h"

#include "compat/os/paths.h"

namespace mainimage {
namespace fs = std::filesystem;

std::set<fs::path> watchablePaths(const std::vector<fs::path>& paths) {
  std::set<fs::path> watchable;
  std::error_code ignored;
  for (const fs::path& given : paths) {
    for (fs::path path : {absolutePath(given), realPath(given)}) {
      while (path.has_relative_path() && !fs::exists(path.parent_path(), ignored)) path = path.parent_path();
      watchable.insert(path);
    }
  }
  return watchable;
}

std::size_t versionOf(const fs::path& path, uv_stat_t (*statusOf)(const fs::path&)) {
  const auto ofFile = [=](const fs::path& file) -> std::size_t {
    const uv_stat_t status = statusOf(file);
    if ((status.st_mode & S_IFMT) == S_IFDIR) return 1;
    return writeTimeOf(status).count() * 31ULL + status.st_size;
  };
  std::size_t version = ofFile(path);
  std::error_code ignored;
  for (fs::directory_iterator entry(path, ignored), end; entry != end; entry.increment(ignored)) {
    if (!entry->path().filename().native().starts_with('.')) version += ofFile(*entry);
  }
  return version;
}

bool wasWrittenSince(const fs::path& path, fs::file_time_type time) {
  const fs::file_time_type written = std::chrono::file_clock::from_sys(
      std::chrono::sys_time<std::chrono::nanoseconds>(writeTimeOf(fileStatus(path))));
  return written >= time && written <= fs::file_time_type::clock::now();
}

}  // namespace mainimage
