// The expected results for orientation, CMYK and padding are those of WebGL2 in Chromium 156.
#include "runtime/media/image/image.h"

#include <gmock/gmock.h>
#include <turbojpeg.h>

#include <memory>

#include "compat/os/files.h"
#include "runtime/media/image/image_tags.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Returns a 32x16 JPEG with four quarters in reading order. Each quarter is whole blocks, so its colour
/// survives compression.
std::string jpegOfQuarters(const std::array<Rgba, 4>& quarters, TJPF format = TJPF_RGBA) {
  std::vector<std::uint8_t> texels;
  for (int i = 0; i < 32 * 16; ++i) {
    const Rgba& color = quarters.at(i / 256 * 2 + i % 32 / 16);
    texels.insert(texels.end(), color.begin(), color.end());
  }
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  std::string jpeg(tjBufSize(32, 16, TJSAMP_444), '\0');
  auto* start = reinterpret_cast<unsigned char*>(jpeg.data());
  unsigned long length = 0;
  tjCompress2(encoder.get(), texels.data(), 32, 0, 16, format, &start, &length, TJSAMP_444, 100,
              TJFLAG_NOREALLOC);
  return jpeg.substr(0, length);
}

std::string numberedJpeg() {
  return jpegOfQuarters({{{0, 0, 0, 255}, {64, 64, 64, 255}, {128, 128, 128, 255}, {192, 192, 192, 255}}});
}

/// Returns which quarters of numberedJpeg() are in the corners, in reading order.
std::string cornersOf(const Image& image) {
  std::string corners;
  for (const int y : {0, image.size.height - 1}) {
    for (const int x : {0, image.size.width - 1}) corners += std::to_string(pixelOf(image, x, y)[0] / 64);
  }
  return corners;
}

std::string exifWithOrientation(int orientation) {
  return "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + static_cast<char>(orientation) + "\0\0\0\0\0\0"s;
}

std::string withSegment(std::string jpeg, const std::string& data) {
  return jpeg.insert(2, "\xFF\xE1\0"s + static_cast<char>(data.size() + 2) + data);
}

std::string volumeOf(char width, char height, char depth, char channels, const std::string& texels,
                     char format = 0) {
  std::string bytes = "BIN\0"s;
  for (const char side : {width, height, depth}) bytes += side + "\0\0\0"s;
  return bytes + std::string{channels, 0, format, 0} + texels;
}

TEST(Image, APngKeepsItsLevelsAndIsNotPremultiplied) {
  const Image image = decodeImage(pngOf({1, 2}, {{200, 100, 50, 0}, {1, 2, 3, 4}}), "a.png");
  EXPECT_THAT(image.texels, ElementsAre(200, 100, 50, 0, 1, 2, 3, 4));
}

TEST(Image, ABmpMayStoreEitherRowFirst) {
  const auto bmpOfHeight = [](const std::string& height) {
    const std::string redThenGreen = "\0\0\xFF\0\0\xFF\0\0"s;
    return "BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0"s + height + "\1\0\x18\0"s +
           std::string(24, '\0') + redThenGreen;
  };
  EXPECT_EQ(pixelOf(decodeImage(bmpOfHeight("\2\0\0\0"s), "a.bmp")), kGreen);
  EXPECT_EQ(pixelOf(decodeImage(bmpOfHeight("\xFE\xFF\xFF\xFF"), "a.bmp")), kRed);
}

TEST(Image, AppliesTheExifOrientationOfAJpeg) {
  const std::vector<std::string> corners = {"0123", "0123", "1032", "3210", "2301",
                                            "0213", "2031", "3120", "1302", "0123"};
  for (int orientation = 0; orientation <= 9; ++orientation) {
    const std::string jpeg = withSegment(numberedJpeg(), "Exif\0\0"s + exifWithOrientation(orientation));
    const Image image = decodeImage(jpeg, "a.jpg");
    EXPECT_EQ(cornersOf(image), corners[orientation]) << orientation;
    EXPECT_EQ(image.size.width, orientation >= 5 && orientation <= 8 ? 16 : 32);
    const std::string edited = withSegment(jpeg, "http://ns.adobe.com/xap/1.0/\0<x/>"s);
    EXPECT_EQ(cornersOf(decodeImage(edited, "a.jpg")), corners[orientation]);
  }
}

TEST(Image, AppliesTheExifOrientationOfAPng) {
  const Image image =
      decodeImage(withPngChunk(pngOf({2, 1}, {kRed, kGreen}), "eXIf", exifWithOrientation(8)), "a.png");
  EXPECT_EQ(image.size, (Size{1, 2}));
  EXPECT_EQ(pixelOf(image), kGreen);
}

TEST(Image, ConvertsACmykJpeg) {
  const Rgba cmyk = {255, 128, 0, 128};
  const Rgba color = pixelOf(decodeImage(jpegOfQuarters({cmyk, cmyk, cmyk, cmyk}, TJPF_CMYK), "a.jpg"));
  EXPECT_THAT(color, testing::Pointwise(testing::DoubleNear(1), Rgba{128, 64, 0, 255}));
}

TEST(Image, IgnoresPaddingInAJpeg) {
  const std::string jpeg = numberedJpeg();
  for (const std::size_t at : {jpeg.find("\xFF\xDB"), jpeg.size() - 2, jpeg.size()})
    EXPECT_EQ(cornersOf(decodeImage(std::string(jpeg).insert(at, 20, '\0'), "a.jpg")), "0123") << at;
}

