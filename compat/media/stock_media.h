// The catalogue of Shadertoy's stock media. The files themselves have no licence, so they are not shipped.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "compat/model/shader.h"

namespace mainimage {

struct StockAsset {
  std::string_view name;
  std::string_view apiId;    // The API's JSON uses this id.
  std::string_view id;       // Shadertoy's exports use this id.
  std::string_view oldName;  // Old shaders use this name, under /presets/.
  ChannelKind kind;
  int width;  // The size and the channels are 0 for audio and video.
  int height;
  int channels;
  std::string_view file;
};

[[nodiscard]] std::span<const StockAsset> stockAssets();

/// Accepts either kind of id. Returns null for an unknown one.
[[nodiscard]] const StockAsset* findStockById(std::string_view id);

/// Accepts the current file name in any folder, or the old name under /presets/.
[[nodiscard]] const StockAsset* findStockByPath(const std::filesystem::path& path);

/// Accepts the name in Shadertoy's editor, such as "Wood", in any case.
[[nodiscard]] const StockAsset* findStockByName(const std::string& name);

[[nodiscard]] std::string shadertoyPathOf(const StockAsset& asset);

/// Finds one of the six textures that come with Bonzomatic, by its uniform or by bonzomaticPathOf(). Its `id`
/// is the uniform, and its `name` chooses the stand-in.
[[nodiscard]] const StockAsset* findBonzomaticTexture(std::string_view uniformOrPath);
[[nodiscard]] std::string bonzomaticPathOf(const StockAsset& asset);

/// Returns Shadertoy's name for a stock file, or else the path, for use in messages.
[[nodiscard]] std::string describeMedia(const std::string& path);

}  // namespace mainimage
