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

/// Provides what the manual's commands need: a display, a clipboard, a fake Shadertoy and the named files.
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
    const std::string tutorial = readFile(projectFile("docs/getting-started.md"));
    files_.write("show.toml", Pattern("```toml\n([^`]*)").findAll(tutorial).at(0)[1]);
    for (const char* name : {"shadertoy-media", ".run"}) fs::create_directory(files_ / name);
    generate(files_ / "photo.jpg", "testsrc=s=64x36", {"-frames:v", "1"});
    generate(files_ / "song.flac", soundOf("sin(2000*t)", .3));
    generate(files_ / "holiday.mp4", numberedFrames(.3));
    shadertoy_.publish("XsXXDn", shaderJson({passJson("image", {}, gradientCode())}).dump());
    display_.setClipboard(gradientCode());
  }

  /// Runs the commands in order, in a new folder. A window stays open until a command opens another.
  void runAll(const std::vector<ShownCommand>& commands) {
    const TempFolder workFolder;
    fs::copy(files_.path(), workFolder.path(), fs::copy_options::recursive);
    for (const ShownCommand& command : commands) {
      SCOPED_TRACE(command.line);
      if (!command.canRun) {
        expectKnownOptions(command);
      } else if (command.opensWindow()) {
        openWindow(command, workFolder);
      } else {
        ProcessResult outcome;
        const auto hasRun = [&] {  // A kiosk's window opens before its first shader plays.
          outcome = run(shellCommand(command, workFolder), surroundingsOf(workFolder));
          return outcome.status == command.status || command.name != "remote";
        };
        EXPECT_TRUE(eventually(hasRun));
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

  static Words shellCommand(const ShownCommand& command, const TempFolder& workFolder) {
    const std::string line =
        Pattern(" *&$").replace(quickVersionOf(command), [](const Match&) { return ""; });
    return {"env", "-C", workFolder.path(), "bash", "-o", "pipefail", "-c", "exec " + line};
  }

  ProcessOptions surroundingsOf(const TempFolder& workFolder) const {
    Words environment = shadertoy_.environment(workFolder);
    environment.push_back("PATH=" + fs::path(MAINIMAGE_PROGRAM).parent_path().string() + ':' +
                          environmentValue("PATH"));
    environment.insert(environment.end(),
                       {"HOME=" + workFolder.path().string(), "XDG_RUNTIME_DIR=" + workFolder / ".run",
                        "XDG_STATE_HOME=" + workFolder / ".state"});
    return display_.processOptions(environment);
  }

  void openWindow(const ShownCommand& command, const TempFolder& workFolder) {
    closeWindow();
    window_.emplace(shellCommand(command, workFolder), surroundingsOf(workFolder));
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
    EXPECT_TRUE(eventually([&] { return display_.xdotool({"search", "--name", "mainimage$"}).empty(); }));
  }

  TempFolder files_;
  FakeShadertoy shadertoy_;
  VirtualDisplay display_;
  std::optional<Process> window_;
};

TEST_F(DocsTest, TheManualsCommandsRun) {
  std::size_t count = 0;
  for (const fs::path& page : manualPages()) {
    SCOPED_TRACE(page);
    const std::vector<ShownCommand> commands = commandsInPage(readFile(page));
    if (!commands.empty()) runAll(commands);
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
    runAll(examples);
  }
}

}  // namespace
}  // namespace mainimage::test
