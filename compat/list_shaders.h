// Finds the shaders in a folder, for the player, the kiosk, `check` and `port --all` alike.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <stop_token>
#include <vector>

#include "compat/base/diagnostic.h"

namespace mainimage {

/// Returns up to `limit` files in and below `folder`. It follows links, but enters each folder only once, and
/// leaves out hidden entries and node_modules.
[[nodiscard]] std::vector<std::filesystem::path> listFilesBelow(
    const std::filesystem::path& folder, std::size_t limit = std::numeric_limits<std::size_t>::max(),
    const std::stop_token& stop = {});

/// Returns the main file of each manifest, p5.js sketch and unpacked shader that lies directly in `folder`.
[[nodiscard]] std::vector<std::filesystem::path> findProjectsIn(const std::filesystem::path& folder);

/// Returns the main file of each shader in and below `folder`, sorted. `skipped` gets a note for each other
/// file that the user might take for a shader. Throws InputError if there is no shader.
[[nodiscard]] std::vector<std::filesystem::path> listShaderFiles(const std::filesystem::path& folder,
                                                                 Diagnostics* skipped = nullptr);

struct FolderListing {
  std::vector<std::filesystem::path> shaders;
  std::vector<std::filesystem::path>
      subfolders;  // A subfolder that is one project counts as a shader instead.
};

/// Lists a folder for browsing it, which may hold no shader. It returns early once `stop` is requested.
[[nodiscard]] FolderListing browseFolder(const std::filesystem::path& folder, bool includesSubfolders,
                                         const std::stop_token& stop = {});

}  // namespace mainimage
