// What several commands share.
#include <gmock/gmock.h>

#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

TEST(PrintingCommands, FailWhenTheirResultCannotBeWritten) {
  SKIP_WITHOUT_PROGRAM("sh");
  const TempFolder folder;
  const std::string shader = folder.write("a.glsl", greenIf("true"));
  for (const Words& arguments :
       std::vector<Words>{{"check", shader, "--json"},
                          {"bench", shader, "--size", "1x1", "--frames", "1"},
                          {"compare", shader, shader, "--size", "1x1"},
                          {"port", shader, "--to", "glsl", "-o", folder / "out", "--no-check"},
                          {"--manual", "bash"}}) {
    Words command = mainimageWith(arguments);
    command.insert(command.begin(), {"sh", "-c", R"(exec "$@" >/dev/full)", "sh"});
    const ProcessResult outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << arguments[0];
    EXPECT_THAT(outcome.err, testing::HasSubstr("Cannot write to standard output"));
  }
}

TEST(PrintingCommands, SayNothingToAReaderThatHasGone) {
  SKIP_WITHOUT_PROGRAM("bash");
  const ProcessResult outcome =
      run({"bash", "-c", R"(exec > >(true); wait $!; exec "$0" --manual bash)", MAINIMAGE_PROGRAM});
  EXPECT_EQ(outcome.status, 141);
  EXPECT_EQ(outcome.err, "");
}

TEST(CompareCommand, WithoutSoundLeavesOutThatOfThePortToo) {
  const TempFolder folder;
  const std::string image = mainImageOf("o = vec4(p / iResolution.xy, fract(iTime), 1);");
  folder.write("port/sound.glsl", "vec2 mainSound(int samp, float time) { return nope; }");
  folder.write("port/image.glsl", "// @mainimage pass \"Sound\" \"sound.glsl\"\n" + image);
  Words command = {"compare", folder.write("a.glsl", image), folder / "port"};
  EXPECT_EQ(runMainimage(command).status, 1);
  command.emplace_back("--without-sound");
  EXPECT_EQ(runMainimage(command).status, 0);
}

}  // namespace
}  // namespace mainimage::test
