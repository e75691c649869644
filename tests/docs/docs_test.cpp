#include <gmock/gmock.h>

#include "compat/base/pattern.h"
#include "compat/os/files.h"
#include "tests/compat/formats/shadertoy/fake_server.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/docs/shown_commands.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/display.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

std::string gradientCode() {
  return mainImageOf("o = vec4(p / iResolution.xy, sin(iTime), 1);");
}

/// A reader's desk: a display, a clipboard, the site, and the files that the manual speaks of.
class DocsTest : public testing::Test {
 protected:
  DocsTest() {
    Json ocean = parseJson(feedbackJson("o = vec4(p / iResolution.xy, iTime, 1);",
                                        "o = texture(iChannel0, p / iResolution.xy);"));
    ocean["info"]["name"] = "Ocean";
    fs::copy(projectFile("tests/docs/files"), files_.path(), fs::copy_options::recursive);
    fs::copy(projectFile("samples"), files_ / "samples", fs::copy_options::recursive);
    for (const char* name : {"ocean.json", "shaders/ocean.json", "downloads/ocean.json"})
      files_.write(name, ocean.dump());
    for (const char* name : {"snippet.glsl", "shaders/snippet.glsl"}) files_.write(name, gradientCode());
    files_.write("viz.json", shaderJson({passJson("image", {inputJson("mic", "")})}).dump());
    for (const char* name : {"shadertoy-media", ".run"}) fs::create_directory(files_ / name);
    generate(files_ / "photo.jpg", "testsrc=s=64x36", {"-frames:v", "1"});
    generate(files_ / "song.flac", soundOf("sin(2000*t)", .3));
    generate(files_ / "holiday.mp4", numberedFrames(.3));
    site_.publish("XsXXDn", shaderJson({passJson("image", {}, gradientCode())}).dump());
    display_.setClipboard(gradientCode());
  }

  /// Runs them in order, in a folder of their own. A window stays until the next one.
  void follow(const std::vector<ShownCommand>& commands) {
    const TempFolder desk;
    fs::copy(files_.path(), desk.path(), fs::copy_options::recursive);
    for (const ShownCommand& command : commands) {
      SCOPED_TRACE(command.line);
      if (!command.canRun) {
        expectKnownOptions(command);
      } else if (command.opensWindow()) {
        openWindow(command, desk);
      } else {
        const ProcessResult outcome = run(shellCommand(command, desk), surroundingsOf(desk));
        EXPECT_EQ(outcome.status, command.status) << outcome.err;
      }
    }
    closeWindow();
  }

 private:
  static void expectKnownOptions(const ShownCommand& command) {
    const std::string help = helpOf(command.name);
    for (const Match& option : Pattern(" (--[-a-z0-9]+)").findAll(command.line))
      EXPECT_TRUE(Pattern(std::string(option[1]) + "[ ,\n]").isIn(help)) << option[1];
  }

  static Words shellCommand(const ShownCommand& command, const TempFolder& desk) {
    const std::string line = Pattern(" *&$").replace(madeQuick(command), [](const Match&) { return ""; });
    return {"env", "-C", desk.path(), "bash", "-o", "pipefail", "-c", "exec " + line};
  }

  ProcessOptions surroundingsOf(const TempFolder& desk) const {
    Words environment = site_.environment(desk);
    environment.push_back("PATH=" + fs::path(MAINIMAGE_PROGRAM).parent_path().string() + ':' +
                          environmentValue("PATH"));
    environment.insert(environment.end(), {"HOME=" + desk.path().string(), "XDG_RUNTIME_DIR=" + desk / ".run",
                                           "XDG_STATE_HOME=" + desk / ".state"});
    return display_.surroundings(environment);
  }

  void openWindow(const ShownCommand& command, const TempFolder& desk) {
    closeWindow();
    window_.emplace(shellCommand(command, desk), surroundingsOf(desk));
    // The player's title names the shader once that has compiled.
    const Words search = {"search", "--onlyvisible", "--name", ". - mainimage$"};
    const auto hasFailed = [&] { return Pattern("(?i)error|--help").isIn(window_->err()); };
    EXPECT_TRUE(eventually([&] { return hasFailed() || !display_.xdotool(search).empty(); }));
    EXPECT_FALSE(hasFailed()) << window_->err();
  }

  void closeWindow() {
    if (!window_) return;
    window_->signal(SIGTERM);
    const ProcessResult outcome = window_->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    window_.reset();
  }

  TempFolder files_;
  FakeShadertoy site_;
  VirtualDisplay display_;
  std::optional<Process> window_;
};

std::vector<fs::path> manualPages() {
  std::vector<fs::path> pages = {projectFile("README.md")};
  for (const fs::path& page : fs::directory_iterator(projectFile("docs"))) {
    if (page.extension() == ".md") pages.push_back(page);
  }
  return pages;
}

TEST_F(DocsTest, TheManualsCommandsRun) {
  std::size_t count = 0;
  for (const fs::path& page : manualPages()) {
    SCOPED_TRACE(page.filename());
    const std::vector<ShownCommand> commands = commandsInPage(readFile(page));
    if (!commands.empty()) follow(commands);
    count += commands.size();
  }
  EXPECT_GT(count, 25U);
}

TEST_F(DocsTest, EveryHelpHasExamplesThatRun) {
  Words names = commandNames();
  names.emplace_back();
  for (const std::string& name : names) {
    std::vector<ShownCommand> examples = commandsInHelp(helpOf(name));
    EXPECT_GE(examples.size(), 2U) << name;
    if (name == "remote") examples.insert(examples.begin(), commandsInHelp(helpOf("kiosk")).at(0));
    follow(examples);
  }
}

TEST(Docs, CommandsAreReadAsAShellWould) {
  const std::vector<ShownCommand> commands = commandsInPage(
      "```sh\nmainimage  # a sample\nffmpeg x\nmainimage render a#1 \\\n  --size 9x9  # fails: status "
      "2\n```\n"
      "```\nmainimage render SOURCE\n```\n<!-- not run: a camera -->\n```sh\nmainimage x.json\n```\n");
  ASSERT_EQ(commands.size(), 3U);
  EXPECT_EQ(madeQuick(commands[0]), "mainimage play --size 64x36");
  EXPECT_EQ(madeQuick(commands[1]), "mainimage render --frames 8 a#1 --size 64x36");
  EXPECT_EQ(commands[1].status, 2);
  EXPECT_TRUE(commands[1].canRun);
  EXPECT_FALSE(commands[2].canRun);
}

TEST(Docs, LinksLeadToFiles) {
  for (const fs::path& page : manualPages()) {
    const std::string text = readFile(page);
    for (const Match& link : Pattern(R"(\]\(([-./\w]+)[#)])").findAll(text))
      EXPECT_TRUE(fs::exists(page.parent_path() / link[1])) << page << " links to " << link[1];
  }
}

}  // namespace
}  // namespace mainimage::test
