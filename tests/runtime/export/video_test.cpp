#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "compat/base/text.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class VideoExport : public testing::Test {
 protected:
  static std::string probe(const std::string& file, const std::string& entries) {
    return std::string(trim(run({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
                                 "stream=" + entries, "-of", "csv=p=0", file})
                                .out));
  }

  /// All frames, one below another, as a player that honours the tags shows them.
  static Image decode(const std::string& file, int width) {
    Words command = {
        "ffmpeg", "-v",       "error",    "-i",   file, "-sws_flags", "accurate_rnd+full_chroma_int",
        "-f",     "rawvideo", "-pix_fmt", "rgba", "-"};
    if (file.ends_with(".webm"))
      command.insert(command.begin() + 1, {"-c:v", "libvpx-vp9"});  // The one that knows alpha.
    const std::string bytes = run(command).out;
    return {.size = {width, static_cast<int>(bytes.size() / 4 / width)},
            .texels = {bytes.begin(), bytes.end()}};
  }

  static bool hasX264() { return run({"ffmpeg", "-encoders"}).out.find("libx264") != std::string::npos; }

  static void expectNear(Rgba actual, Rgba expected) {
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(actual[i], expected[i], 3) << "channel " << i;
  }

  [[nodiscard]] Words renderTo(const std::string& name, Words more) const {
    more.insert(more.begin(), {"render", shader, "-o", folder / name});
    return mainimageWith(more);
  }

  [[nodiscard]] std::size_t fileCount() const {
    return std::distance(fs::directory_iterator(folder.path()), {});
  }

  [[nodiscard]] bool isWriting() const {
    std::error_code gone;
    return std::ranges::any_of(fs::directory_iterator(folder.path()), [&](const fs::directory_entry& entry) {
      return entry.path().extension() == ".part" && entry.file_size(gone) > 0 && !gone;
    });
  }

  /// Puts an ffmpeg in front of the real one. It first runs `rules`, which are the patterns of a shell's
  /// `case`.
  [[nodiscard]] ProcessOptions withFfmpegThat(const std::string& rules) const {
    const std::string script =
        "#!/bin/bash\nPATH=${PATH#*:}\ncase $* in " + rules + " esac\nexec ffmpeg \"$@\"\n";
    fs::permissions(wrappers.write("ffmpeg", script), fs::perms::owner_all);
    return {.environment = {fmt::format("PATH={}:{}", wrappers.path().string(), environmentValue("PATH"))}};
  }

  TempFolder wrappers;
  TempFolder folder;
  // A red top, and a bottom whose grey counts the frames.
  const std::string shader = folder.write(
      "a.glsl",
      mainImageOf("o = p.y > 16. ? vec4(229, 24, 24, 102) / 255. : vec4(vec3(iFrame % 8 * 30) / 255., 1);"));
};

TEST_F(VideoExport, HoldsExactlyTheFramesWithTheirColoursAtAnySize) {
  for (const std::string& name : Words{allowedName("a b:%d.mp4"), "a.mov", "a.webm", "a.gif"}) {
    for (const int side : {32, 35}) {
      if (side % 2 != 0 && name.ends_with(".mp4") && !hasX264()) continue;
      SCOPED_TRACE(fmt::format("{} at {}", name, side));
      const Words options = {
          "--size",    fmt::format("{0}x{0}", side),       "--frames", "7", "--fps", "25", "--crf", "1",
          "--backend", side == 32 ? "fragment" : "compute"};
      ASSERT_EQ(run(renderTo(name, options)).status, 0);
      const Image frames = decode(folder / name, side);
      ASSERT_EQ(frames.size.height, 7 * side);
      expectNear(pixelOf(frames, side - 1, 0), {229, 24, 24, 255});
      for (int frame = 0; frame < 7; ++frame)
        expectNear(pixelOf(frames, 3, frame * side + side - 1), {30 * frame, 30 * frame, 30 * frame, 255});
    }
  }
}

TEST_F(VideoExport, IsTaggedBt709AndPlainEnoughForAnyPlayer) {
  for (const char* name : {"a.mp4", "a.webm"}) {
    ASSERT_EQ(run(renderTo(name, {"--size", "32x32", "--duration", "1", "--fps", "24"})).status, 0);
    EXPECT_EQ(
        probe(folder / name,
              "pix_fmt,color_range,color_space,color_transfer,color_primaries,r_frame_rate,nb_read_frames"),
        "yuv420p,tv,bt709,bt709,bt709,24/1,24");
  }
}

