#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "compat/os/files.h"
#include "runtime/input/recording.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/drawing.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// What it prints, which for `-o -` is the frames.
std::string rendered(const Words& arguments) {
  const ProcessResult outcome = runMainimage(joined({"render"}, arguments));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

std::string refusalOf(const Words& arguments) {
  const ProcessResult outcome = runMainimage(joined({"render"}, arguments));
  EXPECT_EQ(outcome.status, 2);
  return outcome.err;
}

std::string streamsOf(const std::string& file, const std::string& entries) {
  return run({"ffprobe", "-v", "error", "-show_entries", "stream=" + entries, "-of", "csv=p=0", file}).out;
}

class RenderLive : public testing::Test {
 protected:
  TempFolder folder;
};

TEST_F(RenderLive, WritesSixteenBitStereoOfTheLengthAskedFor) {
  const std::string shader = writeSoundShader(folder, "vec2(float(samp - 44100) / 32768., -2)");
  rendered({shader, "-o", folder / "a.wav", "--start", "1", "--duration", "0.123"});
  EXPECT_EQ(streamsOf(folder / "a.wav", "codec_name,sample_rate,channels"), "pcm_s16le,44100,2\n");
  const std::vector<StereoSample> samples = soundIn(folder / "a.wav");
  ASSERT_EQ(samples.size(), 5424);
  EXPECT_EQ(samples[5000], (StereoSample{5000.F / 32768, -1}));
}

TEST_F(RenderLive, AddsMusicToTheSoundPassInShardsThatJoin) {
  const Words job = {writeSoundShader(folder, "vec2(time, .25)"),
                     "--audio",
                     generate(folder / "song.flac", soundOf("0|0.125", 0.3)),
                     "--fps",
                     "29.97",
                     "-o",
                     folder / "a.wav"};
  std::vector<StereoSample> parts;
  for (const char* shard : {"1/2", "2/2"}) {
    rendered(joined(job, {"--shard", shard}));
    std::ranges::copy(soundIn(folder / "a.wav"), std::back_inserter(parts));
    std::filesystem::remove(folder / "a.wav");
  }
  rendered(job);
  EXPECT_TRUE(parts == soundIn(folder / "a.wav"));
  EXPECT_EQ(soundIn(folder / "a.wav")[100].right, 0.375);
}

TEST_F(RenderLive, KeepsAClickAndAFlashTogetherAtBothEndsOfAMinute) {
  const std::string shader =
      writeSoundShader(folder, "vec2(samp / 44100 % 58 == 1 && samp % 44100 < 200 ? .9 : 0.)",
                       "o = vec4(iFrame % (58 * 60) == 60);");
  for (const char* name : {"a.mp4", "a.webm"}) {
    rendered({shader, "-o", folder / name, "--duration", "60", "--size", "16x16"});
    // Both are read by their timestamps, as a player does.
    const Words decode = {"ffmpeg", "-v", "error", "-copyts", "-i", folder / name};
    const std::string frames = run(joined(decode, {"-vf", "fps=60:start_time=0,scale=1:1", "-pix_fmt", "gray",
                                                   "-f", "rawvideo", "-"}))
                                   .out;
    const std::string levels =
        run(joined(decode, {"-af", "aresample=6000:async=1:first_pts=0", "-ac", "1", "-f", "u8", "-"})).out;
    const auto firstHigh = [](const std::string& bytes, int rate, int fromSecond) {
      const auto isHigh = [](char byte) { return static_cast<std::uint8_t>(byte) > 180; };
      return static_cast<double>(std::find_if(bytes.begin() + rate * fromSecond, bytes.end(), isHigh) -
                                 bytes.begin()) /
             rate;
    };
    ASSERT_EQ(frames.size(), 3600) << name;
    ASSERT_NEAR(levels.size(), 360000, 200) << name;
    for (const int second : {1, 59}) {
      EXPECT_EQ(firstHigh(frames, 60, second - 1), second) << name;
      EXPECT_NEAR(firstHigh(levels, 6000, second - 1), second, 0.5 / 60) << name;
      RecordProperty(fmt::format("{}_click_{}", name + 2, second),
                     fmt::format("{}", firstHigh(levels, 6000, second - 1)));
    }
  }
}

TEST_F(RenderLive, MakesAMusicVideoAsLongAsItsSong) {
  const std::string shader =
      folder.write("viz.json", shaderJson(kShowChannel, "musicstream", "https://soundcloud.com/a/b"));
  const Words job = {shader, "--size", "16x16", "-o", folder / "a.mp4"};
  EXPECT_THAT(refusalOf(job), testing::AllOf(HasSubstr("SoundCloud"), HasSubstr("--audio FILE")));

  const Words withAudio =
      joined(job, {"--audio", generate(folder / "song.flac", soundOf("0.5*sin(2*PI*441*t)", 1.51))});
  rendered(withAudio);
  EXPECT_THAT(streamsOf(folder / "a.mp4", "codec_name,nb_frames"), testing::StartsWith("h264,91\naac,"));
  EXPECT_NEAR(soundIn(folder / "a.mp4").at(60025).left, 0.5, 0.02);
  rendered(joined(withAudio, {"--mute", "--start", "1"}));
  EXPECT_EQ(streamsOf(folder / "a.mp4", "codec_name,nb_frames"), "h264,31\n");
}

TEST_F(RenderLive, ShowsEachFrameTheVideoOfItsOwnTime) {
  const std::string clip = generate(folder / "clip.mp4", numberedFrames(1, "25"));
  for (const Words& source :
       {Words{folder.write("video.json", shaderJson(kShowChannel, "video", "clip.mp4"))},
        Words{folder.write("cam.json", shaderJson(kShowChannel, "webcam")), "--webcam", clip}}) {
    const std::string frames =
        rendered(joined(source, {"-o", "-", "--size", "96x16", "--start", "0.6", "--frames", "60"}));
    ASSERT_EQ(frames.size(), 60 * 96 * 16 * 4);
    for (int frame = 0; frame < 60; ++frame) {
      const auto* row = reinterpret_cast<const std::uint8_t*>(&frames[(frame * 16 + 4) * 96 * 4]);
      ASSERT_EQ(numberInRow(row), (36 + frame) * 25 / 60 % 25);
    }
  }
}

TEST_F(RenderLive, GivesTheSameBytesInAnyShards) {
  generate(folder / "clip.webm", numberedFrames(0.7));
  generate(folder / "song.mp3", soundOf("0.1*random(0)*lt(mod(t,0.3),0.05)", 0.8));
  const std::string inputs = "#iChannel0 \"file://clip.webm\"\n#iChannel1 \"file://song.mp3\"\n";
  const std::string color =
      "vec4(texture(iChannel0, p / 16.).r, texture(iChannel1, p / 16.).r, iChannelTime[1], 1)";
  folder.write("trail.glsl", inputs + "#iChannel2 \"self\"\n" +
                                 mainImageOf("o = mix(texture(iChannel2, p / 16.), " + color + ", .1);"));
  const std::string direct = inputs + mainImageOf("o = " + color + ";");
  for (const std::string& code : {direct, std::string("#iChannel0 \"file://trail.glsl\"\n") + kShowChannel}) {
    const Words job = {folder.write("image.glsl", code), "-o", "-", "--size", "16x16", "--frames", "100"};
    std::string parts;
    for (const char* shard : {"1/3", "2/3", "3/3"}) parts += rendered(joined(job, {"--shard", shard}));
    const std::string whole = rendered(job);
    EXPECT_TRUE(parts == whole);
    EXPECT_NE(whole.substr(20 * 1024, 1024), whole.substr(21 * 1024, 1024));
  }
}

TEST_F(RenderLive, FollowsThePausesAndJumpsOfAReplay) {
  RecordingEncoder encoder;
  std::string recording;
  for (const double seconds : {0.0, 0.1, 0.2, 0.2, 0.7, 0.8})
    recording += encoder.encode({.size = {4, 4}, .input = {.seconds = seconds, .frameRate = 10}});
  rendered({writeSoundShader(folder, "vec2(time)"), "--replay", folder.write("a.rec", recording), "-o",
            folder / "a.wav"});
  const std::vector<StereoSample> samples = soundIn(folder / "a.wav");
  EXPECT_NEAR(samples.at(sampleAt(0.25)).left, 0.25, 0.001);
  EXPECT_EQ(samples.at(sampleAt(0.35)).left, 0);
  EXPECT_NEAR(samples.at(sampleAt(0.55)).left, 0.85, 0.001);
}

TEST_F(RenderLive, CutsTheSoundOfAnInterruptedVideoToItsFrames) {
  Process render(mainimageWith({"render", writeSoundShader(folder, "vec2(0)", "o = vec4(sin(iTime));"), "-o",
                                folder / "a.mp4", "--duration", "200", "--fps", "1000", "--size", "16x16"}));
  ASSERT_TRUE(eventually([&] {
    return std::ranges::any_of(std::filesystem::directory_iterator(folder.path()), [](const auto& file) {
      std::error_code gone;
      return file.path().extension() != ".glsl" && file.file_size(gone) > 0 && !gone;
    });
  }));
  render.signal(SIGINT);
  ASSERT_EQ(render.wait().status, 128 + SIGINT);
  std::istringstream durations(streamsOf(folder / "a.mp4", "duration"));
  double video = 0;
  double audio = 0;
  durations >> video >> audio;
  EXPECT_GT(video, 0);
  EXPECT_NEAR(audio, video, 0.5);
}

TEST_F(RenderLive, RefusesWhatItCannotHaveAndKeepsAnOlderFile) {
  const std::string output = folder.write("a.mp4", "older");
  const std::string mic = folder.write("mic.json", shaderJson(kShowChannel, "mic"));
  const std::string video = folder.write("video.json", shaderJson(kShowChannel, "video", "clip.mp4"));
  EXPECT_THAT(refusalOf({mic, "-o", output}), HasSubstr("microphone"));
  EXPECT_THAT(refusalOf({mic, "-o", output, "--audio", "system"}), HasSubstr("must name a file"));
  EXPECT_THAT(refusalOf({mic, "-o", output, "--audio", folder / "no.mp3"}), HasSubstr("Cannot find"));
  EXPECT_THAT(refusalOf({mic, "-o", output, "--frames", "1", "--audio", folder.write("bad.mp3", "text")}),
              HasSubstr("bad.mp3"));
  EXPECT_THAT(refusalOf({mic, "-o", folder / "a.wav"}), HasSubstr("no Sound pass"));
  EXPECT_THAT(refusalOf({video, "-o", output}), HasSubstr("Cannot find"));
  const std::string webcam = folder.write("cam.json", shaderJson(kShowChannel, "webcam"));
  EXPECT_THAT(refusalOf({webcam, "-o", output, "--webcam", folder / "no.mp4"}), HasSubstr("Cannot find"));
  folder.write("clip.mp4", "text");
  EXPECT_THAT(refusalOf({video, "-o", output}), HasSubstr("Cannot play clip.mp4"));
  EXPECT_EQ(readFile(output), "older");
  EXPECT_EQ(rendered({mic, "-o", "-", "--size", "1x2", "--stand-ins"}),
            std::string("\x80\0\0\xff\0\0\0\xff", 8));
}

TEST_F(RenderLive, PlaysTheSampleTuneWithoutClipping) {
  rendered({projectFile("samples/chimes"), "-o", folder / "a.wav", "--duration", "13"});
  float peak = 0;
  for (const StereoSample sample : soundIn(folder / "a.wav"))
    peak = std::max({peak, std::abs(sample.left), std::abs(sample.right)});
  EXPECT_THAT(peak, testing::AllOf(testing::Gt(0.2), testing::Lt(0.95)));
}

}  // namespace
}  // namespace mainimage::test