TEST(Image, AJpegMayLackItsEndMarker) {
  const std::string jpeg = numberedJpeg();
  EXPECT_EQ(cornersOf(decodeImage(jpeg.substr(0, jpeg.size() - 2), "a.jpg")), "0123");
  EXPECT_EQ(withoutMetadata(jpeg.substr(0, jpeg.size() - 2)), jpeg);
}

std::string sampleImage(const std::string& name) {
  return readFile(projectFile("tests/runtime/media/images/" + name));
}

void expectSampleImage(const std::string& name) {
  SCOPED_TRACE(name);
  const Image image = decodeImage(sampleImage(name), name);
  ASSERT_EQ(image.size, (Size{64, 32}));
  const int alpha = name.starts_with("alpha") ? 128 : 255;
  const std::array<Rgba, 4> quarters = {
      {{255, 0, 0, alpha}, {0, 255, 0, alpha}, {0, 0, 255, alpha}, {128, 128, 128, alpha}}};
  for (int i = 0; i < 4; ++i) {
    EXPECT_THAT(pixelOf(image, 16 + i % 2 * 32, 8 + i / 2 * 16),
                testing::Pointwise(testing::DoubleNear(4), quarters[i]));
  }
}

TEST(Image, ReadsWhatOtherProgramsWrite) {
  for (const char* name : {"lossy.webp", "alpha.webp", "animated.webp", "subsampled_410.jpg", "linear.hdr",
                           "linear.exr", "rotated.tiff", "rotated.avif", "mirrored.avif"})
    expectSampleImage(name);
}

TEST(Image, IsRightOrRefusedWhereAnOlderFfmpegWouldBeWrong) {
  for (const char* name : {"alpha.avif", "cropped.heic"}) {
    try {
      expectSampleImage(name);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr("newer ffmpeg"));
    }
  }
}

TEST(Image, DamagedMetadataIsHandledWithinTheFile) {
  const std::string exif = exifWithOrientation(6);
  for (const std::string& bytes :
       {withPngChunk(plainPng(kRed), "eXIf", exif), withSegment(numberedJpeg(), "Exif\0\0"s + exif),
        sampleImage("rotated.tiff"), sampleImage("mirrored.avif")}) {
    for (unsigned seed = 0; seed < 500; ++seed) {
      std::string file = damaged(bytes, seed);
      const std::size_t size = file.size();
      EXPECT_THAT(exifOrientation(file), testing::AllOf(testing::Ge(1), testing::Le(8)));
      EXPECT_LE(withoutMetadata(file).size(), size + 64);
      std::ignore = takeHeifLayout(file);
      EXPECT_EQ(file.size(), size);
    }
  }
}

TEST(Image, DamageIsRefusedByName) {
  const std::string png = plainPng(kGreen);
  const std::string jpeg = numberedJpeg();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not a PNG"},
      {sampleImage("tiled.tiff"), "tiles"},
      {"<html>Not Found</html>", "not a PNG"},
      {png.substr(0, png.find("IDAT") + 8), "truncated"},
      {std::string(png).replace(16, 4, "\0\0\x40\1"s), "limit is 16384"},
      {jpeg.substr(0, 30), ""},
      {jpeg.substr(0, jpeg.size() - 12), "premature"}};
  for (const auto& entry : cases) {
    EXPECT_THAT(failureOf([&] { std::ignore = decodeImage(entry.first, "a.png"); }).message,
                testing::AllOf(HasSubstr("a.png"), HasSubstr(entry.second)));
  }
}

TEST(Image, AVolumeIsReadAsItsHeaderSays) {
  const Image volume = decodeVolume(volumeOf(1, 2, 3, 1, "abcdef"), "a.bin");
  EXPECT_EQ(volume.size, (Size{1, 2}));
  EXPECT_EQ(volume.depth, 3);
  EXPECT_THAT(volume.texels, testing::ElementsAreArray("abcdef"s));
  for (const std::string& bytes :
       {"BIN"s, volumeOf(1, 2, 3, 1, "abcde"), volumeOf(1, 0, 1, 1, "a"), volumeOf(1, 1, 1, 3, "abc"),
        volumeOf(1, 1, 1, 1, "abcd", 10), volumeOf(1, 1, 1, 1, "a").replace(4, 4, 4, '\xFF')}) {
    EXPECT_THROW(std::ignore = decodeVolume(bytes, "a.bin"), InputError);
  }
}

TEST(Image, ADamagedFileGivesAWholeImageOrAnError) {
  const std::string exif = exifWithOrientation(6);
  for (const std::string& bytes :
       {withPngChunk(pngOf({2, 1}, {kRed, kGreen}), "eXIf", exif),
        withSegment(numberedJpeg(), "Exif\0\0"s + exif), volumeOf(1, 1, 2, 4, "abcdefgh")}) {
    const bool isVolume = bytes.starts_with("BIN");
    for (unsigned seed = 0; seed < 500; ++seed) {
      std::ignore = failureOf([&] {
        const std::string file = damaged(bytes, seed);
        const Image image = isVolume ? decodeVolume(file, "a") : decodeImage(file, "a");
        EXPECT_EQ(image.texels.size(), image.size.area() * image.depth * image.channels) << seed;
      });
    }
  }
}

TEST(PixelBudget, IsSharedByTheImagesOfAShader) {
  PixelBudget budget;
  budget.spend({16384, 16383}, "large.png");
  EXPECT_EQ(decodeImage(pngOf({1, 1}, {kGreen}), "small.png", &budget).size.area(), 1);
  EXPECT_THROW(budget.spend({16384, 1}, "next.png"), InputError);
}

}  // namespace
}  // namespace mainimage::test
