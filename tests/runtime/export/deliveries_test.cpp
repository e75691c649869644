// Prints, deep colour, loops, panoramas, resampled replays, batches and credit, through the command line.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>

#include "compat/base/json.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Delivery : public testing::Test {
 protected:
  static ProcessResult render(const std::string& code, const std::string& output, Words arguments) {
    arguments.insert(arguments.begin(), {"render", "-", "-o", output});
    ProcessResult result = runMainimage(arguments, {code});
    EXPECT_EQ(result.status, 0) << result.err;
    return result;
  }

  /// Returns the red of each frame of a single pixel.
  static std::vector<int> redsOf(const std::string& code, Words arguments) {
    arguments.insert(arguments.end(), {"--size", "1x1"});
    const std::string bytes = render(code, "-", arguments).out;
    std::vector<int> reds;
    for (std::size_t at = 0; at < bytes.size(); at += 4) reds.push_back(static_cast<std::uint8_t>(bytes[at]));
    return reds;
  }

  template <typename Sample>
  static std::vector<Sample> samplesIn(const std::string& bytes) {
    std::vector<Sample> samples(bytes.size() / sizeof(Sample));
    std::memcpy(samples.data(), bytes.data(), bytes.size());
    return samples;
  }

  /// Decodes with ffmpeg, which shares no code with our encoders.
  static std::string decoded(const std::string& file, const Words& format) {
    Words command = {"ffmpeg", "-i", file};
    command.insert(command.end(), format.begin(), format.end());
    command.emplace_back("-");
    return run(command).out;
  }

  TempFolder folder;
};

TEST_F(Delivery, TilesAndBandsGiveTheBitsOfTheWholeImage) {
  const std::string image =
      "vec2 q = gl_FragCoord.xy - .5 * iResolution.xy; float n = fract(sin(dot(q, vec2(12.9, 78.2)) + iTime) "
      "* 4e4);"
      "o = vec4(n, fwidth(n), texture(iChannel0, p / iResolution.xy).r, 1);";
  const std::vector<std::pair<std::string, Words>> jobs = {
      {mainImageOf(image), {"--backend", "fragment"}},
      {mainImageOf(image), {"--backend", "compute", "--supersample", "3", "--gl", "es"}},
      {mainImageOf(image + "if (n > .5) discard;"), {}},
      {feedbackJson("o = texture(iChannel0, p) + fract(p.xxxx / 7.) * .2;", image),
       {"--frames", "3", "--motion-blur", "2"}}};
  for (auto [code, options] : jobs) {
    options.insert(options.end(), {"--size", options.size() > 4 ? "701x181" : "2101x21"});
    const TempFolder files;
    render(code, files / "whole.png", options);
    std::vector<std::uint8_t> joined;
    options.insert(options.end(), {"--shard", ""});
    for (const int shard : {1, 2}) {
      options.back() = fmt::format("{}/2", shard);
      render(code, files / fmt::format("{}.png", shard), options);
      const Image band = readImageFile(files / fmt::format("{}.png", shard));
      joined.insert(joined.end(), band.texels.begin(), band.texels.end());
    }
    EXPECT_TRUE(joined == readImageFile(files / "whole.png").texels) << code;
  }
}

TEST_F(Delivery, AStillMayBeWiderThanTheDriverAllows) {
  render(greenIf("iResolution.x == 80000. && gl_FragCoord.x > 79998."), folder / "wide.png",
         {"--size", "40000x1", "--supersample", "2", "--dpi", "300"});
  const std::string pixels = decoded(folder / "wide.png", {"-f", "rawvideo", "-pix_fmt", "rgb24"});
  EXPECT_EQ(pixels.substr(3 * 39998), std::string("\xFF\0\0\0\xFF\0", 6));
  const std::string perMetre = {0, 0, 11811 >> 8, 11811 & 0xFF};
  EXPECT_THAT(readFile(folder / "wide.png"), testing::AllOf(HasSubstr("pHYs" + perMetre), HasSubstr("sRGB")));
}

