#include "runtime/media/stand_in/stand_in.h"

#include <string>

#include "runtime/media/stand_in/generators.h"

namespace mainimage {
namespace {

Image makeTextureOrVolume(const StockAsset& asset) {
  const Size size = {asset.width, asset.height};
  const std::string_view name = asset.name;
  std::mt19937 random(std::stoul(std::string(asset.apiId)));
  if (asset.kind == ChannelKind::Volume) return whiteNoise(size, asset.height, asset.channels, random);
  if (name.starts_with("Gray Noise")) return whiteNoise(size, 1, 1, random);
  if (name == "Bayer") return bayerMatrix();
  if (name == "Checker")
    return paintImage(size, [](int x, int y) {
      return (x / 32 + y / 32) % 2 == 0 ? Color{255, 255, 255} : Color{};
    });
  if (name == "Blue Noise") return blueNoise(size, random);
  if (name == "Font 1") return fontAtlas();
  if (name == "Nyancat") return spriteStrip(size);
  if (name == "London") return streetView(size);
  if (!name.starts_with("RGBA Noise")) return surfaceStandIn(asset, random);

  // These offsets were measured on Shadertoy's files. Shaders rely on them to get two layers of 3D noise from
  // one texture fetch.
  Image noise = whiteNoise(size, 1, 4, random);
  if (name == "RGBA Noise Medium") {
    copyChannelShifted(noise, 0, 1, 37, 17);
    copyChannelShifted(noise, 2, 3, 37, 17);
  } else {
    copyChannelShifted(noise, 2, 3, -1, 0);
  }
  return noise;
}

}  // namespace

std::vector<Image> makeStandIn(const StockAsset& asset) {
  if (asset.kind == ChannelKind::CubemapFile) return cubemapStandIn(asset);
  return {makeTextureOrVolume(asset)};
}

}  // namespace mainimage