TEST_F(VideoExport, WebmKeepsAlpha) {
  ASSERT_EQ(run(renderTo("a.webm", {"--size", "32x32", "--frames", "1", "--alpha", "--crf", "1"})).status, 0);
  expectNear(pixelOf(decode(folder / "a.webm", 32)), {229, 24, 24, 102});
}

TEST_F(VideoExport, ProResHasItsProfileItsAlphaAndAnExactNtscRate) {
  const char* entries = "codec_name,profile,r_frame_rate,color_space,nb_read_frames";
  ASSERT_EQ(run(renderTo("a.mov", {"--size", "32x32", "--duration", "1.001", "--fps", "29.97"})).status, 0);
  EXPECT_EQ(probe(folder / "a.mov", entries), "prores,HQ,bt709,30000/1001,30");
  ASSERT_EQ(
      run(renderTo("a.mov", {"--size", "32x32", "--frames", "1", "--fps", "24000/1001", "--alpha"})).status,
      0);
  EXPECT_EQ(probe(folder / "a.mov", entries), "prores,4444,bt709,24000/1001,1");
  expectNear(pixelOf(decode(folder / "a.mov", 32)), {229, 24, 24, 102});
}

TEST_F(VideoExport, DeepVideoHoldsLevelsBetweenThoseOfEightBits) {
  folder.write("a.glsl", mainImageOf("o = vec4((float(iFrame) + 400.) / 876.);"));
  for (const std::string name : {"a.mov", "a.webm", "a.mp4"}) {
    if (name == "a.mp4" && !hasX264()) continue;
    ASSERT_EQ(run(renderTo(name, {"--size", "16x16", "--frames", "3", "--depth", "16", "--crf", "0"})).status,
              0);
    const std::string samples = run({"ffmpeg", "-i", folder / name, "-f", "rawvideo", "-"}).out;
    for (std::size_t frame = 0; frame < 3; ++frame)
      EXPECT_EQ(samples.substr(frame * samples.size() / 3, 2),
                (std::string{static_cast<char>(208 + frame), 1}))
          << name;
  }
}

TEST_F(VideoExport, AGifHasNoMoreColoursThanAskedFor) {
  folder.write("a.glsl", mainImageOf("o = vec4(p / 32., iTime * 9., 1);"));
  ASSERT_EQ(run(renderTo("a.gif", {"--size", "32x32", "--frames", "4", "--colors", "8"})).status, 0);
  const Image frames = decode(folder / "a.gif", 32);
  std::set<Rgba> colors;
  for (int i = 0; i < 4 * 32 * 32; ++i) colors.insert(pixelOf(frames, i % 32, i / 32));
  EXPECT_THAT(colors.size(), testing::AllOf(testing::Ge(6U), testing::Le(8U)));
}

TEST_F(VideoExport, AnEquirectVideoIsRecognisedAsSpherical) {
  folder.write("a.glsl",
               mainImageOf("") + "void mainVR(out vec4 o, vec2 p, vec3 from, vec3 to) { o.rgb = to; }");
  for (const char* name : {"a.mp4", "a.mov", "a.webm"}) {
    ASSERT_EQ(run(renderTo(name, {"--size", "64x32", "--frames", "2", "--projection", "equirect"})).status,
              0);
    const ProcessResult streams =
        run({"ffprobe", "-v", "warning", "-count_frames", "-show_streams", folder / name});
    EXPECT_THAT(streams.out,
                testing::AllOf(HasSubstr("projection=equirectangular"), HasSubstr("nb_read_frames=2")));
    EXPECT_EQ(streams.err, "");
  }
}

TEST_F(VideoExport, CtrlCLeavesAPlayableFileAndNeverReplacesAnEarlierOne) {
  for (const char* result : {"a.mp4", "a.partial.mp4", "a.partial-2.mp4"}) {
    const std::string earlier = fs::exists(folder / "a.mp4") ? readFile(folder / "a.mp4") : "";
    Process render(renderTo("a.mp4", {"--size", "32x32", "--frames", "100000000"}));
    ASSERT_TRUE(eventually([&] { return isWriting(); }));
    render.signal(SIGINT);
    const ProcessResult outcome = render.wait();
    EXPECT_EQ(outcome.status, 130);
    EXPECT_THAT(outcome.err, HasSubstr(fmt::format("{} holds the {} frames", result,
                                                   probe(folder / result, "nb_read_frames"))));
    if (!earlier.empty()) {
      EXPECT_EQ(readFile(folder / "a.mp4"), earlier);
    }
  }
}

