#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/os/files.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class PortCommand : public testing::Test {
 protected:
  [[nodiscard]] ProcessResult port(const std::string& source, const char* target, Words more = {}) const {
    more.insert(more.begin(), {"port", source, "--to", target, "-o", folder / "out"});
    return runMainimage(more);
  }

  TempFolder folder;
  std::string bricks = projectFile("samples/bricks");
};

TEST_F(PortCommand, PackingAndUnpackingChangeNoPixel) {
  const auto framesOf = [](const std::string& source) {
    return runMainimage({"render", source, "--size", "64x36", "--frames", "3", "-o", "-"}).out;
  };
  const std::string frames = framesOf(bricks);
  ASSERT_EQ(frames.size(), 64U * 36 * 4 * 3);
  const std::string json = folder / "out/bricks.json";
  EXPECT_EQ(port(bricks, "shadertoy").out, json + '\n');
  EXPECT_TRUE(framesOf(json) == frames);
  EXPECT_EQ(port(json, "folder").out, folder / "out/image.glsl\n");
  EXPECT_TRUE(framesOf(folder / "out") == frames);
}

TEST_F(PortCommand, LeavesTheUsersFilesAlone) {
  const std::string edited = folder.write("out/common.glsl", "mine");
  const std::string other = folder.write("out/notes.txt", "mine too");
  const ProcessResult refused = port(bricks, "folder");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("common.glsl"), HasSubstr("--force")));
  EXPECT_EQ(readFile(edited), "mine");
  EXPECT_FALSE(fs::exists(folder / "out/image.glsl"));

  EXPECT_EQ(port(bricks, "folder", {"--force"}).status, 0);
  EXPECT_NE(readFile(edited), "mine");
  EXPECT_EQ(readFile(other), "mine too");
  EXPECT_EQ(port(bricks, "folder").status, 0) << "the same files again replace nothing";
}

TEST_F(PortCommand, UnpacksEachShaderOfACollectionInsideTheFolder) {
  const auto shader = [](const char* id) {
    return fmt::format(R"({{"info": {{"id": "{}"}}, "renderpass": [{{"type": "image", "code": ""}}]}})", id);
  };
  const std::string all = folder.write(
      "all.json", fmt::format("[{}, {{}}, {}, {}]", shader("aB"), shader("Ab"), shader("../up")));
  EXPECT_EQ(port(all, "folder", {"--all"}).status, 2);
  for (const char* name : {"aB", "Ab-2", "up"})
    EXPECT_TRUE(fs::exists(folder.path() / "out" / name / "image.glsl"));
}

TEST_F(PortCommand, WritesNothingForAShaderThatItCannotReadWhole) {
  const ProcessResult outcome = port(folder.write("a.glsl", "\n#include \"absent.glsl\""), "shadertoy");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("a.glsl line 2"));
  EXPECT_EQ(port(bricks, "nowhere").status, 2);
  EXPECT_FALSE(fs::exists(folder / "out"));
}

}  // namespace
}  // namespace mainimage::test
