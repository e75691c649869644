// The kiosk's limits. docs/kiosk.md lists them for users.
#pragma once

#include <chrono>
#include <cstddef>

namespace mainimage::kiosk {

constexpr std::size_t kPlaylistBytes = 1 << 20;
constexpr std::size_t kMostPieces = 100'000;  // Shaders in a show.
constexpr std::size_t kRequestBytes = 16 << 10;
constexpr std::size_t kLogBytes = 1 << 20;  // Of the log, and of the one before it.
constexpr std::size_t kLongestReason = 300;
constexpr double kShortestTurnSeconds = 0.1;
constexpr double kLongestTurnSeconds = 7 * 86400;
constexpr double kLongestFadeSeconds = 60;
constexpr double kMostFramesASecond = 1000;

}  // namespace mainimage::kiosk
