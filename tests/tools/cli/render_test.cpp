// The render command as a user meets it: images, raw frames, options and failures.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class RenderCommand : public testing::Test {
 protected:
  [[nodiscard]] static ProcessResult render(const std::string& code, Words arguments,
                                            const Words& environment = {}) {
    arguments.insert(arguments.begin(), {"render", "-"});
    return runMainimage(arguments, {code, environment});
  }

  /// The top left pixel of a small still.
  [[nodiscard]] Rgba still(const std::string& code, Words arguments = {},
                           const Words& environment = {}) const {
    arguments.insert(arguments.end(), {"-o", folder / "still.png", "--size", "4x2"});
    const ProcessResult outcome = render(code, arguments, environment);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return pixelOf(readImageFile(folder / "still.png"));
  }

  TempFolder folder;
  const std::string counter =
      feedbackJson("o = texture(iChannel0, p) + 1.;", "o = texture(iChannel0, p) / 255.;");
};

TEST_F(RenderCommand, RawFramesComeTopRowFirst) {
  const ProcessResult outcome = render(mainImageOf("o = vec4(floor(p), iFrame, 0) / 255.;"),
                                       {"-o", "-", "--size", "1x2", "--frames", "2"});
  EXPECT_THAT(outcome.out,
              testing::ElementsAre(0, 1, 0, '\xFF', 0, 0, 0, '\xFF', 0, 1, 1, '\xFF', 0, 0, 1, '\xFF'));
}

TEST_F(RenderCommand, AStillIsTheLastFrameAndASequenceIsEvery) {
  EXPECT_EQ(still(counter, {"--duration", "0.5", "--fps", "30"})[0], 15);
  ASSERT_EQ(render(counter, {"-o", folder / "100% 'é'_%03d.png", "--size", "3x3", "--frames", "12"}).status,
            0);
  for (int frame = 0; frame < 12; ++frame) {
    EXPECT_EQ(pixelOf(readImageFile(folder / fmt::format("100% 'é'_{:03}.png", frame)))[0], frame + 1);
  }
}

TEST_F(RenderCommand, OptionsReachTheUniforms) {
  EXPECT_EQ(
      still("uniform vec2 offset;" +
                greenIf("iTime == 3.5 && iTimeDelta == .25 && iFrameRate == 4. && iFrame == 14"
                        " && iDate == vec4(2021, 0, 1, .5) && iMouse == vec4(1, 2, -3, -4) && offset == "
                        "vec2(.5, -1)"),
            {"--start", "3", "--fps", "4", "--frames", "3", "--date", "2020-12-31T23:59:60", "--mouse",
             "1,2,-3,-4", "--set", "offset=.5,-1"}),
      kGreen);
}

TEST_F(RenderCommand, AChannelShowsTheImageUpright) {
  const std::string image = folder.write("in.png", pngOf({1, 2}, {kGreen, kRed}));
  EXPECT_EQ(still(mainImageOf("o = texture(iChannel2, p / iResolution.xy);"), {"--channel2", image}), kGreen);
}

TEST_F(RenderCommand, TheBaselineDriversAreEnough) {
  const std::string code = feedbackJson("o = texture(iChannel0, p) + unpackHalf2x16(0x3C00u).x;",
                                        "o = texture(iChannel0, p) / 255.;");
  EXPECT_EQ(still(code, {"--frames", "3", "--gl", "core"},
                  {"MESA_GL_VERSION_OVERRIDE=3.3", "MESA_GLSL_VERSION_OVERRIDE=330",
                   "MESA_EXTENSION_OVERRIDE=-GL_ARB_buffer_storage"})[0],
            3);
  EXPECT_EQ(
      still(code, {"--frames", "4", "--gl", "es", "--backend", "compute"},
            {"MESA_GLES_VERSION_OVERRIDE=3.0", "MESA_EXTENSION_OVERRIDE=-GL_OES_texture_float_linear"})[0],
      4);
}

TEST_F(RenderCommand, SupersamplingAveragesLinearLightWithinAPixel) {
  EXPECT_EQ(still(mainImageOf("o.r = p.x < 1. ? 1. : 0.; o.g = iMouse.x / iResolution.x;"),
                  {"--supersample", "3", "--mouse", "4,0"}),
            (Rgba{156, 255, 0, 255}));
}