TEST_F(Delivery, SixteenBitsAreClampedAndExrIsNot) {
  const std::string code = mainImageOf("o = vec4(p.y > 1. ? 1000.25 / 65535. : 7.5, -2, .3, .5);");
  const std::vector<std::uint16_t> clamped = {1000, 0, 19661, 32768, 65535, 0, 19661, 32768};
  const Words options = {"--size", "1x2", "--alpha", "--depth", "16"};
  EXPECT_EQ(samplesIn<std::uint16_t>(render(code, "-", options).out), clamped);
  render(code, folder / "a.png", options);
  EXPECT_EQ(samplesIn<std::uint16_t>(decoded(folder / "a.png", {"-f", "rawvideo", "-pix_fmt", "rgba64le"})),
            clamped);

  for (const char* supersampling : {"1", "2"}) {
    render(mainImageOf("o = vec4(p.y * 2. > iResolution.y ? 7.5 : 0., -2, .375, 0);"), folder / "a.exr",
           {"--size", "1x2", "--supersample", supersampling});
    EXPECT_THAT(samplesIn<float>(decoded(folder / "a.exr", {"-f", "rawvideo", "-pix_fmt", "gbrpf32le"})),
                testing::ElementsAre(-2, -2, .375, .375, 7.5, 0));
  }
}

TEST_F(Delivery, ALoopLeavesAShaderThatRepeatsAlone) {
  const std::string code = mainImageOf("o.r = .5 + .5 * sin(iTime * 3.14159265);");
  EXPECT_EQ(redsOf(code, {"--duration", "4", "--fps", "10", "--loop"}),
            redsOf(code, {"--duration", "4", "--fps", "10"}));
  EXPECT_THAT(render(code, "-", {"--duration", "4", "--loop", "--size", "1x1"}).err,
              HasSubstr("already repeats"));
}

TEST_F(Delivery, ALoopFadesFromWhatFollowsItsEndAndCanBeSharded) {
  for (const std::string& code :
       {mainImageOf("o.r = (iTime * 10. + 1.) * 4. / 255.;"),
        feedbackJson("o = texture(iChannel0, p) + 4.;", "o = texture(iChannel0, p) / 255.;")}) {
    Words options = {"--frames", "40", "--fps", "10", "--loop"};
    const std::vector<int> whole = redsOf(code, options);
    ASSERT_EQ(whole.size(), 40U);
    EXPECT_EQ(whole[0], 164);
    EXPECT_EQ(whole[5], 135);  // This is halfway between 184 and 24 in linear light.
    EXPECT_EQ(whole[10], 44);
    EXPECT_EQ(whole[39], 160);
    options.insert(options.end(), {"--shard", "2/8"});
    EXPECT_EQ(redsOf(code, options), std::vector(whole.begin() + 5, whole.begin() + 10));
  }
}

TEST_F(Delivery, ALoopFadesItsAudioToo) {
  const std::string code =
      Json{{"renderpass",
            {{{"type", "image"}, {"code", mainImageOf("")}},
             {{"type", "sound"}, {"code", "vec2 mainSound(int i, float t) { return vec2(t / 2.); }"}}}}}
          .dump();
  for (const char* name : {"a.wav", "a.mov"}) {
    render(code, folder / name, {"--duration", "1", "--fps", "8", "--loop", "--size", "16x16"});
    const auto samples = samplesIn<std::int16_t>(decoded(folder / name, {"-f", "s16le"}));
    ASSERT_EQ(samples.size(), 2U * kSampleRate);
    EXPECT_NEAR(samples.front(), samples.back(), 2);
    EXPECT_NEAR(samples[kSampleRate], 8192, 2);
  }
}

TEST_F(Delivery, ALoopWithoutALengthIsOnePeriod) {
  const std::vector<std::tuple<std::string, std::string, std::size_t>> shaders = {
      {"o = .5 + .5 * sin(iTime * vec4(2, 4, 6, 0) + p.x);", "every 3.1416 s", 79},
      {"o.r = step(mod(p.x + iTime * 50., iResolution.x), 9.);", "every 2 s", 50},
      {"o.r = mod(floor(iTime * 2.), 3.) / 3.;", "every 1.5 s", 38},
      {"o.r = float(iFrame % 7) / 7.;", "every 0.28 s", 7}};
  for (const auto& [body, note, frames] : shaders) {
    const ProcessResult result = render(mainImageOf(body), "-", {"--loop", "--fps", "25", "--size", "100x2"});
    EXPECT_THAT(result.err, HasSubstr(note));
    EXPECT_EQ(result.out.size(), frames * 800) << body;
  }
}

