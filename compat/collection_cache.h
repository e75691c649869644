#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <string>

#include "compat/formats/common/collection.h"

namespace mainimage {

/// Keeps large files of many shaders open, so that one is not parsed again for each of its shaders. It holds
/// no more than one file of the largest size would take. It is thread-safe.
class CollectionCache {
 public:
  /// Calls `openFile` unless `file` is kept and has not changed.
  [[nodiscard]] Collection open(const std::string& file, const std::function<Collection()>& openFile);

 private:
  struct Entry {
    std::string file;
    std::string stamp;
    std::uintmax_t bytes = 0;
    Collection collection;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used comes first.
};

}  // namespace mainimage
