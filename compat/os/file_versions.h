// What the file watchers of all systems share.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <set>
#include <vector>

#include "compat/os/libuv.h"

namespace mainimage {

constexpr std::chrono::milliseconds kNetworkPollPeriod(1000);

/// Returns each path and its link's target, because either can be replaced. In place of a path in a missing
/// folder it returns the outermost missing folder, whose creation can be watched for.
[[nodiscard]] std::set<std::filesystem::path> watchablePaths(const std::vector<std::filesystem::path>& paths);

/// Returns a number that changes with the file, or with any visible file directly in the folder.
[[nodiscard]] std::size_t versionOf(const std::filesystem::path& path,
                                    uv_stat_t (*statusOf)(const std::filesystem::path&) = fileStatus);

[[nodiscard]] bool wasWrittenSince(const std::filesystem::path& path, std::filesystem::file_time_type time);

}  // namespace mainimage
