#include "runtime/media/stand_in/stand_in.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/media/file_texture.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using Levels = std::vector<double>;

const StockAsset& assetNamed(std::string_view name) {
  return *findStockByPath(stockPath(std::string(name)));
}

Image standInNamed(const std::string& name) {
  return makeStandIn(assetNamed(name)).at(0);
}

std::vector<Image> realFacesOf(const StockAsset& asset) {
  // A texture in the shader leaves a cubemap's levels as they are stored.
  return decodeChannel(MediaLibrary({sharedFile("corpus/media")}), shaderOfJson(shaderJsonShowing("a.png")),
                       {.kind = asset.kind, .media = {shadertoyPathOf(asset)}});
}

/// Samples one channel at about 30,000 positions of each face, each offset by (dx, dy).
Levels levelsOf(const std::vector<Image>& faces, int channel, int dx = 0, int dy = 0) {
  Levels levels;
  for (const Image& face : faces) {
    const int width = face.size.width;
    const int height = face.size.height * face.depth;
    for (int i = 0; i < width * height; i += width * height / 30000 | 1) {
      const int texel = (i / width + dy + height) % height * width + (i + dx + width) % width;
      levels.push_back(face.texels[texel * face.channels + channel]);
    }
  }
  return levels;
}

double meanOf(const Levels& levels) {
  return std::accumulate(levels.begin(), levels.end(), 0.0) / std::ssize(levels);
}

double covarianceOf(const Levels& a, const Levels& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / std::ssize(a) - meanOf(a) * meanOf(b);
}

double correlationOf(const Levels& a, const Levels& b) {
  return covarianceOf(a, b) / std::sqrt(covarianceOf(a, a) * covarianceOf(b, b));
}

TEST(StandIn, ExistsForEveryStockImageWithTheSameSize) {
  int count = 0;
  for (const StockAsset& asset : stockAssets()) {
    if (!isStaticMedia(asset.kind)) continue;
    SCOPED_TRACE(asset.name);
    ++count;
    const std::vector<Image> faces = makeStandIn(asset);
    ASSERT_EQ(faces.size(), fileCountOf(asset.kind));
    for (const Image& face : faces) {
      EXPECT_EQ(face.size, (Size{asset.width, asset.height}));
      EXPECT_EQ(face.depth, asset.kind == ChannelKind::Volume ? 32 : 1);
      EXPECT_EQ(face.channels, asset.channels == 1 ? 1 : 4);
      ASSERT_EQ(face.texels.size(), face.size.area() * face.depth * face.channels);
    }
    if (asset.channels > 1) {
      EXPECT_EQ(meanOf(levelsOf(faces, 3)) == 255, asset.channels == 3);
    }
  }
  EXPECT_EQ(count, 30);
}

TEST(StandIn, IsTheSameEachTime) {
  for (const char* name : {"Stars", "RGBA Noise3D"})
    EXPECT_TRUE(standInNamed(name).texels == standInNamed(name).texels);
}

TEST(StandIn, TheRgbaNoiseKeepsTheOffsetOf3dLookUps) {
  const std::vector<Image> noise = {standInNamed("RGBA Noise Medium")};
  EXPECT_TRUE(levelsOf(noise, 0) == levelsOf(noise, 1, 37, 17));
  EXPECT_TRUE(levelsOf(noise, 2) == levelsOf(noise, 3, 37, 17));
  EXPECT_NEAR(correlationOf(levelsOf(noise, 0), levelsOf(noise, 2)), 0, 0.03);
  EXPECT_NEAR(correlationOf(levelsOf(noise, 0), levelsOf(noise, 0, 1, 0)), 0, 0.03);
}

TEST(StandIn, BlueNoiseIsUniformAndNeighboursAreAnticorrelated) {
  const std::vector<Image> noise = {standInNamed("Blue Noise")};
  for (int channel = 0; channel < 4; ++channel) {
    const Levels levels = levelsOf(noise, channel);
    EXPECT_NEAR(meanOf(levels), 127.5, 2);
    EXPECT_LT(correlationOf(levels, levelsOf(noise, channel, 1, 0)), -0.15);
    EXPECT_LT(correlationOf(levels, levelsOf(noise, channel, 0, 1)), -0.15);
    EXPECT_NEAR(correlationOf(levels, levelsOf(noise, (channel + 1) % 4)), 0, 0.08);
  }
}

