#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/runtime/media/generated_media.h"

namespace mainimage::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPlace = "+48.8581+002.2944/";

class PortedMedia : public testing::Test {
 protected:
  [[nodiscard]] std::string shaderShowing(const std::string& type, const std::string& file) const {
    return folder.write("a.json", shaderJson(kShowChannel, type, file));
  }

  [[nodiscard]] ProcessResult port(const std::string& source, const char* target) const {
    std::filesystem::remove_all(folder / "out");
    return runMainimage({"port", source, "--to", target, "-o", folder / "out", "--no-check"});
  }

  [[nodiscard]] std::string portedFile() const {
    return std::filesystem::directory_iterator(folder / "out/media")->path().string();
  }

  static std::string pixelsOf(const std::string& source) {
    const ProcessResult result =
        runMainimage({"render", source, "--size", "96x96", "--start", "0.1", "-o", "-"});
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }

  void expectSameWithoutPlace(const std::string& type, const std::string& file) const {
    SCOPED_TRACE(file);
    const std::string source = shaderShowing(type, file);
    ASSERT_EQ(port(source, "folder").status, 0);
    EXPECT_EQ(readFile(portedFile()).find(kPlace), std::string::npos);
    EXPECT_THAT(run({"ffprobe", portedFile()}).err, Not(HasSubstr("48.858")));
    EXPECT_TRUE(pixelsOf(folder / "out") == pixelsOf(source));
  }

  TempFolder folder;
};

TEST_F(PortedMedia, NeverIncludesADocumentOrAHiddenFile) {
  folder.write("diary.mp3", "Dear diary");
  folder.write(".private/photo.png", plainPng(kGreen));
  for (const char* target : {"webgl", "folder", "shadertoy"}) {
    EXPECT_THAT(port(shaderShowing("music", "diary.mp3"), target).err, HasSubstr("diary.mp3 as audio"));
    EXPECT_FALSE(std::filesystem::exists(folder / "out"));
    EXPECT_THAT(port(shaderShowing("texture", ".private/photo.png"), target).err, HasSubstr("hidden"));
  }
}

TEST_F(PortedMedia, LosesThePlaceOfAPhotoAndKeepsItsOrientation) {
  const std::string exif = "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s + kPlace;
  const auto segment = [](const std::string& data) {
    return "\xFF\xE1\0"s + static_cast<char>(data.size() + 2) + data;
  };
  const std::string images = projectFile("tests/runtime/media/images/");
  folder.write("a.jpg", readFile(images + "subsampled_410.jpg")
                                .insert(2, segment("Exif\0\0"s + exif) +
                                               segment("http://ns.adobe.com/xap/1.0/\0"s + kPlace)) +
                            kPlace);
  folder.write("a.png", withPngChunk(withPngChunk(pngOf({2, 1}, {kRed, kGreen}), "eXIf", exif), "tEXt",
                                     "GPS\0"s + kPlace));
  folder.write("a.webp", readFile(images + "lossy.webp") + kPlace);
  for (const char* file : {"a.jpg", "a.png", "a.webp"}) expectSameWithoutPlace("texture", file);
}

TEST_F(PortedMedia, LosesThePlaceOfAVideo) {
  for (const char* file : {"a.mp4", "a.mov", "a.webm"}) {
    generate(folder / file, numberedFrames(0.3), {"-metadata", "location="s + kPlace});
    ASSERT_THAT(run({"ffprobe", folder / file}).err, HasSubstr("48.858"));
    expectSameWithoutPlace("video", file);
  }
}

TEST_F(PortedMedia, IsToneMappedOnlyOnce) {
  generate(folder / "a.mkv", "color=0x616161:s=96x96:d=0.3,format=yuv420p10le,setparams=color_trc=smpte2084",
           {"-c:v", "ffv1", "-color_trc", "smpte2084"});
  ASSERT_EQ(port(shaderShowing("video", "a.mkv"), "p5").status, 0);
  EXPECT_THAT(run({"ffprobe", portedFile()}).err, Not(HasSubstr("smpte2084")));
}

TEST_F(PortedMedia, IsConvertedToWhatABrowserPlays) {
  const auto codecsAfterPorting = [&](const std::string& type, const std::string& file) {
    EXPECT_EQ(port(shaderShowing(type, file), "p5").status, 0) << file;
    return run({"ffprobe", "-v", "error", "-show_entries", "stream=codec_name", "-of", "csv=p=0",
                portedFile()})
        .out;
  };
  generate(folder / "a.MTS", numberedFrames(0.3),
           {"-f", "lavfi", "-i", soundOf("0", 0.3), "-f", "mpegts", "-c:a", "ac3"});
  EXPECT_EQ(codecsAfterPorting("video", "a.MTS"), "vp9\n");
  EXPECT_EQ(codecsAfterPorting("music", "a.MTS"), "flac\n");
  folder.write("a.tiff", readFile(projectFile("tests/runtime/media/images/rotated.tiff")));
  EXPECT_EQ(codecsAfterPorting("texture", "a.tiff"), "png\n");
}

}  // namespace
}  // namespace mainimage::test
