#include "player/ui/texture_probe.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using Probing = DrawingTest;

constexpr Rgba kNanMark = {255, 0, 255, 255};

TEST_P(Probing, FindsOneNanInALargeTextureAndCountsItOnceInASmallOne) {
  TextureProbe probe(context.device());
  for (const Size size : {Size{501, 303}, Size{3, 2}}) {
    std::vector<float> texels(size.area() * 4, -2.5F);
    texels.back() = NAN;
    texels[1] = -INFINITY;
    const gl::Texture texture({size, PixelFormat::Rgba32F});
    texture.upload(texels.data());

    const TextureProbe::Summary summary = probe.summarize(texture, {16, 9});
    EXPECT_EQ(summary.nanCount, 1);
    EXPECT_EQ(pixelOf(summary.thumbnail, 15, 8), kNanMark);
    EXPECT_EQ(pixelOf(summary.thumbnail, 0, 0), (Rgba{0, 255, 255, 255}));
    EXPECT_EQ(pixelOf(summary.thumbnail, 8, 0), kBlack);
    EXPECT_THAT(probe.valueAt(texture, 0, 0), testing::ElementsAre(-2.5F, -INFINITY, -2.5F, -2.5F));
  }
}

TEST_P(Probing, LaysOutFacesAndSlices) {
  TextureProbe probe(context.device());
  std::vector<float> texels(2 * 2 * 4 * 6);
  std::iota(texels.begin(), texels.end(), 0);
  const gl::Texture cube({{2, 2}, PixelFormat::Rgba32F, SamplerType::Cube});
  for (int face = 0; face < 6; ++face) cube.upload(&texels[16 * face], face);
  const gl::Texture volume({{2, 2}, PixelFormat::Rgba32F, SamplerType::Volume, 6});
  volume.upload(texels.data());
  ASSERT_EQ(TextureProbe::atlasSizeOf(cube.layout()), (Size{6, 4}));
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 6; ++x) {
      const int within = 8 * (y % 2) + 4 * (x % 2);
      EXPECT_EQ(probe.valueAt(cube, x, y)[0], 16 * (x / 2 * 2 + y / 2) + within);
      EXPECT_EQ(probe.valueAt(volume, x, y)[0], 16 * (y / 2 * 3 + x / 2) + within);
    }
  }
}

FOR_EVERY_DRIVER(Probing);

}  // namespace
}  // namespace mainimage::test
