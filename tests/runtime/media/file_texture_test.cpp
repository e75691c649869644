#include "runtime/media/file_texture.h"

#include <gmock/gmock.h>

#include "compat/os/temporary_file.h"
#include "tests/compat/formats/shadertoy/fixtures.h"

namespace mainimage::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

class FileTextureTest : public testing::Test {
 protected:
  void setFace(int face, const std::string& png) {
    shader.embedded[cubemapFace("sky.png", face).string()] = std::make_shared<const EmbeddedFile>(png);
  }
  void setFaces(const std::string& png) {
    for (int face = 0; face < 6; ++face) setFace(face, png);
  }
  [[nodiscard]] std::vector<Image> decode() const { return decodeChannel({}, shader, channel); }

  Shader shader{.passes = {{}}};
  Channel channel{.kind = ChannelKind::CubemapFile, .media = {"sky.png"}};
};

TEST_F(FileTextureTest, ATextureIsFlippedAndReducedAsItsChannelAsks) {
  setFace(0, pngOf({1, 2}, {{1, 2, 3, 4}, {5, 6, 7, 8}}));
  channel.kind = ChannelKind::Texture;
  channel.sampler.flip = true;
  channel.redOnly = true;
  EXPECT_THAT(decode().at(0).texels, ElementsAre(5, 1));
}

TEST_F(FileTextureTest, FlippingACubemapAlsoSwapsItsTopAndBottom) {
  for (int face = 0; face < 6; ++face) setFace(face, pngOf({2, 2}, {kRed, kRed, {face, 0, 0, 255}, kRed}));
  channel.sampler.flip = true;
  std::vector<int> order;
  for (const Image& face : decode()) order.push_back(pixelOf(face)[0]);
  EXPECT_THAT(order, ElementsAre(0, 1, 3, 2, 4, 5));
}

TEST_F(FileTextureTest, FacesMustBeSquaresOfOneSize) {
  setFaces(plainPng(kRed));
  setFace(4, pngOf({2, 2}, {kRed, kRed, kRed, kRed}));
  EXPECT_THAT(failureOf([&] { std::ignore = decode(); }).message, testing::HasSubstr("sky_4.png is 2x2"));
  setFaces(pngOf({2, 1}, {kRed, kRed}));
  EXPECT_THROW(std::ignore = decode(), InputError);
}

TEST_F(FileTextureTest, OnlyACubemapInAShaderWithoutTexturesHasItsGammaConverted) {
  const Rgba stored = {0, 128, 255, 128};
  const std::string linear = withPngChunk(plainPng(stored), "gAMA", "\0\1\x86\xA0"s);
  setFaces(linear);
  EXPECT_EQ(pixelOf(decode().at(5)), (Rgba{0, 188, 255, 128}));
  setFaces(withPngChunk(linear, "sRGB", "\0"s));
  EXPECT_EQ(pixelOf(decode().at(5)), stored);

  setFaces(linear);
  shader.passes[0].channels[1].kind = ChannelKind::Texture;
  EXPECT_EQ(pixelOf(decode().at(5)), stored);
  channel.kind = ChannelKind::Texture;
  EXPECT_EQ(pixelOf(decode().at(0)), stored);
}

TEST_F(FileTextureTest, AStandInIsUsedOnlyWhereAllowedAndNeeded) {
  channel = {.kind = ChannelKind::Texture, .media = {stockPath("Bayer")}, .sampler = {.flip = true}};
  const MediaLibrary lenient = MediaLibrary().withStandIns();
  EXPECT_TRUE(decode().empty());
  EXPECT_EQ(decodeChannel(lenient, shader, channel).at(0).texels.at(0), 252);
  shader.embedded[channel.media.path] = std::make_shared<const EmbeddedFile>(plainPng(kGreen));
  EXPECT_EQ(pixelOf(decodeChannel(lenient, shader, channel).at(0)), kGreen);
}

}  // namespace
}  // namespace mainimage::test