TEST_F(RenderCommand, MotionBlurAveragesTimeAndLeavesFeedbackAtItsPace) {
  const std::string code = feedbackJson("o = texture(iChannel0, p) + 1.;",
                                        "o = vec4(texture(iChannel0, p).r, iTime * 80., 0, 0) / 255.;");
  EXPECT_EQ(still(code, {"--motion-blur", "4", "--shutter", "1", "--fps", "1", "--frames", "2"}),
            (Rgba{2, 113, 0, 255}));
}

TEST_F(RenderCommand, MotionBlurGivesTheSameShardsWhenTheImagePassDiscards) {
  const std::string code = mainImageOf("if (iFrame > 0) discard; o.r = iTime * 80. / 255.;");
  Words options = {"--motion-blur", "4", "--shutter", "1", "--fps", "1"};
  EXPECT_EQ(still(code, options)[0], 37);
  options.insert(options.end(), {"-o", "-", "--size", "1x1", "--frames", "2", "--shard", "2/2"});
  EXPECT_EQ(render(code, options).out.at(0), 60);
}

TEST_F(RenderCommand, AlphaIsKeptOnlyWhenAsked) {
  const std::string code = mainImageOf("o = p.x < 1. ? vec4(0, 1, 0, .4) : vec4(1, 0, 0, 0);");
  EXPECT_EQ(still(code), kGreen);
  EXPECT_EQ(still(code, {"--alpha"}), (Rgba{0, 255, 0, 102}));
  EXPECT_EQ(still(code, {"--alpha", "--supersample", "2"}), (Rgba{0, 255, 0, 51}));
}

TEST_F(RenderCommand, ShardsAndRerunsGiveTheBytesOfTheWhole) {
  const std::string code =
      feedbackJson("o = fract(texture(iChannel0, p.yx / 9.) * 3.7 + iTime + p.xyxy / 7.);",
                   "o = texture(iChannel0, p / 9.);");
  const auto renderTo = [&](const std::string& output, Words more) {
    more.insert(more.end(), {"-o", output, "--size", "9x9", "--frames", "11", "--motion-blur", "2"});
    return render(code, more).out;
  };
  EXPECT_EQ(renderTo("-", {"--shard", "1/3"}) + renderTo("-", {"--shard", "2/3"}) +
                renderTo("-", {"--shard", "3/3"}),
            renderTo("-", {}));

  renderTo(folder / "%d.png", {});
  const std::string seventh = readFile(folder / "7.png");
  fs::remove(folder / "7.png");
  const fs::file_time_type longAgo = fs::last_write_time(folder / "3.png") - std::chrono::hours(1);
  fs::last_write_time(folder / "3.png", longAgo);
  renderTo(folder / "%d.png", {"--resume"});
  EXPECT_EQ(readFile(folder / "7.png"), seventh);
  EXPECT_TRUE(fs::last_write_time(folder / "3.png") == longAgo);
}

TEST_F(RenderCommand, StartShowsWhatARunFromZeroShowsThen) {
  const std::string code =
      feedbackJson("o = iTime == 0. ? p.xyxy / 3. : fract(texture(iChannel0, p.yx / 4.) * 3.7 + iTime);",
                   "o = texture(iChannel0, p / 4.); o.b = float(iFrame) / 255.;");
  const auto frames = [&](Words options) {
    options.insert(options.end(), {"-o", "-", "--size", "4x4", "--fps", "10"});
    return render(code, options).out;
  };
  const std::string expected = frames({"--frames", "17"}).substr(13 * 4 * 4 * 4);
  EXPECT_EQ(frames({"--start", "1.3", "--frames", "4"}), expected);
  EXPECT_EQ(frames({"--start", "1.3", "--frames", "4", "--shard", "2/2"}),
            expected.substr(expected.size() / 2));
}

