// What is known of the site's stock files. The files themselves grant no licence and are not shipped.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "compat/model/shader.h"

namespace mainimage {

struct StockAsset {
  std::string_view name;
  std::string_view number;   // Its id in the API's files.
  std::string_view id;       // Its id in the site's exports.
  std::string_view oldName;  // Once its name under /presets/.
  ChannelKind kind;
  int width;  // This and the next two are 0 for music and video.
  int height;
  int channels;
  std::string_view file;
};

[[nodiscard]] std::span<const StockAsset> stockAssets();

/// Takes either kind of id. Null if it is not known.
[[nodiscard]] const StockAsset* findStockById(std::string_view id);

/// Takes today's file name in any folder, or the old one under /presets/.
[[nodiscard]] const StockAsset* findStockByPath(const std::filesystem::path& path);

[[nodiscard]] std::string shadertoyPathOf(const StockAsset& asset);

/// For messages: the site's name for a stock file, and else the path.
[[nodiscard]] std::string describeMedia(const std::string& path);

}  // namespace mainimage
