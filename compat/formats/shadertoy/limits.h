// The limits on downloads and archives. docs/guides/sources.md lists them for users.
#pragma once

#include <chrono>
#include <cstddef>

namespace mainimage::limits {

constexpr std::size_t kAnswerBytes = std::size_t{16} << 20;    // One shader from the API.
constexpr std::size_t kDownloadBytes = std::size_t{64} << 20;  // One media file.
constexpr std::chrono::seconds kStallTimeout{10};              // To connect, and then below 1 kB/s.
constexpr std::chrono::seconds kRetryWait{20};                 // The longest Retry-After that is waited out.
constexpr int kMaxAttempts = 3;
constexpr int kMaxRedirects = 5;
constexpr std::size_t kZipEntries = 10'000;

}  // namespace mainimage::limits
