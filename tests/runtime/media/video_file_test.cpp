#include "runtime/media/video/video_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/os/files.h"
#include "runtime/media/audio/analyser.h"
#include "runtime/media/audio/audio_file.h"
#include "tests/compat/formats/shadertoy/fake_server.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

LiveFrame frameAt(VideoFile& video, double seconds) {
  return video.frameAt(seconds, ReadMode::Blocking).value();
}

int numberAt(VideoFile& video, double seconds) {
  return numberOf(*frameAt(video, seconds).image);
}

LiveFrame firstFrameOf(const std::string& path) {
  VideoFile video(liveFile(path), 0);
  return frameAt(video, 0);
}

struct VideoFormat {
  std::string name;
  Words options;
};

class EveryVideoFormat : public testing::TestWithParam<VideoFormat> {};

TEST_P(EveryVideoFormat, ShowsTheFrameOfEachTimeWhereverItStarts) {
  const TempFolder folder;
  const std::string path = generate(folder / GetParam().name, numberedFrames(6), GetParam().options);
  std::mt19937 random(5);
  const int first = 160 + static_cast<int>(random() % 15);
  VideoFile video(liveFile(path), first / 30.0);
  for (int frame = first; frame < 190; ++frame) ASSERT_EQ(numberAt(video, frame / 30.0), frame % 180);
  for (int jump = 0; jump < 2; ++jump) {
    const int frame = static_cast<int>(random() % 900);
    ASSERT_EQ(numberAt(video, (frame + 0.5 * jump) / 30), frame % 180);
  }
}

INSTANTIATE_TEST_SUITE_P(
    , EveryVideoFormat,
    testing::Values(VideoFormat{"b_frames.mp4", {"-c:v", "mpeg4", "-bf", "2", "-g", "50"}},
                    VideoFormat{"vp8.webm", {"-c:v", "libvpx", "-g", "50"}},
                    VideoFormat{"no_length.webm", {"-c:v", "libvpx", "-live", "1"}},
                    VideoFormat{"default.mp4", {"-g", "50"}}, VideoFormat{"default_ogg.ogv", {"-q:v", "8"}},
                    VideoFormat{"late_start.ts", {"-g", "50"}}),
    [](const auto& tested) { return tested.param.name.substr(0, tested.param.name.find('.')); });

TEST(VideoFile, HoldsEachFrameForItsOwnTimeWhereTheRateVaries) {
  const TempFolder folder;
  const std::string path =
      generate(folder / "gap.mkv", numberedFrames(8) + ",select='lt(n,10)+gt(n,200)'", {"-fps_mode", "vfr"});
  VideoFile video(liveFile(path), 5);
  EXPECT_EQ(numberAt(video, 5), 9);
  EXPECT_EQ(numberAt(video, 200 / 30.0), 9);
  EXPECT_EQ(numberAt(video, 201 / 30.0), 201);
}

TEST(VideoFile, LoopsAClipThatIsTooLargeToCache) {
  const TempFolder folder;
  const std::string large = numberedFrames(3, "2") + ",scale=1200:720:flags=neighbor,setsar=1";
  VideoFile video(liveFile(generate(folder / "large.mp4", large, {"-c:v", "mpeg4"})), 0);
  for (int frame = 0; frame < 14; ++frame) ASSERT_EQ(numberAt(video, frame / 2.0), frame % 6);
}

TEST(VideoFile, ReportsItsPositionAndHoldsTheFirstFrameBeforeTheStart) {
  const TempFolder folder;
  VideoFile video(liveFile(generate(folder / "a b%d:c.mp4", numberedFrames(1))), 0);
  EXPECT_EQ(numberAt(video, -3), 0);
  EXPECT_NEAR(frameAt(video, 2.25).seconds, 0.25, 1e-9);
  EXPECT_EQ(frameAt(video, 2.25).image, frameAt(video, 2.26).image);
}

TEST(VideoFile, IsUprightAndHasSquarePixels) {
  const TempFolder folder;
  const std::string wide = generate(folder / "wide.mp4", numberedFrames(0.1) + ",setsar=2");
  EXPECT_EQ(firstFrameOf(wide).image->size, (Size{192, 16}));
  // FFmpeg 6 replaced the rotate tag with -display_rotation.
  if (run({"ffmpeg", "-display_rotation", "90", "-i", wide, "-c", "copy", folder / "phone.mp4"}).status != 0)
    run({"ffmpeg", "-i", wide, "-c", "copy", "-metadata:s:v", "rotate=90", folder / "phone.mp4"});
  EXPECT_EQ(firstFrameOf(folder / "phone.mp4").image->size, (Size{16, 192}));
}

TEST(VideoFile, DecodesColoursByTheStatedMatrixOrElseBySize) {
  const TempFolder folder;
  const auto colorOf = [&](const std::string& size, const std::string& matrix, const std::string& tag) {
    const std::string red = "color=0xE51818:d=0.04:s=" + size +
                            ",format=rgb24,scale=out_color_matrix=" + matrix +
                            ",format=yuv420p,setparams=colorspace=" + tag;
    return pixelOf(
        *firstFrameOf(generate(folder / "red.mkv", red, {"-c:v", "ffv1", "-colorspace", tag})).image);
  };
  const auto isNear = [](int level) {
    return testing::AllOf(testing::Ge(level - 4), testing::Le(level + 4));
  };
  const auto isRed = testing::ElementsAre(isNear(229), isNear(24), isNear(24), 255);
  EXPECT_THAT(colorOf("64x36", "bt709", "bt709"), isRed);
  EXPECT_THAT(colorOf("64x36", "bt601", "unknown"), isRed);
  EXPECT_THAT(colorOf("1280x720", "bt709", "unknown"), isRed);
}

