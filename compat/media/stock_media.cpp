#include "compat/media/stock_media.h"

#include <algorithm>
#include <array>

#include "compat/base/text.h"

namespace mainimage {
namespace {

// clang-format off
constexpr auto kStockAssets = std::to_array<StockAsset>({
    {"Abstract 1", "8", "XdX3Rn", "tex07", ChannelKind::Texture, 1024, 1024, 3,
     "52d2a8f514c4fd2d9866587f4d7b2a5bfa1a11a0e772077d7682deb8b3b517e5.jpg"},
    {"Abstract 2", "9", "4dX3Rn", "tex08", ChannelKind::Texture, 512, 512, 3,
     "bd6464771e47eed832c5eb2cd85cdc0bfc697786b903bfd30f890f9d4fc36657.jpg"},
    {"Abstract 3", "48", "XdXGzr", "tex20", ChannelKind::Texture, 1024, 1024, 3,
     "8979352a182bde7c3c651ba2b2f4e0615de819585cc37b7175bcefbca15a6683.jpg"},
    {"Bayer", "28", "Xdf3zn", "tex15", ChannelKind::Texture, 8, 8, 1,
     "85a6d68622b36995ccb98a89bbb119edf167c914660e4450d313de049320005c.png"},
    {"Blue Noise", "14854", "XsBSR3", "", ChannelKind::Texture, 1024, 1024, 4,
     "cb49c003b454385aa9975733aff4571c62182ccdda480aaba9a8d250014f00ec.png"},
    {"Font 1", "49", "4dXGzr", "tex21", ChannelKind::Texture, 1024, 1024, 4,
     "08b42b43ae9d3c0605da11d0eac86618ea888e62cdd9518ee8b9097488b31560.png"},
    {"Gray Noise Medium", "17", "4dXGzn", "tex12", ChannelKind::Texture, 256, 256, 1,
     "0c7bf5fe9462d5bffbd11126e82908e39be3ce56220d900f633d58fb432e56f5.png"},
    {"Gray Noise Small", "15", "4sf3Rn", "tex10", ChannelKind::Texture, 64, 64, 1,
     "0a40562379b63dfb89227e6d172f39fdce9022cba76623f1054a2c83d6c0ba5d.png"},
    {"Lichen", "7", "4sfGRn", "tex06", ChannelKind::Texture, 1024, 1024, 3,
     "fb918796edc3d2221218db0811e240e72e340350008338b0c07a52bd353666a6.jpg"},
    {"London", "5", "4dfGRn", "tex04", ChannelKind::Texture, 512, 512, 3,
     "8de3a3924cb95bd0e95a443fff0326c869f9d4979cd1d5b6e94e2a01f5be53e9.jpg"},
    {"Nyancat", "14", "Xsf3Rn", "tex14", ChannelKind::Texture, 256, 32, 4,
     "cbcbb5a6cfb55c36f8f021fbb0e3f69ac96339a39fa85cd96f2017a2192821b5.png"},
    {"Organic 1", "2", "XsXGRn", "tex01", ChannelKind::Texture, 1024, 1024, 3,
     "cd4c518bc6ef165c39d4405b347b51ba40f8d7a065ab0e8d2e4f422cbc1e8a43.jpg"},
    {"Organic 2", "10", "XsX3Rn", "tex09", ChannelKind::Texture, 1024, 1024, 3,
     "92d7758c402f0927011ca8d0a7e40251439fba3a1dac26f5b8b62026323501aa.jpg"},
    {"Organic 3", "46", "Xsf3Rr", "tex18", ChannelKind::Texture, 1024, 1024, 3,
     "79520a3d3a0f4d3caa440802ef4362e99d54e12b1392973e4ea321840970a88a.jpg"},
    {"Organic 4", "45", "4df3Rr", "tex17", ChannelKind::Texture, 1024, 1024, 3,
     "3871e838723dd6b166e490664eead8ec60aedd6b8d95bc8e2fe3f882f0fd90f0.jpg"},
    {"Pebbles", "47", "4sf3Rr", "tex19", ChannelKind::Texture, 512, 512, 1,
     "ad56fba948dfba9ae698198c109e71f118a54d209c0ea50d77ea546abad89c57.png"},
    {"RGBA Noise Medium", "30", "Xsf3zn", "tex16", ChannelKind::Texture, 256, 256, 4,
     "f735bee5b64ef98879dc618b016ecf7939a5756040c2cde21ccb15e69a6e1cfb.png"},
    {"RGBA Noise Small", "16", "XdXGzn", "tex11", ChannelKind::Texture, 64, 64, 4,
     "3083c722c0c738cad0f468383167a0d246f91af2bfa373e9c5c094fb8c8413e0.png"},
    {"Rock Tiles", "1", "4dXGRn", "tex00", ChannelKind::Texture, 512, 512, 3,
     "10eb4fe0ac8a7dc348a2cc282ca5df1759ab8bf680117e4047728100969e7b43.jpg"},
    {"Rusty Metal", "3", "4sXGRn", "tex02", ChannelKind::Texture, 512, 512, 3,
     "95b90082f799f48677b4f206d856ad572f1d178c676269eac6347631d4447258.jpg"},
    {"Stars", "4", "XdfGRn", "tex03", ChannelKind::Texture, 512, 512, 3,
     "e6e5631ce1237ae4c05b3563eda686400a401df4548d0f9fad40ecac1659c46c.jpg"},
    {"Wood", "6", "XsfGRn", "tex05", ChannelKind::Texture, 1024, 1024, 3,
     "1f7dca9c22f324751f2a5a59c9b181dfe3b5564a04b724c657732d0bf09c99db.jpg"},
    {"Forest", "26", "XsX3zn", "cube04", ChannelKind::CubemapFile, 256, 256, 3,
     "94284d43be78f00eb6b298e6d78656a1b34e2b91b34940d02f1ca8b22310e8a0.png"},
    {"Forest Blurred", "27", "4sX3zn", "cube05", ChannelKind::CubemapFile, 64, 64, 3,
     "0681c014f6c88c356cf9c0394ffe015acc94ec1474924855f45d22c3e70b5785.png"},
    {"St. Peters Basilica", "24", "XdX3zn", "cube02", ChannelKind::CubemapFile, 256, 256, 3,
     "488bd40303a2e2b9a71987e48c66ef41f5e937174bf316d3ed0e86410784b919.jpg"},
    {"St. Peters Basilica Blurred", "25", "4dX3zn", "cube03", ChannelKind::CubemapFile, 64, 64, 3,
     "550a8cce1bf403869fde66dddf6028dd171f1852f4a704a465e1b80d23955663.png"},
    {"Uffizi Gallery", "22", "XsfGzn", "cube00", ChannelKind::CubemapFile, 512, 512, 3,
     "585f9546c092f53ded45332b343144396c0b2d70d9965f585ebc172080d8aa58.jpg"},
    {"Uffizi Gallery Blurred", "23", "4sfGzn", "cube01", ChannelKind::CubemapFile, 64, 64, 3,
     "793a105653fbdadabdc1325ca08675e1ce48ae5f12e37973829c87bea4be3232.png"},
    {"Commercial", "29", "4df3zn", "", ChannelKind::Video, 0, 0, 0,
     "3405e48f74815c7baa49133bdc835142948381fbe003ad2f12f5087715731153.ogv"},
    {"Britney Spears", "12", "Xdf3Rn", "", ChannelKind::Video, 0, 0, 0,
     "e81e818ac76a8983d746784b423178ee9f6cdcdf7f8e8d719341a6fe2d2ab303.webm"},
    {"Claude Van Damme", "36", "XdfGRr", "", ChannelKind::Video, 0, 0, 0,
     "35c87bcb8d7af24c54d41122dadb619dd920646a0bd0e477e7bdc6d12876df17.webm"},
    {"Google Logo", "11", "4sX3Rn", "", ChannelKind::Video, 0, 0, 0,
     "c3a071ecf273428bc72fc72b2dd972671de8da420a2d4f917b75d20e1c24b34c.ogv"},
    {"Gray Noise3D", "39", "4sfGRr", "", ChannelKind::Volume, 32, 32, 1,
     "27012b4eadd0c3ce12498b867058e4f717ce79e10a99568cca461682d84a4b04.bin"},
    {"RGBA Noise3D", "40", "XdX3Rr", "", ChannelKind::Volume, 32, 32, 4,
     "aea6b99da1d53055107966b59ac5444fc8bc7b3ce2d0bbb6a4a3cbae1d97f3aa.bin"},
    {"mentality", "19", "4sXGzn", "", ChannelKind::Music, 0, 0, 0,
     "a6a1cf7a09adfed8c362492c88c30d74fb3d2f4f7ba180ba34b98556660fada1.mp3"},
    {"Electronebulae", "13", "4df3Rn", "", ChannelKind::Music, 0, 0, 0,
     "3c33c415862bb7964d256f4749408247da6596f2167dca2c86cc38f83c244aa6.mp3"},
    {"Experiment", "18", "XsXGzn", "", ChannelKind::Music, 0, 0, 0,
     "29de534ed5e4a6a224d2dfffab240f2e19a9d95f5e39de8898e850efdb2a99de.mp3"},
    {"Most Geometric Person", "35", "4sXGRr", "", ChannelKind::Music, 0, 0, 0,
     "48e2d9ef22ca6673330b8c38a260c87694d2bbc94c19fec9dfa4a1222c364a99.mp3"},
    {"Tropical Beeper", "20", "XdfGzn", "", ChannelKind::Music, 0, 0, 0,
     "894a09f482fb9b2822c093630fc37f0ce6cfec02b652e4e341323e4b6e4a4543.mp3"},
    {"XTrackTure", "21", "4dfGzn", "", ChannelKind::Music, 0, 0, 0,
     "ec8a6ea755d34600547a5353f21f0a453f9f55ff95514383b2d80b8d71283eda.mp3"},
    {"ourpithyator", "34", "XsXGRr", "", ChannelKind::Music, 0, 0, 0,
     "d96b229eeb7a08d53adfcf1ff89e54c9ffeebed193d317d1a01cc8125c0f5cca.mp3"},
});

constexpr auto kBonzomaticTextures = std::to_array<StockAsset>({
    {"Checker", "101", "texChecker", "", ChannelKind::Texture, 256, 256, 3, "checker.png"},
    {"Clouds", "102", "texNoise", "", ChannelKind::Texture, 256, 256, 3, "noise.png"},
    {"Rock Tiles", "103", "texTex1", "", ChannelKind::Texture, 512, 512, 3, "tex1.jpg"},
    {"Organic 2", "104", "texTex2", "", ChannelKind::Texture, 512, 512, 3, "tex2.jpg"},
    {"Rusty Metal", "105", "texTex3", "", ChannelKind::Texture, 512, 512, 3, "tex3.jpg"},
    {"Lichen", "106", "texTex4", "", ChannelKind::Texture, 512, 512, 3, "tex4.jpg"},
});
// clang-format on

template <typename Matches>
const StockAsset* findAsset(Matches matches) {
  const auto* found = std::ranges::find_if(kStockAssets, matches);
  return found == kStockAssets.end() ? nullptr : found;
}

}  // namespace

std::span<const StockAsset> stockAssets() {
  return kStockAssets;
}

const StockAsset* findStockById(std::string_view id) {
  return findAsset([&](const StockAsset& asset) { return asset.apiId == id || asset.id == id; });
}

const StockAsset* findStockByPath(const std::filesystem::path& path) {
  const std::string file = path.filename().string();
  const std::string stem = path.stem().string();
  const bool isOld = path.parent_path().filename() == "presets";
  return findAsset([&](const StockAsset& asset) {
    const std::string oldStem =
        std::string(asset.oldName) + (asset.kind == ChannelKind::CubemapFile ? "_0" : "");
    return asset.file == file || (isOld && !asset.oldName.empty() && stem == oldStem);
  });
}

const StockAsset* findStockByName(const std::string& name) {
  return findAsset(
      [&](const StockAsset& asset) { return lowercase(std::string(asset.name)) == lowercase(name); });
}

std::string shadertoyPathOf(const StockAsset& asset) {
  return "/media/a/" + std::string(asset.file);
}

const StockAsset* findBonzomaticTexture(std::string_view uniformOrPath) {
  const auto* found = std::ranges::find_if(kBonzomaticTextures, [&](const StockAsset& asset) {
    return asset.id == uniformOrPath || bonzomaticPathOf(asset) == uniformOrPath;
  });
  return found == kBonzomaticTextures.end() ? nullptr : found;
}

std::string bonzomaticPathOf(const StockAsset& asset) {
  return "bonzomatic/textures/" + std::string(asset.file);
}

std::string describeMedia(const std::string& path) {
  const StockAsset* stock = findStockByPath(path);
  return stock == nullptr ? path : "Shadertoy's \"" + std::string(stock->name) + '"';
}

}  // namespace mainimage
