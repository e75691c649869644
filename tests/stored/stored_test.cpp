// Opens files that release 0.1.0 wrote. README.md says how each was made.
#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>

#include "compat/base/json.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "player/kiosk/playlist/playlist.h"
#include "player/kiosk/supervisor/state_file.h"
#include "tests/golden/image_match.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

class StoredFiles : public testing::Test {
 protected:
  StoredFiles() { fs::copy(projectFile("tests/stored/0.1.0"), folder.path(), fs::copy_options::recursive); }

  /// Runs mainimage in a copy of the stored files.
  void runAmongFiles(const Words& arguments) const {
    const ProcessResult result = runMainimage(
        arguments, {.environment = {"XDG_DATA_HOME=" + folder / dataHome}, .folder = folder.path()});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, testing::Not(testing::HasSubstr("mainimage: warning")));
  }

  void expectImage(const std::string& name, Words renderArguments) const {
    renderArguments.insert(renderArguments.begin(), {"render", "-o", "actual.png"});
    runAmongFiles(renderArguments);
    EXPECT_TRUE(imagesMatch(folder / "actual.png", folder / ("expected/" + name)));
  }

  /// Checks the shader that was fetched and ported.
  void expectImageAndAudio(const std::string& source) const {
    expectImage("every-input.png", {source, "--size", "128x64", "--frames", "3"});
    runAmongFiles({"render", source, "-o", "actual.wav", "--duration", "0.01"});
    EXPECT_TRUE(soundIn(folder / "actual.wav") == soundIn(folder / "expected/every-input.wav"));
  }

  void expectWholeShader(const std::string& source) const {
    expectImageAndAudio(source);
    const ShaderInfo info = openSource(folder / source).pick().info;
    EXPECT_EQ(info.title, "Every input");
    EXPECT_EQ(info.author, "mainimage");
    EXPECT_EQ(info.id, "Stored");
  }

  TempFolder folder;
  std::string dataHome = "empty";  // So that a shader cannot borrow its media from the downloads.
};

TEST_F(StoredFiles, FetchedShaderWithEmbeddedMedia) {
  expectWholeShader("fetched.json");
}

TEST_F(StoredFiles, DownloadsPlayOfflineById) {
  dataHome = "data";
  expectImageAndAudio("Stored");
}

TEST_F(StoredFiles, ShaderFolder) {
  expectWholeShader("folder");
}

TEST_F(StoredFiles, PackedFolder) {
  expectWholeShader("packed/Stored.json");
}

TEST_F(StoredFiles, Manifest) {
  expectWholeShader("glsl");
}

TEST_F(StoredFiles, WebPage) {
  expectWholeShader("webgl/index.html");
}

TEST_F(StoredFiles, P5Sketch) {
  expectWholeShader("p5");
}

TEST_F(StoredFiles, UnityShader) {
  expectImage("tiles.png", {"unity/tiles.shader", "--size", "128x64"});
}

TEST_F(StoredFiles, Recording) {
  expectImage("paint.png", {"paint.glsl", "--replay", "paint.jsonl"});
}

TEST_F(StoredFiles, UniformFile) {
  expectImage("dots.png", {"dots.frag", "--uniforms", "uniforms.json", "--size", "128x64", "--frames", "7"});
}

TEST_F(StoredFiles, Playlist) {
  const kiosk::Playlist playlist = kiosk::parsePlaylist(readFile(folder / "show.toml"), folder / "show.toml");
  const kiosk::OpeningHours hours = {
      .spans = {{0b0111110, 0h, 24h}, {0b1000001, 20h, 26h}},
      .closedDays = {std::chrono::local_days(2030y / std::chrono::December / 25)}};
  EXPECT_EQ(playlist.settings, (kiosk::PlaylistSettings{.duration = 1s,
                                                        .fade = 0s,
                                                        .caption = 3s,
                                                        .hold = 1min,
                                                        .restartAfter = 2h,
                                                        .wanders = true,
                                                        .frameRate = 10,
                                                        .minScale = .5,
                                                        .hours = hours}));
  const kiosk::PlaylistEntry paint = {.spec = {.file = folder / "paint.glsl",
                                               .title = "Peinture à la souris",
                                               .author = "mainimage",
                                               .audio = folder / "sine.flac",
                                               .uniforms = {{"tint", {.2, .6, 1}}}}};
  const kiosk::PlaylistEntry dots = {.spec = {.file = folder / "dots.frag", .audio = folder / "sine.flac"},
                                     .isPicked = true,
                                     .duration = 3s};
  EXPECT_THAT(playlist.entries, testing::ElementsAre(paint, dots));
}

TEST_F(StoredFiles, KioskState) {
  const std::string text = readFile(folder / "kiosk-state.json");
  const Json stored = parseJson(text);
  const Json reopened = parseJson(kiosk::encodeState(kiosk::decodeState(text)));
  EXPECT_EQ(reopened, stored);
}

}  // namespace
}  // namespace mainimage::test