TEST(VideoFile, KeepsTheAlphaOfWebm) {
  const TempFolder folder;
  for (const char* codec : {"libvpx", "libvpx-vp9"}) {
    const std::string path = generate(folder / "a.webm", "color=red@0.4:s=16x16:d=0.1,format=yuva420p",
                                      {"-c:v", codec, "-auto-alt-ref", "0"});
    EXPECT_NEAR(pixelOf(*firstFrameOf(path).image)[3], 102, 2) << codec;
  }
}

TEST(VideoFile, ToneMapsHdr) {
  const TempFolder folder;
  const auto colorOf = [&](const std::string& transfer, const std::string& signal) {
    const std::string generator =
        "color=" + signal +
        ":s=16x16:d=0.1,format=rgb24,scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=colorspace="
        "bt2020nc:color_primaries=bt2020:color_trc=" +
        transfer;
    const Words tags = {"-c:v",   "ffv1",       "-colorspace", "bt2020nc", "-color_primaries",
                        "bt2020", "-color_trc", transfer};
    return pixelOf(*firstFrameOf(generate(folder / "a.mkv", generator, tags)).image);
  };
  const auto isNear = [](Rgba color) { return testing::Pointwise(testing::DoubleNear(4), color); };
  // BT.2408 gives these signals for an 18% grey card, which has 26 nits.
  EXPECT_THAT(colorOf("arib-std-b67", "0x616161"), isNear({101, 101, 101, 255}));
  EXPECT_THAT(colorOf("smpte2084", "0x616161"), isNear({101, 101, 101, 255}));
  // Highlights stay apart from the reference white.
  EXPECT_THAT(colorOf("arib-std-b67", "0xBFBFBF"), isNear({237, 237, 237, 255}));
  EXPECT_THAT(colorOf("arib-std-b67", "0xFFFFFF"), isNear({253, 253, 253, 255}));
  // This is the sRGB colour (181, 90, 60), converted to BT.2020.
  EXPECT_THAT(colorOf("arib-std-b67", "0x8D6045"), isNear({181, 90, 60, 255}));
}

TEST(VideoFile, PlaysAFastGifAtItsOwnRate) {
  const TempFolder folder;
  VideoFile video(liveFile(generate(folder / "a.gif", numberedFrames(0.5, "100"))), 0);
  EXPECT_EQ(numberAt(video, 0.3), 30);
}

TEST(VideoFile, SaysWhatIsWrongWithAFile) {
  const TempFolder folder;
  const auto refuses = [](const std::string& path, const std::string& reason) {
    EXPECT_THAT([&] { firstFrameOf(path); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr(path), HasSubstr(reason))));
  };
  refuses(folder.write("page.mp4", "<html>Just a moment...</html>"), "damaged");
  refuses(generate(folder / "song.flac", soundOf("0", 0.1)), "has no video");
  refuses(generate(folder / "huge.mkv", "color=s=8200x16:d=0.04", {"-c:v", "ffv1"}), "limit is 8192");

  const std::string whole = readFile(generate(folder / "whole.mkv", numberedFrames(6)));
  VideoFile cut(liveFile(folder.write("cut.mkv", whole.substr(0, whole.size() / 2))), 0);
  EXPECT_EQ(numberAt(cut, 0.1), 3);
  EXPECT_THAT([&] { frameAt(cut, 5.5); }, ThrowsMessage<InputError>(HasSubstr("truncated")));
}

TEST(UntrustedMedia, OpensNoOtherFileAndNoHost) {
  const FakeShadertoy server;
  const TempFolder folder;
  generate(folder / "private.ts", numberedFrames(1), {"-f", "lavfi", "-i", soundOf("0.5", 1)});
  const auto playlistOf = [](const std::string& part) {
    return "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + part + "\n#EXT-X-ENDLIST\n";
  };
  const std::string script = folder.write("script.mp4", "ffconcat version 1.0\nfile private.ts\n");
  ASSERT_FALSE(soundIn(script).empty()) << "ffmpeg follows it when nothing forbids that";
  for (const std::string& path : {script, folder.write("near.m3u8", playlistOf("private.ts")),
                                  folder.write("far.m3u8", playlistOf(server.address() + "/a.ts"))}) {
    const auto isRefused = ThrowsMessage<InputError>(HasSubstr("playlist"));
    EXPECT_THAT([&] { firstFrameOf(path); }, isRefused);
    AudioWindow window;
    EXPECT_THAT([&] { AudioFile(liveFile(path)).read(0, window, ReadMode::Blocking); }, isRefused);
  }
  EXPECT_THAT(server.requests(), testing::IsEmpty());
}

}  // namespace
}  // namespace mainimage::test
