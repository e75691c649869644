#include "compat/media/media_format.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/runtime/media/generated_media.h"

namespace mainimage::test {
namespace {

using namespace std::string_literals;

TEST(MediaFormats, AreDecidedByContent) {
  const TempFolder folder;
  for (const char* muxer : {"mpegts", "mov", "matroska", "avi", "flv", "asf", "vob"}) {
    const std::string path = generate(folder / "video.png", numberedFrames(0.2),
                                      {"-f", muxer, "-c:v", muxer == "flv"s ? "flv" : "mpeg2video"});
    EXPECT_EQ(channelKindOfFile(path), ChannelKind::Video) << muxer;
  }
  for (const char* muxer :
       {"mp3", "mp2", "adts", "flac", "wav", "w64", "aiff", "au", "caf", "ac3", "wv", "opus"})
    EXPECT_EQ(channelKindOfFile(generate(folder / "audio", soundOf("0", 0.1), {"-f", muxer})),
              ChannelKind::Music)
        << muxer;
  for (const char* codec : {"png", "mjpeg", "bmp", "targa", "tiff", "ppm"}) {
    const std::string path =
        generate(folder / "image.mp4", numberedFrames(0.03), {"-f", "image2pipe", "-c:v", codec});
    EXPECT_EQ(channelKindOfFile(path), ChannelKind::Texture) << codec;
  }
  EXPECT_EQ(channelKindOfFile(generate(folder / "audio.mka", soundOf("0", 0.1), {"-c:a", "flac"})),
            ChannelKind::Music);
}

TEST(MediaFormats, NeverIncludeText) {
  const std::vector<std::string> starts = {"",         "BM",   "G",        "ID3",         "MAC ",
                                           "fLaC",     "FORM", "RIFF",     "OggS",        "BIN",
                                           "the free", "FLV",  "\xFF\xFE", "\xEF\xBB\xBF"};
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    std::string text = starts[round % starts.size()];
    for (int i = 0; i < 1000; ++i) text += "GGG aeB01\n"[random() % 10];
    ASSERT_EQ(detectMediaFormat(text), MediaFormat::Unknown) << text;
  }
}

TEST(MediaFormats, DecideTheKindOfAChannelInOptionsAndFolders) {
  const TempFolder folder;
  const std::string code = mainImageOf("o = texture(iChannel0, vec2(.5));");
  folder.write("photo.unknown", plainPng(kGreen));
  generate(folder / "clip.dat", "color=0x00FF00:s=16x16:d=0.2,format=rgb24", {"-f", "mov", "-c:v", "png"});
  for (const std::string file : {"photo.unknown", "clip.dat"}) {
    for (Words arguments :
         {Words{folder.write("plain.glsl", code), "--channel0", folder / file},
          Words{folder.write("wired.glsl", fmt::format("#iChannel0 \"file://{}\"\n{}", file, code))}}) {
      arguments.insert(arguments.begin(), {"render", "--size", "1x1", "-o", "-"});
      EXPECT_EQ(runMainimage(arguments).out.substr(0, 3), "\0\xFF\0"s) << file;
    }
  }
}

}  // namespace
}  // namespace mainimage::test
