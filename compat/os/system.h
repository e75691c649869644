// What the supervisor needs of the operating system.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "compat/os/child_process.h"

namespace mainimage::kiosk {

/// From its making on, the signals that ask for an end arrive here, and so do the deaths of children.
class Signals {
 public:
  Signals();

  [[nodiscard]] int descriptor() const { return descriptor_.number(); }
  /// Whether one has asked for an end since the last call.
  [[nodiscard]] bool takeStop() const;

 private:
  FileDescriptor descriptor_;
};

/// Until one of them can be read, or the time is up.
void waitForInput(const std::vector<int>& descriptors, std::chrono::milliseconds timeout);

/// Whether a line can go to standard error without a wait.
[[nodiscard]] bool canPrint();

/// Makes a file's contents, or a folder's names, outlast a power cut. Sets errno if it fails.
bool flushToDisk(const std::filesystem::path& path);

/// Sends a line such as "WATCHDOG=1" to systemd, if that has started us.
void notifyServiceManager(const std::string& text);

[[nodiscard]] std::size_t physicalMemoryBytes();

/// The kernel's connectors that have a display plugged in, such as "card0-HDMI-A-1".
[[nodiscard]] std::set<std::string> connectedDisplays(const std::filesystem::path& folder = "/sys/class/drm");

}  // namespace mainimage::kiosk
