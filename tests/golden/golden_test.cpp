// Renders the lines of cases.txt and compares them with images/. README.md explains the files.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "compat/base/json.h"
#include "compat/base/pattern.h"
#include "compat/os/files.h"
#include "tests/golden/image_match.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

/// Samples have fractal detail and feedback, which magnify a driver's rounding in a few pixels.
constexpr Tolerance kSampleTolerance = {.levels = 3, .outlierShare = .02};

struct GoldenCase {
  std::string source;
  std::string name;  // The image's file name, without its extension.
  Words options;
};

std::vector<GoldenCase> casesIn(const std::string& folder, const std::string& namePrefix) {
  const std::string table = readFile(projectFile("tests/golden/cases.txt"));
  std::vector<GoldenCase> cases;
  for (const Match& line : Pattern("^(" + folder + R"(/([-\w/]+)\S*)(.*)$)").findAll(table)) {
    GoldenCase& added =
        cases.emplace_back(GoldenCase{std::string(line[1]), namePrefix + std::string(line[2])});
    std::ranges::replace(added.name, '/', '-');
    for (const Match& word : Pattern(R"(\S+)").findAll(line[3])) added.options.emplace_back(word[0]);
  }
  return cases;
}

std::string testNameOf(const testing::TestParamInfo<GoldenCase>& tested) {
  std::string name = tested.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

/// Returns a rule's JSON with the code of each pass taken from the .passes file beside it.
std::string withCode(const fs::path& jsonFile) {
  const std::string passes = readFile(fs::path(jsonFile).replace_extension(".passes"));
  Json json = parseJson(readFile(jsonFile));
  for (Json& pass : (json.contains("Shader") ? json["Shader"] : json)["renderpass"]) {
    const std::string section = pass["code"];
    const Pattern code("^//: " + section + R"(\n((?s:.*?))(?:^//: |\z))");
    pass["code"] = (section == "IMAGE" ? readFile(jsonFile.parent_path() / "bars.glsl") : "") +
                   std::string(code.findAll(passes).at(0)[1]);
  }
  return json.dump();
}

class GoldenTest : public testing::TestWithParam<GoldenCase> {
 protected:
  GoldenTest() { fs::copy(projectFile("tests/golden/rules"), folder / "rules", fs::copy_options::recursive); }

  void expectGoldenImage(const std::string& source, const std::string& size, const Words& driverOptions,
                         Tolerance tolerance) const {
    Words command = {"render", source, "-o", "actual.png"};
    command.insert(command.end(), GetParam().options.begin(), GetParam().options.end());
    command.insert(command.end(), driverOptions.begin(), driverOptions.end());
    if (std::ranges::count(command, "--replay") == 0)
      command.insert(command.end(), {"--size", size, "--date", "2020-03-04T00:01:02"});
    const ProcessResult result = runMainimage(command, {.folder = folder.path()});
    ASSERT_EQ(result.status, 0) << result.err;

    const std::string actual = folder / "actual.png";
    const std::string golden = projectFile("tests/golden/images/" + GetParam().name + ".png");
    if (std::getenv("MAINIMAGE_UPDATE_GOLDEN") != nullptr &&
        !(fs::exists(golden) && imagesMatch(actual, golden, tolerance))) {
      fs::copy_file(actual, golden, fs::copy_options::overwrite_existing);
      FAIL() << "Wrote " << golden << ". Look at it before you commit it.";
    }
    EXPECT_TRUE(imagesMatch(actual, golden, tolerance));
  }

  TempFolder folder;
};

class GoldenRule : public GoldenTest {
 protected:
  void expectRuleHolds(const Words& driverOptions) const {
    const std::string& source = GetParam().source;
    if (source.ends_with(".json")) folder.write(source, withCode(folder / source));
    expectGoldenImage(source, "128x64", driverOptions, {});
  }
};

TEST_P(GoldenRule, Core) {
  expectRuleHolds({"--gl", "core", "--backend", "fragment"});
}

TEST_P(GoldenRule, Es) {
  expectRuleHolds({"--gl", "es", "--backend", "fragment"});
}

TEST_P(GoldenRule, Compute) {
  expectRuleHolds({"--gl", "core", "--backend", "compute"});
}

INSTANTIATE_TEST_SUITE_P(, GoldenRule, testing::ValuesIn(casesIn("rules", "")), testNameOf);

using GoldenSample = GoldenTest;

TEST_P(GoldenSample, Matches) {
  expectGoldenImage(projectFile(GetParam().source), "96x54", {}, kSampleTolerance);
}

INSTANTIATE_TEST_SUITE_P(, GoldenSample, testing::ValuesIn(casesIn("samples", "sample-")), testNameOf);

TEST(Golden, EveryRuleAndSampleHasACase) {
  const std::string table = readFile(projectFile("tests/golden/cases.txt"));
  for (const fs::path folder : {"tests/golden/rules", "samples"}) {
    for (const fs::path& file : fs::directory_iterator(projectFile(folder.string()))) {
      const std::string name = (folder.filename() / file.stem()).generic_string();
      if (name != "rules/bars" && name != "samples/embed") {
        EXPECT_NE(table.find(name), std::string::npos) << name;
      }
    }
  }
}

}  // namespace
}  // namespace mainimage::test