TEST_F(RenderCommand, PrerollShortensTheRunAndFilesCountFromZero) {
  EXPECT_EQ(still(counter, {"--start", "2"})[0], 121);
  EXPECT_EQ(still(counter, {"--start", "2", "--preroll", "0.5"})[0], 31);
  EXPECT_EQ(still(counter, {"--start", "2", "--preroll", "0"})[0], 1);
  EXPECT_EQ(still(counter, {"--start", "-2"})[0], 1);
  EXPECT_EQ(still(greenIf("iFrame == 0 && iTime == 2."), {"--start", "2", "--preroll", "0"}), kGreen);
  EXPECT_EQ(still(greenIf("iFrame == 6000000 && iTime == 1e5"), {"--start", "1e5"}), kGreen);
  ASSERT_EQ(
      render(counter, {"-o", folder / "%d.png", "--size", "1x1", "--start", "1", "--frames", "1"}).status, 0);
  EXPECT_EQ(pixelOf(readImageFile(folder / "0.png"))[0], 61);
}

TEST_F(RenderCommand, CompareRunsTheSamePreroll) {
  const std::string shader = folder.write("a.json", counter);
  ASSERT_EQ(render(counter, {"-o", folder / "a.png", "--size", "8x8", "--start", "2"}).status, 0);
  const auto statusOf = [&](const std::string& port, const char* preroll) {
    return runMainimage({"compare", shader, port, "--start", "2", "--preroll", preroll, "--size", "8x8",
                         "--patience", "0", "--effort", "0"})
        .status;
  };
  EXPECT_NE(statusOf(folder / "a.png", "2"), 1);
  EXPECT_EQ(statusOf(folder / "a.png", "0"), 1);
  const std::string capped = folder.write("b.json", feedbackJson("o = min(texture(iChannel0, p) + 1., 99.);",
                                                                 "o = texture(iChannel0, p) / 255.;"));
  EXPECT_EQ(statusOf(capped, "2"), 1);
  EXPECT_NE(statusOf(capped, "0"), 1);
}

TEST_F(RenderCommand, ResumeRefusesTheFramesOfAnyOtherJob) {
  const std::string code = "uniform float k;" + mainImageOf("o = texture(iChannel0, p) + iTime + k;");
  const std::string texture = folder.write("in.png", pngOf({1, 1}, {kGreen}));
  const auto resume = [&](const std::string& source, Words options) {
    if (options.empty() || options[0] != "--size") options.insert(options.end(), {"--size", "2x2"});
    options.insert(options.end(),
                   {"-o", folder / "%d.jpg", "--frames", "3", "--channel0", texture, "--resume"});
    return render(source, options);
  };
  ASSERT_EQ(resume(code, {"--shard", "1/3"}).status, 0);
  for (const Words& options : {Words{"--size", "2x3"},
                               {"--start", "1"},
                               {"--fps", "30"},
                               {"--set", "k=1"},
                               {"--mouse", "1,1"},
                               {"--supersample", "2"},
                               {"--motion-blur", "2"},
                               {"--jpeg-quality", "9"},
                               {"--gl", "es"}})
    EXPECT_THAT(resume(code, options).err, HasSubstr("Cannot resume")) << options[0];
  EXPECT_EQ(resume("#define iTime 1.\n" + code, {}).status, 2);
  folder.write("in.png", pngOf({1, 1}, {kRed}));
  EXPECT_EQ(resume(code, {}).status, 2);
  EXPECT_FALSE(fs::exists(folder / "1.jpg"));

  folder.write("in.png", pngOf({1, 1}, {kGreen}));
  const std::string first = readFile(folder / "0.jpg");
  folder.write("0.jpg", first.substr(0, first.size() - 9));
  folder.write("1.jpg", "");
  ASSERT_EQ(resume(code, {}).status, 0);
  EXPECT_EQ(readFile(folder / "0.jpg"), first);
  EXPECT_EQ(readImageFile(folder / "1.jpg").size, (Size{2, 2}));
}

TEST_F(RenderCommand, AShorterRerunIsRefusedAndChangesNothing) {
  const auto renderFrames = [&](const char* condition, const char* count) {
    return render(greenIf(condition), {"-o", folder / "x1%02d.png", "--size", "1x1", "--frames", count});
  };
  for (const char* unrelated : {"x17.png", "x1007.png", "x107.jpg", "07.png"}) folder.write(unrelated, "a");
  ASSERT_EQ(renderFrames("true", "4").status, 0);
  EXPECT_THAT(renderFrames("false", "2").err, testing::ContainsRegex("x102.png to .*x103.png"));
  EXPECT_EQ(pixelOf(readImageFile(folder / "x100.png")), kGreen);
  EXPECT_EQ(renderFrames("false", "4").status, 0);
}

