// The kiosk's limits. docs/reference/kiosk.md lists them for users.
#pragma once

#include <chrono>
#include <cstddef>

namespace mainimage::kiosk {

constexpr std::size_t kMaxPlaylistBytes = 1 << 20;
constexpr std::size_t kMaxPlaylistItems = 100'000;
constexpr std::size_t kMaxRequestBytes = 16 << 10;
constexpr std::size_t kMaxLogBytes = 1 << 20;  // For each of log.txt and log.old.txt.
constexpr std::size_t kMaxReasonLength = 300;
constexpr double kMinDurationSeconds = 0.1;
constexpr double kMaxDurationSeconds = 7 * 86400;
constexpr double kMaxFadeSeconds = 60;
constexpr double kMaxFrameRate = 1000;

}  // namespace mainimage::kiosk