TEST_F(VideoExport, SoundEndsWithTheFramesAfterCtrlC) {
  SKIP_WITHOUT_PROGRAM("bash");
  folder.write("a.glsl", mainImageOf("o = vec4(iTime);"));
  ASSERT_EQ(run({"ffmpeg", "-f", "lavfi", "-i", "sine=d=1", wrappers / "tone.wav"}).status, 0);
  // This ffmpeg has read all the sound before the first frame, as recent ones may have.
  const ProcessOptions readsAhead = withFfmpegThat(R"(*pipe:0*) for word; do
      [[ $word == file:/proc/* ]] && cp "${word#file:}" "$0.raw" && word=$0.raw; words+=("$word"); done
      set -- "${words[@]}" ;;)");
  Process render(renderTo("a.mp4", {"--size", "32x32", "--duration", "40", "--fps", "1000", "--audio",
                                    wrappers / "tone.wav"}),
                 readsAhead);
  ASSERT_TRUE(eventually([&] { return isWriting(); }));
  render.signal(SIGINT);
  ASSERT_EQ(render.wait().status, 130);
  const std::string durations = probe(folder / "a.mp4", "duration");
  ASSERT_EQ(splitLines(durations).size(), 2U);
  EXPECT_NEAR(std::stod(durations), std::stod(std::string(splitLines(durations)[1])), .03);
}

TEST_F(VideoExport, AShardReplacesOnlyItsOwnFile) {
  for (const char* name : {"a.mp4", "a.webm", "a.gif"}) {
    const auto shard = [&](const char* part) {
      return run(renderTo(name, {"--size", "32x32", "--frames", "4", "--shard", part}));
    };
    ASSERT_EQ(shard("1/2").status, 0);
    const std::string first = readFile(folder / name);
    EXPECT_THAT(shard("2/2").err, HasSubstr("may hold another shard"));
    EXPECT_EQ(readFile(folder / name), first);
    EXPECT_EQ(shard("1/2").status, 0) << name;
  }
}

TEST_F(VideoExport, AShardKeepsItsFramesIfAnotherTakesItsNameMeanwhile) {
  SKIP_WITHOUT_PROGRAM("bash");
  const ProcessResult result =
      run(renderTo("a.mp4", {"--size", "32x32", "--frames", "5", "--shard", "2/2"}),
          withFfmpegThat(fmt::format("*pipe:0*) echo -n other > '{}' ;;", folder / "a.mp4")));
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(readFile(folder / "a.mp4"), "other");
  EXPECT_EQ(probe(folder / "a.shard-2.mp4", "nb_read_frames"), "3");
  EXPECT_EQ(fileCount(), 3U);
}

TEST_F(VideoExport, WithoutX264TheFirstEncoderThatWorksIsUsed) {
  SKIP_WITHOUT_PROGRAM("bash");
  const std::string broken = "*libx264*|*libopenh264*) echo 'Unknown encoder' >&2; exit 1 ;;";
  const Words command = renderTo("a.mp4", {"--size", "32x32", "--frames", "7"});
  const ProcessResult without = run(command, withFfmpegThat(broken + " *h264_*) exit 1 ;;"));
  EXPECT_EQ(without.status, 2);
  EXPECT_THAT(without.err, testing::AllOf(HasSubstr("Install an ffmpeg with libx264"), HasSubstr(".webm")));
  EXPECT_EQ(fileCount(), 1U);

  const ProcessResult with =
      run(command, withFfmpegThat(broken + R"( *h264_nvenc*) set -- "${@/h264_nvenc/mpeg4}" ;;)"));
  EXPECT_EQ(with.status, 0);
  EXPECT_THAT(with.err, HasSubstr("Encoding with h264_nvenc"));
  EXPECT_EQ(probe(folder / "a.mp4", "nb_read_frames"), "7");
}

TEST_F(VideoExport, OneSignalEndsALongCompileAndLeavesNothingBehind) {
  // Mesa needs minutes for these tables.
  std::string code;
  std::string sum = "0";
  for (int table = 0; table < 50; ++table) {
    code += fmt::format("const int t{}[] = int[](0", table);
    for (int i = 0; i < 2000; ++i) code += fmt::format(", {}", table + i);
    code += ");\n";
    sum += fmt::format(" + t{}[int(p.x)]", table);
  }
  folder.write(fs::path(shader).filename(),
               fmt::format("{}void mainImage(out vec4 o, vec2 p) {{ o = vec4({}); }}", code, sum));
  Process render(renderTo("a.mp4", {"--frames", "2", "--backend", "fragment"}));
  ASSERT_TRUE(eventually([&] { return fileCount() == 2; }));
  render.signal(SIGTERM);
  EXPECT_EQ(render.wait().status, 128 + SIGTERM);
  EXPECT_EQ(fileCount(), 1U);
}

TEST_F(VideoExport, OneSignalEndsAnEndlessFrameAndKeepsTheEarlierOnes) {
  // llvmpipe may cut loops short, so this takes minutes by doing much in each iteration of many pixels.
  folder.write(
      "a.glsl",
      mainImageOf(
          "o = p.xyxy; for (int i = 0; i < (iFrame < 3 ? 1 : 60000); ++i) o = sin(o * 1.1 + cos(o.yzwx));"));
  for (const char* backend : {"fragment", "compute"}) {
    const TempFolder frames;
    Process render(mainimageWith({"render", shader, "-o", frames / "%d.png", "--backend", backend}));
    ASSERT_TRUE(eventually([&] { return fs::exists(frames / "2.png"); })) << backend;
    render.signal(SIGTERM);
    EXPECT_EQ(render.wait().status, 128 + SIGTERM);
    EXPECT_EQ(std::distance(fs::directory_iterator(frames.path()), {}), 3);
  }
}

TEST_F(VideoExport, ADyingOrMissingEncoderIsNamedAndTheEarlierFileSurvives) {
  const TempFolder programs;
  const std::string output = folder.write("a.mp4", "earlier");
  const auto errorText = [&] {
    const ProcessResult outcome =
        run(renderTo("a.mp4", {"--size", "320x320"}), {.environment = {"PATH=" + programs.path().string()}});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(readFile(output), "earlier");
    EXPECT_EQ(fileCount(), 2U);
    return outcome.err;
  };
  EXPECT_THAT(errorText(), HasSubstr("needs the program ffmpeg"));
  SKIP_WITHOUT_PROGRAM("sh");
  fs::permissions(programs.write("ffmpeg", "#!/bin/sh\necho 'out of luck' >&2\nkill -9 $$\n"),
                  fs::perms::owner_all);
  EXPECT_THAT(errorText(), HasSubstr("out of luck"));
}

TEST_F(VideoExport, AGifAboveFiftyFramesASecondKeepsItsSpeed) {
  for (const char* rate : {"60", "144"}) {
    ASSERT_EQ(run(renderTo("a.gif", {"--size", "8x8", "--fps", rate, "--duration", "1"})).status, 0);
    EXPECT_EQ(probe(folder / "a.gif", "duration,nb_read_frames"), "1.000000,50") << rate;
  }
}

TEST_F(VideoExport, RunningOutOfRoomIsAnErrorAndTheEarlierFileSurvives) {
  SKIP_WITHOUT_PROGRAM("prlimit");
  folder.write("a.glsl", mainImageOf("o = fract(sin(p.xyxy * p.yxxx + iTime) * 4e4);"));
  for (const char* name : {"a.png", "a.jpg", "a.exr", "a.mp4", "a.webm", "a.gif"}) {
    const std::string output = folder.write(name, "earlier");
    Words command = renderTo(name, {"--size", "64x64", "--frames", "3"});
    command.insert(command.begin(), {"prlimit", "--fsize=1000"});
    const ProcessResult outcome = run(command, {.environment = {"MESA_SHADER_CACHE_DISABLE=true"}});
    EXPECT_EQ(outcome.status, 2) << name;
    EXPECT_THAT(outcome.err, HasSubstr("File too large"));
    EXPECT_EQ(readFile(output), "earlier") << name;
  }
  EXPECT_EQ(fileCount(), 7U);
}

}  // namespace
}  // namespace mainimage::test