TEST_F(Delivery, AnEquirectImageLooksAlongMinusZ) {
  const std::string direction =
      "(out vec4 o, vec2 p, vec3 from, vec3 to) { o = vec4(step(.6, to.x), step(.6, to.y), step(.6, -to.z), "
      "1); }";
  const std::string cube = Json{{"renderpass",
                                 {{{"type", "image"}, {"code", mainImageOf("")}},
                                  {{"type", "cubemap"}, {"code", "void mainCubemap" + direction}}}}}
                               .dump();
  for (const std::string& code : {mainImageOf("") + "void mainVR" + direction, cube}) {
    render(code, folder / "a.png", {"--projection", "equirect", "--size", "32x16"});
    const Image image = readImageFile(folder / "a.png");
    EXPECT_EQ(pixelOf(image, 16, 8), (Rgba{0, 0, 255, 255}));
    EXPECT_EQ(pixelOf(image, 24, 8), kRed);
    EXPECT_EQ(pixelOf(image, 3, 0), kGreen);
    EXPECT_EQ(pixelOf(image, 0, 8), kBlack);
    EXPECT_THAT(readFile(folder / "a.png"), HasSubstr("ProjectionType=\"equirectangular\""));
  }
}

TEST_F(Delivery, AResampledReplayKeepsItsSpeedAndItsSimulation) {
  std::string lines = "{\"mainimage-recording\":1}\n";
  for (int frame = 0; frame < 3; ++frame) {
    lines += fmt::format(R"({{"frame":{},"time":{},"delta":0.5,"rate":2,"date":{},"mouse":[{},0,1,0]}})"
                         "\n",
                         frame, frame * .5, 1e9 + frame * .5, frame * 40);
  }
  const Words options = {"--replay", folder.write("take.jsonl", lines), "--fps", "4"};
  EXPECT_THAT(redsOf(mainImageOf("o.r = iTime * 40. / 255.;"), options),
              testing::ElementsAre(0, 10, 20, 30, 40, 50));
  EXPECT_THAT(redsOf(mainImageOf("o.r = iMouse.x / 255.;"), options),
              testing::ElementsAre(0, 20, 40, 60, 80, 80));
  const std::string counter =
      feedbackJson("o = texture(iChannel0, p) + 1.;", "o = texture(iChannel0, p) / 255.;");
  EXPECT_THAT(redsOf(counter, options), testing::ElementsAre(1, 1, 2, 2, 3, 3));
  EXPECT_THAT(redsOf(counter, {"--replay", options[1], "--fps", "1"}), testing::ElementsAre(1, 3));
  EXPECT_THAT(redsOf(counter, {"--replay", options[1], "--fps", "4", "--shard", "2/2"}),
              testing::ElementsAre(2, 3, 3));
}

std::string titledJson(const std::string& title, const std::string& code) {
  return Json{{"info", {{"name", title}, {"username", "Zoë {output}"}}},
              {"renderpass", {{{"type", "image"}, {"code", "// License: MIT\n" + code}}}}}
      .dump();
}

TEST_F(Delivery, AllNamesFilesByTitleAndGoesOnAfterAFailure) {
  const std::string collection =
      folder.write("all.json", fmt::format("[{},{},{},{}]", titledJson("../Sea %d", greenIf("true")),
                                           titledJson("Broken", "?"), titledJson("sea d", greenIf("false")),
                                           titledJson("海", greenIf("true"))));
  const ProcessResult result =
      runMainimage({"render", collection, "--all", "-o", folder / "out", "--size", "1x1"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("all.json#2"), HasSubstr("1 of 4")));
  EXPECT_EQ(pixelOf(readImageFile(folder / "out/sea-d.png")), kGreen);
  EXPECT_EQ(pixelOf(readImageFile(folder / "out/sea-d-2.png")), kRed);
  EXPECT_TRUE(fs::exists(folder / "out/海.png"));
  EXPECT_EQ(runMainimage({"render", collection, "--all", "-o", folder / "{title}.jpg", "--size", "1x1",
                          "--shard", "2/2"})
                .out,
            fmt::format("{}\n{}\n", folder / "sea-d-2.jpg", folder / "海.jpg"));
}

TEST_F(Delivery, EveryFormatCarriesTheCreditAsText) {
  const std::string title = "-i \"é\" $(x) <b>";
  const std::string tone = folder / "tone.wav";
  ASSERT_EQ(run({"ffmpeg", "-f", "lavfi", "-i", "sine=d=1", tone}).status, 0);
  for (const std::string extension : {"png", "jpg", "exr", "gif", "mp4", "mov", "webm", "wav"}) {
    const std::string file = folder / ("a." + extension);
    render(titledJson(title, greenIf("true")), file, {"--size", "16x16", "--frames", "2", "--audio", tone});
    EXPECT_THAT(readFile(file), testing::AllOf(HasSubstr(title), HasSubstr("Zoë {output}"), HasSubstr("MIT")))
        << extension;
    EXPECT_EQ(run({"ffmpeg", "-v", "error", "-xerror", "-i", file, "-f", "null", "-"}).status, 0)
        << extension;
  }
}

}  // namespace
}  // namespace mainimage::test
