#include <gmock/gmock.h>

#include <algorithm>

#include "tests/runtime/compare/ports.h"
#include "tests/support/drawing.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(CompareVerdict, IsMatchForAFaithfulPortThatRoundsDifferently) {
  for (const char* place :
       {"gl_FragCoord.xy", "gl_FragCoord.xy / u_resolution * 3.3 * u_resolution / 3.3 + 1e-5"}) {
    const Compared compared = compareTexts(spiralOriginal(), spiralPort({{"gl_FragCoord.xy", place}}));
    EXPECT_EQ(compared.status, 0);
    EXPECT_EQ(compared.json["verdict"], "match");
    EXPECT_TRUE(compared.json["first_difference"].is_null());
  }
}

TEST(CompareVerdict, IsNoMatchForOnePixelOneLateFrameOrAPatchInNoise) {
  const auto ending = [](const std::string& code) {
    return std::pair<std::string, std::string>("  o = ", code + "\n  o = ");
  };
  EXPECT_EQ(compareTexts(spiralOriginal(),
                         spiralPort({ending("if (ivec2(p) == ivec2(150, 33)) color.b += .5;")}), {kNoSearch})
                .status,
            1);
  EXPECT_EQ(
      compareTexts(spiralOriginal(), spiralPort({ending("if (t > 60.) color *= .9;")}), {kNoSearch}).status,
      1);

  const std::string grain = "color *= fract(p.x * p.y * 1234.567 + 917.3 * q.x);";
  EXPECT_NE(compareTexts(spiralOriginal({ending(grain)}),
                         spiralPort({ending(grain + "if (length(p - 40.) < 3.) color += .5;")}), {kNoSearch})
                .status,
            0);
}

TEST(CompareVerdict, IsNoMatchWhereAllThatAHashDrawsIsMissing) {
  const std::string sky = "o = vec4(0, 0, p.y / 400., 1);";
  const std::string stars = "o += step(.996, fract(sin(dot(p, vec2(12.9, 78.2))) * 43758.5453));";
  EXPECT_NE(compareTexts(mainImageOf(sky + stars), mainImageOf(sky)).status, 0);
  EXPECT_THAT(compareTexts(mainImageOf(sky + stars),
                           mainImageOf(sky + withReplacements(stars, {{"43758.5453", "4375.85"}})))
                  .causes(),
              ElementsAre("hash-constant"));
}

TEST(CompareVerdict, IsNoMatchForAThinLineInGrain) {
  const std::string grain = "o = vec4(.3 + .05 * fract(sin(dot(p, vec2(12.9, 78.2))) * 43758.5453));";
  const auto statusFor = [&](const std::string& where) {
    return compareTexts(mainImageOf(grain + "if (" + where + " && p.x < 90.) o += 1.;"), mainImageOf(grain),
                        {kNoSearch})
        .status;
  };
  EXPECT_EQ(statusFor("int(p.y) == 50"), 1);
  EXPECT_EQ(statusFor("p.y == 50.5"), 3);  // Rounding alone could lose this one.
}

TEST(CompareVerdict, LooksBetweenTheKeyFrames) {
  const std::string plain = "o = vec4(p / 200., 0, 1);";
  const auto flashing = [&](const char* when) { return mainImageOf(plain + "if (" + when + ") o.b = 1.;"); };
  EXPECT_EQ(compareTexts(flashing("abs(iTime - 32.) < 6."), mainImageOf(plain), {kNoSearch}).status, 1);
  EXPECT_EQ(
      compareTexts(flashing("abs(iTime - 4.) < .3"), mainImageOf(plain), {"--frames=600", kNoSearch}).status,
      1);
}

TEST(CompareVerdict, NamesHalfAPixelEvenWhereItIsFaint) {
  const Compared compared = compareTexts(mainImageOf("o = vec4(p / iResolution.xy, 0, 1);"),
                                         mainImageOf("o = vec4(floor(p) / iResolution.xy, 0, 1);"));
  EXPECT_THAT(compared.causes(), ElementsAre("pixel-centre"));
}

TEST(CompareVerdict, IsInconclusiveForABlankOriginal) {
  const std::string dark = mainImageOf("o = vec4(p.x / iResolution.x / 999.);");
  const Compared compared = compareTexts(dark, mainImageOf("o = vec4(0);"));
  EXPECT_EQ(compared.status, 3);
  EXPECT_THAT(compared.causes(), ElementsAre("blank-original"));
  const std::string late = "o = vec4(iTime > 500. ? p.x / 99. : 0.);";
  EXPECT_EQ(compareTexts(mainImageOf(late), mainImageOf("o = vec4(0);"), {kNoSearch}).status, 1);
  EXPECT_EQ(compareTexts(mainImageOf(late), mainImageOf(late + "o.a = 1.;")).status, 0);
}

TEST(CompareVerdict, BlamesNothingForABlackPortWithoutEvidence) {
  const Compared compared = compareTexts(mainImageOf("o = vec4(p.x / 400. * step(iTime, 100.) * iTime);"),
                                         mainImageOf("o = vec4(0);"));
  EXPECT_EQ(compared.status, 1);
  EXPECT_THAT(compared.causes(), testing::IsSubsetOf({"code-differs"}));
}

