#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>

namespace mainimage::kiosk {

/// Text that changes when the file does. Empty if there is no such file.
[[nodiscard]] inline std::string fileStamp(const std::filesystem::path& file) {
  std::error_code error;
  const auto written = std::filesystem::last_write_time(file, error);
  if (error) return "";
  const std::chrono::nanoseconds since1970 = std::chrono::file_clock::to_sys(written).time_since_epoch();
  return fmt::format("{}@{}", std::filesystem::file_size(file, error), since1970.count());
}

}  // namespace mainimage::kiosk