TEST_F(RenderCommand, ShardsOfAClockNeedOneDate) {
  const ProcessResult outcome = render(mainImageOf("o = iDate;"), {"-o", "-", "--shard", "1/2"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--date"));
}

TEST_F(RenderCommand, ADamagedCacheIsRebuilt) {
  const Words environment = {"XDG_CACHE_HOME=" + folder / "cache"};
  EXPECT_EQ(still(greenIf("true"), {}, environment), kGreen);
  int entries = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder / "cache/mainimage")) {
    if (entry.is_regular_file()) fs::resize_file(entry, entry.file_size() / 2 + entries++);
  }
  EXPECT_GE(entries, 2);  // The translation and the program binary.
  EXPECT_EQ(still(greenIf("true"), {}, environment), kGreen);
}

TEST_F(RenderCommand, EveryFailureHasItsStatusNamesItsCauseAndSparesTheOutput) {
  struct Failure {
    std::string code;
    Words arguments;
    int status;
    std::string cause;
  };
  const std::string good = greenIf("true");
  const std::string output = folder.write("out.png", "earlier");
  const std::vector<Failure> failures = {
      {"\n" + mainImageOf("o = vec3(1);"), {}, 1, "line 2"},
      {"", {}, 2, "empty"},
      {R"({"Shader": {"renderpass": [)", {}, 2, "cut short"},
      {R"({"renderpass": [{"type": "image", "code": "", "inputs": [{"channel": 0, "type": "texture", "filepath": "/media/a/gone.png"}]}]})",
       {},
       2,
       "gone.png"},
      {good, {"--channel0", folder / "none.png"}, 2, "none.png"},
      {good, {"--set", "nothing=1"}, 2, "nothing"},
      {good, {"--resume"}, 2, "sequence"},
      {good, {"--pick", "2"}, 2, "no shader 2"},
      {good, {"--size", "0x4"}, 2, "--size"},
      {counter, {"--size", "16000x9", "--supersample", "2"}, 2, "32000x18. Its buffers"},
      {mainImageOf("if (p.x > 9.) discard;"), {"--size", "20000x9", "--frames", "2"}, 2, "discards"},
      {good, {"--loop"}, 2, "cannot loop"},
      {good, {"--projection", "equirect"}, 2, "mainVR"},
      {good, {"--colors", "16"}, 2, "GIF"},
      {good, {"--fps", "30/0"}, 2, "--fps"},
      {good, {"--fps", "nan"}, 2, "--fps"},
      {good, {"--frames", "0"}, 2, "--frames"},
      {good, {"--date", "2021-02-30T00:00:00"}, 2, "--date"},
      {good, {"--shard", "0/4"}, 2, "--shard"}};
  for (Failure failure : failures) {
    failure.arguments.insert(failure.arguments.end(), {"-o", output});
    const ProcessResult outcome = render(failure.code, failure.arguments);
    EXPECT_EQ(outcome.status, failure.status) << failure.cause;
    EXPECT_THAT(outcome.err, HasSubstr(failure.cause));
    EXPECT_EQ(readFile(output), "earlier");
  }
  EXPECT_THAT(render(good, {"-o", folder / "x.tiff"}).err, HasSubstr("must end in"));
  EXPECT_THAT(render(good, {"-o", folder / "no/x.png"}).err, HasSubstr("No such file or directory"));
}

TEST_F(RenderCommand, MemoryStaysFlatOverTenThousandFramesOfFeedback) {
  const auto peakOf = [&](const char* frames) {
    return render(counter, {"-o", "-", "--size", "8x8", "--frames", frames}).peakKilobytes;
  };
  peakOf("1");  // Fills the caches.
  EXPECT_LT(peakOf("10000"), peakOf("300") * 21 / 20);
}

TEST(StockChannel, IsBoundByItsName) {
  const TempFolder folder;
  const std::string shader = folder.write("wood.glsl", greenIf("iChannelResolution[0].x == 1024."));
  ASSERT_EQ(runMainimage({"render", shader, "--channel0", "Wood", "--stand-ins", "--size", "1x1", "-o",
                          folder / "x.png"})
                .status,
            0);
  EXPECT_EQ(pixelOf(readImageFile(folder / "x.png")), kGreen);
}

}  // namespace
}  // namespace mainimage::test
