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
    return pixelOf(readPicture(folder / "still.png"));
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
    EXPECT_EQ(pixelOf(readPicture(folder / fmt::format("100% 'é'_{:03}.png", frame)))[0], frame + 1);
  }
}

TEST_F(RenderCommand, OptionsReachTheUniforms) {
  EXPECT_EQ(still("uniform vec2 knob;" +
                      greenIf("iTime == 3.5 && iTimeDelta == .25 && iFrameRate == 4. && iFrame == 2"
                              " && iDate == vec4(2021, 0, 1, .5) && iMouse == vec4(1, 2, -3, -4) && knob == "
                              "vec2(.5, -1)"),
                  {"--start", "3", "--fps", "4", "--frames", "3", "--date", "2020-12-31T23:59:60", "--mouse",
                   "1,2,-3,-4", "--set", "knob=.5,-1"}),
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

TEST_F(RenderCommand, SupersamplingAveragesWithinAPixel) {
  EXPECT_EQ(still(mainImageOf("o.r = p.x < 1. ? 1. : 0.; o.g = iMouse.x / iResolution.x;"),
                  {"--supersample", "3", "--mouse", "4,0"}),
            (Rgba{85, 255, 0, 255}));
}

TEST_F(RenderCommand, MotionBlurAveragesTimeAndLeavesFeedbackAtItsPace) {
  const std::string code = feedbackJson("o = texture(iChannel0, p) + 1.;",
                                        "o = vec4(texture(iChannel0, p).r, iTime * 80., 0, 0) / 255.;");
  EXPECT_EQ(still(code, {"--motion-blur", "4", "--shutter", "1", "--fps", "1", "--frames", "2"}),
            (Rgba{2, 110, 0, 255}));
}

TEST_F(RenderCommand, MotionBlurGivesTheSameShardsWhenTheImagePassDiscards) {
  const std::string code = mainImageOf("if (iFrame > 0) discard; o.r = iTime * 80. / 255.;");
  Words options = {"--motion-blur", "4", "--shutter", "1", "--fps", "1"};
  EXPECT_EQ(still(code, options)[0], 30);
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
  folder.write("3.png", "finished");
  renderTo(folder / "%d.png", {"--resume"});
  EXPECT_EQ(readFile(folder / "7.png"), seventh);
  EXPECT_EQ(readFile(folder / "3.png"), "finished");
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
  EXPECT_GE(entries, 3);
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
      {good, {"--size", "16000x9", "--supersample", "2"}, 2, "32000x18"},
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

}  // namespace
}  // namespace mainimage::test
