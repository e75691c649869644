#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace mainimage {

/// Stores results under a key that holds all their inputs. It never fails: a damaged
/// entry is a miss, and one that cannot be stored is dropped. Threads and processes may share a folder.
class DiskCache {
 public:
  static constexpr std::uintmax_t kDefaultCapacity = std::uintmax_t{512} << 20;

  /// Without a folder it keeps nothing.
  DiskCache() = default;
  explicit DiskCache(std::filesystem::path folder, std::uintmax_t capacityBytes = kDefaultCapacity);

  /// Returns the cache in the user's cache folder.
  [[nodiscard]] static DiskCache forUser();

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

  /// Returns the entry, after storing `make()` as it if there is none.
  [[nodiscard]] std::string findOrMake(std::string_view key, const auto& make) const {
    std::optional<std::string> value = find(key);
    if (!value) store(key, value.emplace(make()));
    return *std::move(value);
  }

 private:
  [[nodiscard]] std::filesystem::path entryOf(std::string_view key) const;

  std::filesystem::path folder_;
  std::uintmax_t capacityBytes_ = 0;
};

}  // namespace mainimage
