#include "compat/os/disk_cache.h"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "compat/base/diagnostic.h"
#include "compat/os/files.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kDigestLength = 16;
constexpr std::uintmax_t kSubfolders = 16;  // Entries are split by first hex digit to speed up eviction.

std::string digestOf(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

// An entry holds its whole key, so a shader that forges a digest cannot get another's entry.
std::string headerOf(std::string_view key) {
  return fmt::format("{}:{}", key.size(), key);
}

void evictOldest(const fs::path& subfolder, std::uintmax_t capacityBytes) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (const auto& entry : fs::directory_iterator(subfolder))
    entries.emplace_back(entry.last_write_time(), entry);
  std::sort(entries.rbegin(), entries.rend());
  std::uintmax_t kept = 0;
  for (const auto& [time, entry] : entries) {
    kept += entry.file_size();
    if (kept > capacityBytes) fs::remove(entry);
  }
}

}  // namespace

DiskCache::DiskCache(fs::path folder, std::uintmax_t capacityBytes)
    : folder_(std::move(folder)), capacityBytes_(capacityBytes) {}

DiskCache DiskCache::forUser() {
  const fs::path folder = cacheFolder();
  return DiskCache(folder.empty() ? folder : folder / "compiled");
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  std::error_code ignored;
  const fs::path path = entryOf(key);
  if (folder_.empty() || !fs::is_regular_file(path, ignored)) return std::nullopt;
  try {
    const std::string entry = peekFile(path);
    const std::string_view body = std::string_view(entry).substr(std::min(entry.size(), kDigestLength));
    const std::string header = headerOf(key);
    if (!entry.starts_with(digestOf(body)) || !body.starts_with(header)) return std::nullopt;
    return std::string(body.substr(header.size()));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (folder_.empty()) return;
  const fs::path path = entryOf(key);
  const std::string body = headerOf(key).append(value);
  try {
    fs::create_directories(path.parent_path());
    writeFile(path, digestOf(body) + body);
    evictOldest(path.parent_path(), capacityBytes_ / kSubfolders);
  } catch (const std::runtime_error&) {
    // A full or read-only disk is not an error. The result is just computed again next time.
  }
}

fs::path DiskCache::entryOf(std::string_view key) const {
  const std::string digest = digestOf(key);
  return folder_ / digest.substr(0, 1) / digest;
}

}  // namespace mainimage
