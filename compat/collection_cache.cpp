#include "compat/collection_cache.h"

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/os/files.h"

namespace mainimage {

Collection CollectionCache::open(const std::string& file, const std::function<Collection()>& openFile) {
  constexpr std::uintmax_t kMinBytes = 1 << 20;
  std::error_code notAFile;
  const std::uintmax_t bytes = std::filesystem::file_size(file, notAFile);
  if (notAFile || bytes < kMinBytes) return openFile();

  const std::string stamp = fileStamp(file);
  const std::scoped_lock lock(mutex_);
  entries_.remove_if([&](const Entry& entry) { return entry.file == file && entry.stamp != stamp; });
  if (const auto kept = std::ranges::find(entries_, file, &Entry::file); kept != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, kept);
    return kept->collection;
  }
  // Room is made first, since parsing takes several times the file's size.
  std::uintmax_t total = bytes;
  entries_.remove_if([&](const Entry& entry) { return (total += entry.bytes) > limits::kMaxFileBytes; });
  Collection collection = openFile();
  // A single shader may include other files, whose changes the stamp would miss.
  if (collection.entries.size() > 1) entries_.push_front({file, stamp, bytes, collection});
  return collection;
}

}  // namespace mainimage