TEST(CompareVerdict, IsInconclusiveWhereTheDriverCutsALoopShort) {
  const auto counting = [](const std::string& iterations) {
    return mainImageOf("float n = 0.; for (int i = 0; i < " + iterations +
                       " + iFrame / 9999; i++) n++; o = vec4(n / 2e5, p / 9., 1);");
  };
  const Compared compared = compareTexts(counting("70000"), counting("140000"), {"--size=8x4"});
  // With the limit both sides draw the same wrong image. A driver without it shows that they differ.
  const bool isCut = std::ranges::count(compared.causes(), "loop-limit") > 0;
  EXPECT_EQ(compared.status, isCut ? 3 : 1);
}

TEST(CompareVerdict, IsInconclusiveWhileADifferenceHidesInFeedback) {
  const std::string image = "o = vec4(p.x / 200., texelFetch(iChannel0, ivec2(p), 0).x > .01, 0, 1);";
  const std::string counting = "o = texelFetch(iChannel0, ivec2(p), 0) + ";
  const std::string original = feedbackJson(counting + "1e-4;", image);
  const std::string port = feedbackJson(counting + "2e-4;", image);
  const Compared compared = compareTexts(original, port, {"--effort=0"});
  EXPECT_THAT(compared.causes(), ElementsAre("buffer-differs"));
  EXPECT_EQ(compared.json["first_difference"]["pass"], "Buffer A");
  EXPECT_EQ(compareTexts(original, port, {"--size=20x12", kNoSearch}).status, 1);
}

TEST(CompareVerdict, CoversTheSoundPass) {
  const TempFolder folder;
  for (const auto& [name, pitch] : {std::pair("a", "440."), {"b", "441."}}) {
    folder.write(std::string(name) + "/image.glsl",
                 "// @mainimage pass \"Sound\" \"sound.glsl\"\n" + spiralOriginal());
    folder.write(
        std::string(name) + "/sound.glsl",
        std::string("vec2 mainSound(int s, float t) { return vec2(sin(6.28 * t * ") + pitch + ")); }");
  }
  EXPECT_THAT(compareFiles(folder / "a", folder / "a").json["passes"].dump(), HasSubstr("Sound"));
  const Compared compared = compareFiles(folder / "a", folder / "b");
  EXPECT_EQ(compared.status, 1);
  EXPECT_EQ(compared.json["first_difference"]["pass"], "Sound");
  const std::string silent = folder.write("silent.frag", spiralPort());
  EXPECT_THAT(compareFiles(folder / "a", silent).causes(), ElementsAre("no-sound"));
  EXPECT_EQ(compareFiles(folder / "a", silent, {"--without-sound"}).status, 0);
}

TEST(CompareVerdict, TellsABrokenOriginalFromABrokenPort) {
  const TempFolder folder;
  const std::string good = folder.write("good.glsl", spiralOriginal());
  const std::string broken = folder.write("broken.glsl", spiralOriginal({{"iTime", "nope"}}));
  EXPECT_THAT(compareFiles(good, broken).causes(), ElementsAre("does-not-compile"));
  EXPECT_THAT(runMainimage({"compare", broken, good}).err, HasSubstr("nope"));
  EXPECT_EQ(runMainimage({"compare", good, folder / "absent.frag"}).status, 2);
}

class CompareCapture : public testing::Test {
 protected:
  /// Renders the port, as another engine would.
  std::string capture(const std::string& name, const Replacements& replacements, Words options) const {
    options.insert(options.begin(), {"render", folder.write("port.frag", spiralPort(replacements)), "-o",
                                     folder / name, "--size=256x144"});
    EXPECT_EQ(runMainimage(options).status, 0);
    return folder / name;
  }

  TempFolder folder;
  std::string original = folder.write("original.glsl", spiralOriginal());
  Replacements swapped = {{"atan(q.y, q.x)", "atan(q.x, q.y)"}};
};

TEST_F(CompareCapture, OfAnImageUsesTheGivenTimeAndMouse) {
  const Words stated = {"--start=2.5", "--mouse=40,100"};
  for (const char* name : {"a.png", "a.jpg"}) {
    EXPECT_EQ(compareFiles(original, capture(name, {}, stated), stated).status, 0) << name;
    EXPECT_THAT(compareFiles(original, capture(name, swapped, stated), stated).causes(),
                ElementsAre("atan-swapped"))
        << name;
  }
  const Compared unstated = compareFiles(original, capture("a.png", {}, {"--start=2.5"}));
  EXPECT_THAT(unstated.json["explanations"].dump(), HasSubstr("2.5 s ahead"));
}

TEST_F(CompareCapture, OfAVideoUsesItsOwnFrameRate) {
  const Words film = {"--start=1", "--fps=24", "--frames=30"};
  const Compared faithful = compareFiles(original, capture("a.mp4", {}, film), {"--start=1"});
  EXPECT_EQ(faithful.json["verdict"], "match");
  EXPECT_GT(faithful.json["frames"].back()["frame"], 26);
  EXPECT_THAT(compareFiles(original, capture("b.mp4", swapped, film), {"--start=1"}).causes(),
              ElementsAre("atan-swapped"));
}

}  // namespace
}  // namespace mainimage::test
