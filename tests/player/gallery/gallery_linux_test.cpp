#include "compat/os/files.h"
#include "player/kiosk/playlist/playlist.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

constexpr Size kGalleryWindow = {640, 360};
constexpr Rgba kGalleryBackground = {18, 18, 23, 255};
constexpr int kFirstTileRow = 120;
constexpr std::array kTileColumns = {100, 300, 500};

std::string describedShader(Rgba color, const Json& info, const std::string& comment = "") {
  const Json pass = {{"type", "image"}, {"code", comment + plainShader(color)}};
  return Json{{"ver", "0.1"}, {"info", info}, {"renderpass", Json::array({pass})}}.dump();
}

class WindowGallery : public WindowTest {
 protected:
  /// A cached thumbnail is a JPEG, so its colour is not exact.
  static bool eventuallyShowsTile(const PlayerWindow& window, int column, Rgba color) {
    return eventually([&] {
      const Rgba shown = pixelOf(window.screenshot(), kTileColumns.at(column), kFirstTileRow);
      return std::ranges::equal(shown, color, [](int a, int b) { return std::abs(a - b) < 4; });
    });
  }

  static testing::AssertionResult eventuallyShowsGallery(const PlayerWindow& window) {
    return window.eventuallyShows(kGalleryBackground, 2, 2);
  }

  PlayerWindow& openThreeShaders() {
    folder.write("shaders/a.json", describedShader(kRed, {{"name", "Ember"}, {"username", "Zoë"}}));
    folder.write("shaders/b.json",
                 describedShader(kGreen, {{"name", "Moss"}, {"tags", {"forest"}}}, "// MIT License\n"));
    folder.write("shaders/more/c.json",
                 describedShader(kOpaqueBlue, {{"name", "Sea"}, {"description", "No forest"}}));
    return play(folder / "shaders", {"--controls"}, kGalleryWindow);
  }
};

TEST_F(WindowGallery, AFolderIsSearchedAndNextFollowsTheResults) {
  PlayerWindow& window = openThreeShaders();
  ASSERT_TRUE(eventuallyShowsTile(window, 0, kRed));
  ASSERT_TRUE(eventuallyShowsTile(window, 2, kOpaqueBlue));
  display.xdotool({"type", "FOREST"});
  ASSERT_TRUE(eventuallyShowsTile(window, 0, kGreen));
  window.click(kTileColumns[1], kFirstTileRow);
  ASSERT_TRUE(window.eventuallyShows(kOpaqueBlue, 2, 2));
  window.type("Next");
  EXPECT_TRUE(window.eventuallyShows(kGreen, 2, 2)) << "the first result, and not the folder's first shader";

  window.type("ctrl+o");
  ASSERT_TRUE(eventuallyShowsGallery(window));
  window.type("Tab");
  EXPECT_TRUE(eventuallyShowsTile(window, 0, kGreen)) << "the recent files";
  EXPECT_TRUE(eventuallyShowsTile(window, 1, kOpaqueBlue));
  window.type("Escape");
  EXPECT_TRUE(window.eventuallyShows(kGreen, 2, 2));
}

TEST_F(WindowGallery, ASelectionBecomesAPlaylist) {
  PlayerWindow& window = openThreeShaders();
  ASSERT_TRUE(eventuallyShowsTile(window, 2, kOpaqueBlue));
  display.xdotool({"key", "End", "ctrl+Return", "Home", "ctrl+Return", "ctrl+s"});
  ASSERT_TRUE(window.eventuallyPrints("playlist.toml"));
  const std::string file = folder / "playlist.toml";
  const kiosk::Playlist playlist = kiosk::parsePlaylist(readFile(file), file);
  ASSERT_EQ(playlist.entries.size(), 2);
  EXPECT_EQ(playlist.entries[0].spec.file, folder / "shaders/more/c.json");
  EXPECT_EQ(playlist.entries[1].spec.file, folder / "shaders/a.json");
}

TEST_F(WindowGallery, BrowsesToATypedFolderAndUp) {
  folder.write("up.glsl", plainShader(kGreen));
  folder.write("inner/deep.glsl", plainShader(kOpaqueBlue));
  PlayerWindow& window = playText(plainShader(kRed), {}, kGalleryWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  window.type("ctrl+o");
  ASSERT_TRUE(eventuallyShowsGallery(window));
  display.xdotool({"type", folder / "inner"});
  window.type("Return");
  ASSERT_TRUE(eventuallyShowsTile(window, 0, kOpaqueBlue));
  window.type("alt+Up");
  ASSERT_TRUE(eventuallyShowsTile(window, 0, kGreen));
  window.type("Return");
  EXPECT_TRUE(window.eventuallyShows(kGreen, 2, 2));
}

TEST_F(WindowGallery, BadShadersSpareTheOthersAndThePointerMovesOne) {
  folder.write("shaders/a.glsl", mainImageOf("o = vec4(0); for (int i = 0; i < 4; i--) o += sin(o + p.x);"));
  folder.write("shaders/b.json", "{\"Shader\": ");
  folder.write("shaders/c.glsl", greenIf("iTime > 10.1"));
  PlayerWindow& window = play(folder / "shaders", {"--controls"}, kGalleryWindow);
  window.moveTo(2, 2);
  ASSERT_TRUE(eventuallyShowsTile(window, 2, kRed));
  window.moveTo(kTileColumns[2], kFirstTileRow);
  EXPECT_TRUE(eventuallyShowsTile(window, 2, kGreen));
  window.moveTo(2, 2);
  EXPECT_TRUE(eventuallyShowsTile(window, 2, kRed));
}

TEST_F(WindowGallery, ShowsTheProgramsOfAPastedPage) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kGalleryWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  display.setClipboard(fmt::format("First this:\n```glsl\n{}\n```\nAnd then this:\n```glsl\n{}\n```\n",
                                   plainShader(kGreen), plainShader(kOpaqueBlue)));
  window.type("ctrl+v");
  ASSERT_TRUE(window.eventuallyShows(kOpaqueBlue));
  window.type("ctrl+o");
  ASSERT_TRUE(eventuallyShowsTile(window, 0, kGreen));
  ASSERT_TRUE(eventuallyShowsTile(window, 1, kOpaqueBlue));
  window.type("Return");
  EXPECT_TRUE(window.eventuallyShows(kGreen, 2, 2));
}

TEST_F(WindowGallery, TheFirstScreenLeadsToIt) {
  PlayerWindow& window = play("", {"--controls", "--paused", "--scale", "0.05"}, kGalleryWindow);
  ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 2, 2)[0] > 60; }));  // The sample's sky.
  window.type("ctrl+o");
  EXPECT_TRUE(window.eventuallyShows(kGalleryBackground, 2, 2));
}

}  // namespace
}  // namespace mainimage::test
