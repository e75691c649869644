#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "runtime/export/image/image_encoder.h"
#include "runtime/export/job.h"
#include "runtime/export/output_format.h"
#include "tests/support/drawing.h"
#include "tools/cli/terminal/progress.h"

namespace mainimage::test {
namespace {

/// Hands the image over in bands of three rows.
std::string pngInBands(const Image& image, bool withAlpha) {
  std::ostringstream file;
  const auto encoder = startPng({.size = image.size, .hasAlpha = withAlpha}, file);
  const std::size_t rowBytes = std::size_t{4} * image.size.width;
  std::vector<Row> band;
  for (int y = 0; y < image.size.height; ++y) {
    band.emplace_back(&image.texels[y * rowBytes], rowBytes);
    if (band.size() == 3 || y + 1 == image.size.height) encoder->addRows(std::exchange(band, {}));
  }
  return file.str();
}

TEST(PngEncoder, AnyPixelsComeBackExactly) {
  std::mt19937 random(6);
  for (int round = 0; round < 24; ++round) {
    const bool withAlpha = round % 2 == 0;
    const unsigned maxSide = round < 4 ? 400 : 9;  // The large ones fill several batches and chunks.
    Image image{{static_cast<int>(maxSide - random() % 9), static_cast<int>(maxSide - random() % 9)}};
    image.texels.resize(image.size.area() * 4);
    for (std::size_t i = 0; i < image.texels.size(); ++i)
      image.texels[i] = i % 4 == 3 && !withAlpha ? 255 : random() % (round % 3 == 0 ? 2 : 256);
    const Image decoded = decodeImage(pngInBands(image, withAlpha), "png");
    ASSERT_TRUE(decoded.texels == image.texels) << "round " << round;
  }
}

TEST(PngEncoder, NoisyAndFlatBandsComeBackExactlyAndStaySmall) {
  std::mt19937 random(8);
  for (int round = 0; round < 4; ++round) {
    Image image{{300, 1500 + 97 * round}};
    image.texels.resize(image.size.area() * 4, 255);
    const auto isNoisy = [&](std::size_t at) { return round == 0 || (at / 500'000 + round) % 2 == 0; };
    std::size_t noisyBytes = 0;
    for (std::size_t i = 0; i < image.texels.size(); ++i) {
      if (!isNoisy(i)) continue;
      image.texels[i] = random() % (i % 1000 == 0 ? 256 : 16);
      ++noisyBytes;
    }
    const std::string file = pngInBands(image, true);
    ASSERT_TRUE(decodeImage(file, "png").texels == image.texels) << "round " << round;
    EXPECT_LT(file.size(), noisyBytes * 3 / 4);
  }
}

TEST(JpegEncoder, KeepsTheImageUpright) {
  Image image{.size = {8, 16}, .texels = std::vector<std::uint8_t>(8 * 16 * 4)};
  std::fill_n(image.texels.begin(), 8 * 8 * 4, 200);
  const Image decoded = decodeImage(encodeJpeg(image, 95), "jpeg");
  EXPECT_EQ(pixelOf(decoded, 0, 15), kBlack);
  EXPECT_EQ(pixelOf(decoded, 0, 0), (Rgba{200, 200, 200, 255}));
}

TEST(ExrEncoder, StoresRawAChunkThatCompressionLeavesTheSameSize) {
  std::mt19937 random(7);
  for (int round = 0; round < 100; ++round) {
    const int width = 2 + round % 3;
    std::vector<float> rgba(std::size_t{4} * width);
    for (float& sample : rgba) sample = static_cast<float>(random() % 3);
    std::vector<float> raw;
    for (const int channel : {2, 1, 0}) {
      for (int x = 0; x < width; ++x) raw.push_back(rgba[4 * x + channel]);
    }
    std::ostringstream stream;
    const Row row(reinterpret_cast<const std::uint8_t*>(rgba.data()), rgba.size() * sizeof(float));
    startExr({.size = {width, 1}, .depth = 32}, stream)->addRows({&row, 1});
    const std::string file = stream.str();
    const std::string rawBytes(reinterpret_cast<const char*>(raw.data()), raw.size() * sizeof(float));
    // The chunk's row, 0, and its size come before its data.
    std::string rawHeader(8, '\0');
    rawHeader[4] = static_cast<char>(rawBytes.size());
    EXPECT_EQ(file.substr(0, file.size() - rawBytes.size()).ends_with(rawHeader), file.ends_with(rawBytes));
  }
}

TEST(OutputName, OnlyANumberPatternInAnImagesOwnNameMakesASequence) {
  EXPECT_EQ(OutputName("a_%04d.PNG").pathOf(12), "a_0012.PNG");
  EXPECT_EQ(OutputName("%s%n{}%d.jpg").pathOf(12345), "%s%n{}12345.jpg");
  for (const char* plain : {"100%.png", "my%04d/a.png", "my%20dog.png", "a%d.mp4"})
    EXPECT_EQ(OutputName(plain).pathOf(3), plain);
}

TEST(Job, ShardsCoverEveryFrameOnce) {
  for (const int frames : {1, 7, 600}) {
    for (int count = 1; count < 12; ++count) {
      std::int64_t next = 0;
      for (int number = 1; number <= count; ++number) {
        const Range range = Shard{number, count}.partOf(frames);
        ASSERT_EQ(range.first, next);
        next = range.end;
      }
      EXPECT_EQ(next, frames);
    }
  }
}

TEST(Progress, ShowsTheRateAndTheTimeLeft) {
  EXPECT_EQ(progressLine(150, 600, 30), "[#####---------------] 150/600 frames, 5.0 a second, 1:30 left");
}

}  // namespace
}  // namespace mainimage::test
