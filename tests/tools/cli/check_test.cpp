#include <gmock/gmock.h>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

std::vector<Json> jsonLinesOf(const ProcessResult& outcome) {
  std::vector<Json> lines;
  for (const std::string_view line : splitLines(trim(outcome.out))) lines.push_back(parseJson(line));
  return lines;
}

TEST(CheckCommand, GivesALineForEachShaderOfAFolderAndGoesOnAfterAFailure) {
  const TempFolder folder;
  const std::string good = feedbackJson("", "");
  folder.write("a.glsl", "\n" + mainImageOf("o = nope;"));
  folder.write("below/b.json", "[" + good + "," + good + "]");
  const ProcessResult outcome = runMainimage({"check", folder.path().string(), "--json"});
  const std::vector<Json> lines = jsonLinesOf(outcome);

  EXPECT_EQ(outcome.status, 1);
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(lines[0]["ok"], false);
  const Json& error = lines[0]["diagnostics"].back();
  EXPECT_EQ(error["id"], "undeclared-name");
  EXPECT_EQ(error["pass"], "Image");
  EXPECT_EQ(error["line"], 2);
  EXPECT_EQ(lines[2], Json({{"source", folder / "below/b.json#2"},
                            {"ok", true},
                            {"dialect", "shadertoy"},
                            {"licence", lines[1]["licence"]},
                            {"diagnostics", Json::array()}}));
}

TEST(CheckCommand, PrintsWhatSeparateRunsWouldInTheSameOrder) {
  const TempFolder folder;
  const std::string good = feedbackJson("", "");
  folder.write("folder/a.glsl", mainImageOf("o = other;"));
  folder.write("folder/notes.txt", "This is skipped.");
  const Words sources = {folder.write("a.json", "[" + good + "," + good + "," + good + "]"),
                         folder.write("b.glsl", mainImageOf("o = nope;")), folder / "folder",
                         folder / "missing.glsl", folder.write("c.glsl", mainImageOf("o = vec4(1);"))};
  Words words = {"check"};
  ProcessResult separate;
  for (const std::string& source : sources) {
    words.push_back(source);
    const ProcessResult alone = runMainimage({"check", source});
    separate.out += alone.out;
    separate.err += alone.err;
  }
  const ProcessResult together = runMainimage(words);
  EXPECT_EQ(together.out, separate.out);
  EXPECT_EQ(together.err, separate.err);
  EXPECT_EQ(together.status, 2);
}

TEST(CheckCommand, AnUnreadableSourceGivesStatusTwo) {
  const ProcessResult outcome = runMainimage({"check", "no/such.json", "-", "--json"}, {greenIf("true")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(jsonLinesOf(outcome).at(1)["ok"], true);
}

TEST(CheckCommand, ReportsTheLicenceAndFlagsANonCommercialOne) {
  const std::string code = "// CC BY-NC 4.0\n" + greenIf("true");
  EXPECT_EQ(runMainimage({"check", "-"}, {code}).out, "-: ok (shadertoy); CC-BY-NC-4.0; NON-COMMERCIAL\n");
  EXPECT_EQ(jsonLinesOf(runMainimage({"check", "-", "--json"}, {code})).at(0)["licence"],
            Json({{"name", "CC-BY-NC-4.0"},
                  {"basis", "stated"},
                  {"borrowed", Json::array()},
                  {"non_commercial", true}}));
}

TEST(CheckCommand, PortabilityAddsWarningsAndKeepsTheStatus) {
  const std::string code = mainImageOf("float sum;\no = vec4(sum + 1.);");
  EXPECT_EQ(jsonLinesOf(runMainimage({"check", "-", "--json"}, {code})).at(0)["diagnostics"].size(), 0U);
  const ProcessResult outcome = runMainimage({"check", "-", "--json", "--portability"}, {code});
  EXPECT_EQ(outcome.status, 0);
  const Json found = jsonLinesOf(outcome).at(0)["diagnostics"].at(0);
  EXPECT_EQ(found["id"], "uninitialised-variable");
  EXPECT_EQ(found["line"], 2);
}

TEST(CheckCommand, TakesAPlaylistWithItsPicksAndUniforms) {
  const TempFolder folder;
  folder.write("pair.json", "[" + feedbackJson("", "o = nope;") + "," + feedbackJson("", "") + "]");
  folder.write("more/a.glsl", "uniform float gain;\n" + mainImageOf("o = vec4(gain);"));
  const std::string entries = R"([[play]]
source = "pair.json"
pick = 2
[[play]]
source = "more"
uniforms = { gain = 1, gian = 2 }
)";
  const ProcessResult outcome = runMainimage({"check", folder.write("show.toml", entries), "--json"});
  const std::vector<Json> lines = jsonLinesOf(outcome);
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_EQ(lines[0]["dialect"], "playlist");
  EXPECT_EQ(lines[1]["source"], folder / "pair.json#2");
  ASSERT_EQ(lines[2]["diagnostics"].size(), 1U);
  EXPECT_THAT(lines[2]["diagnostics"][0]["message"].get<std::string>(), testing::HasSubstr("gian"));

  EXPECT_EQ(runMainimage({"check", folder.write("show.toml", entries + "[[play]]\nsource = 'gone'")}).status,
            2);
  EXPECT_EQ(runMainimage({"check", folder.write("show.toml", entries + "[[play")}).status, 2);
}

TEST(CheckCommand, AShadersTextCannotSteerTheTerminal) {
  const ProcessResult outcome =
      runMainimage({"check", "-"}, {mainImageOf("o = nope; /* \x1B]0;title\x07 */")});
  EXPECT_THAT(outcome.err, testing::HasSubstr("o = nope;"));
  EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1B\x07"), std::string::npos);
}

TEST(BenchCommand, TimesEachPassThatRuns) {
  const ProcessResult outcome =
      runMainimage({"bench", "-", "--json", "--size", "16x16", "--frames", "2"},
                   {feedbackJson("o = texture(iChannel0, p) + 1.;", "o = texture(iChannel0, p);")});
  const Json result = jsonLinesOf(outcome).at(0);
  ASSERT_EQ(result["passes"].size(), 2U);
  EXPECT_EQ(result["passes"][0]["name"], "Buffer A");
  for (const Json& time :
       {result["load_ms"], result["compile_ms"], result["delivered_ms"], result["passes"][1]["gpu_ms"]})
    EXPECT_GT(time, 0);
}

}  // namespace
}  // namespace mainimage::test
