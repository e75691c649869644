#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "compat/base/pattern.h"
#include "compat/os/disk_cache.h"
#include "player/gallery/places.h"

namespace mainimage {

struct CatalogItem {
  ShaderAddress address;
  ShaderSummary summary;  // Until the file has been read, its name is the title.
  bool isRead = false;
  std::string stamp;       // This changes with the shader's files.
  std::string searchText;  // This holds the summary's texts and the file's name.
};

using CatalogItems = std::vector<std::shared_ptr<const CatalogItem>>;

/// The words of a search. A text matches if all of them occur in it, in upper or lower case.
class Query {
 public:
  explicit Query(std::string_view words);

  [[nodiscard]] bool matches(std::string_view text) const;
  /// Returns the items that match. Those whose title matches come first.
  [[nodiscard]] CatalogItems itemsAmong(const CatalogItems& items) const;

 private:
  std::vector<Pattern> words_;
};

/// Lists and reads the shaders of a place in the background, and wakes the event loop as results arrive.
class Catalog {
 public:
  struct Contents {
    CatalogItems items;
    std::vector<std::filesystem::path> folders;
    bool isComplete = false;
    std::string error;
  };

  /// `cache` keeps the summaries, so that only files that have changed are read the next time by the same
  /// `version` of the program.
  Catalog(Place place, DiskCache cache, std::string version);

  /// Returns what is known so far. It is never null, and is a new object after each change.
  [[nodiscard]] std::shared_ptr<const Contents> contents() const;
  /// Asks the work to stop. Once it returns true, the destructor will not have to wait.
  bool stop();

 private:
  void read(const std::stop_token& stop);
  void publish(Contents contents);

  Place place_;
  DiskCache cache_;
  std::string version_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Contents> contents_ = std::make_shared<const Contents>();
  std::atomic<bool> hasEnded_ = false;
  std::jthread thread_;
};

}  // namespace mainimage
