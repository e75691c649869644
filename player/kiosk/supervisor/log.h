#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string>

#include "compat/base/diagnostic.h"
#include "player/kiosk/clock.h"

namespace mainimage::kiosk {

/// A file of bounded size with the one before it, and standard error. A full disk only loses lines.
class Log {
 public:
  explicit Log(const std::filesystem::path& folder) : path_(folder / "log.txt") {}

  /// Notes go to the file alone. A warning that has just been given is dropped, and so is a flood.
  void write(const Diagnostic& diagnostic, TimePoint now);
  void write(const Diagnostics& diagnostics, TimePoint now);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  struct Line {
    TimePoint at;
    std::string text;
  };

  [[nodiscard]] bool admits(const Diagnostic& diagnostic, TimePoint now);
  void append(const std::string& text) const;

  std::filesystem::path path_;
  std::map<std::string, std::deque<Line>>
      recentWarnings_;  // By id, so that one kind cannot drown the others.
};

}  // namespace mainimage::kiosk