TEST(StandIn, BayerHasEveryThresholdOnce) {
  std::vector<std::uint8_t> levels = standInNamed("Bayer").texels;
  EXPECT_THAT(std::vector<int>(levels.begin(), levels.begin() + 10),
              testing::ElementsAre(0, 128, 32, 160, 8, 136, 40, 168, 192, 64));
  std::sort(levels.begin(), levels.end());
  for (int rank = 0; rank < 64; ++rank) EXPECT_EQ(levels[rank], 4 * rank);
}

TEST(StandIn, TheFontHasCoverageGradientAndDistance) {
  const Image atlas = standInNamed("Font 1");
  const auto at = [&](int code, int x, int y) {
    return pixelOf(atlas, code % 16 * 64 + x, code / 16 * 64 + y);
  };
  EXPECT_EQ(at(' ', 30, 30), (Rgba{0, 128, 128, 255}));
  EXPECT_EQ(at('H', 22, 20)[0], 255);
  EXPECT_LT(at('H', 22, 20)[3], 128);
  EXPECT_THAT(at('H', 5, 30), testing::Pointwise(testing::DoubleNear(3), Rgba{0, 0, 128, 184}));
  EXPECT_THAT(at('H', 32, 34), testing::Pointwise(testing::DoubleNear(8), Rgba{0, 128, 255, 133}));
}

TEST(StandIn, ASurfaceHasNoSeam) {
  const Image image = standInNamed("Rusty Metal");
  const auto stepAfterColumn = [&](int x) {
    double sum = 0;
    for (int y = 0; y < 512; ++y)
      sum += std::abs(pixelOf(image, x, y)[0] - pixelOf(image, (x + 1) % 512, y)[0]);
    return sum;
  };
  EXPECT_LT(stepAfterColumn(511), 1.5 * stepAfterColumn(255));
}

TEST(StandIn, HasTheColourAndContrastOfTheRealFile) {
  SKIP_WITHOUT_SHARED();
  for (const StockAsset& asset : stockAssets()) {
    // Blue Noise is the only stock image that the shared media lacks.
    if (!isStaticMedia(asset.kind) || asset.name == "Blue Noise") continue;
    const std::vector<Image> real = realFacesOf(asset);
    ASSERT_FALSE(real.empty()) << asset.name;
    const std::vector<Image> made = makeStandIn(asset);
    for (int channel = 0; channel < asset.channels; ++channel) {
      const Levels ours = levelsOf(made, channel);
      const Levels theirs = levelsOf(real, channel);
      EXPECT_NEAR(meanOf(ours), meanOf(theirs), 20) << asset.name;
      EXPECT_NEAR(std::sqrt(covarianceOf(ours, ours) / covarianceOf(theirs, theirs)), 1, 0.4) << asset.name;
    }
  }
}

TEST(StandIn, HasTheStructureOfTheRealNoisesBayerAndFont) {
  SKIP_WITHOUT_SHARED();
  const std::vector<Image> medium = realFacesOf(assetNamed("RGBA Noise Medium"));
  EXPECT_TRUE(levelsOf(medium, 0) == levelsOf(medium, 1, 37, 17));
  EXPECT_TRUE(levelsOf(medium, 2) == levelsOf(medium, 3, 37, 17));
  const StockAsset& small = assetNamed("RGBA Noise Small");
  for (const std::vector<Image>& noise : {realFacesOf(small), makeStandIn(small)})
    EXPECT_GT(correlationOf(levelsOf(noise, 2), levelsOf(noise, 3, -1, 0)), 0.98);

  const auto expectAlike = [](const char* name, const Levels& leastByChannel) {
    const std::vector<Image> made = makeStandIn(assetNamed(name));
    const std::vector<Image> real = realFacesOf(assetNamed(name));
    for (int channel = 0; channel < std::ssize(leastByChannel); ++channel)
      EXPECT_GT(correlationOf(levelsOf(made, channel), levelsOf(real, channel)), leastByChannel[channel])
          << name;
  };
  expectAlike("Bayer", {0.99});
  expectAlike("Font 1", {0.7, 0.9, 0.85, 0.95});
}

}  // namespace
}  // namespace mainimage::test
