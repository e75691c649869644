#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "compat/base/diagnostic.h"
#include "player/kiosk/clock.h"

namespace mainimage::kiosk {

/// Writes to standard error and to a file, which is rotated at a fixed size. A full disk only loses lines.
class Log {
 public:
  explicit Log(const std::filesystem::path& folder) : path_(folder / "log.txt") {}

  /// Notes go only to the file. Repeated warnings are dropped, and warnings are rate-limited for each id.
  void write(const Diagnostic& diagnostic, TimePoint now);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void append(const std::string& text) const;

  std::filesystem::path path_;
  std::map<std::string, std::map<std::string, TimePoint>> recentWarnings_;  // By id, then by text.
};

}  // namespace mainimage::kiosk
