#include "player/kiosk/playlist/playlist_watcher.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/files.h"

namespace mainimage::kiosk {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kFullPlaylist = R"(# The east wing
format = 1
shuffle = true
duration = "1.5m"   # each
fade = 0.5
restart_after = "2h"
fps = 30
audio = "hum.ogg"
hours = ["Tue-Fri 9:00-18:00", "Sat, Sun 20:00-02:00"]
closed = [2030-12-25]

[[play]]
source = "ocean.json"
pick = 2
duration = 20
uniforms = { speed = 2, tint = [1, 0.5, 0], on = true }

[[play]]
source = "/elsewhere/../more"
audio = "mic"
)";

std::string errorOf(const std::string& text) {
  try {
    static_cast<void>(parsePlaylist(text, "show.toml"));
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::vector<std::string> namesIn(const PlaylistWatcher& watcher) {
  std::vector<std::string> names;
  for (const PlaylistEntry& entry : watcher.playlist().entries)
    names.push_back(std::filesystem::path(entry.spec.file).filename().string());
  return names;
}

TEST(Playlist, GivesSettingsAndEntries) {
  const Playlist playlist = parsePlaylist(kFullPlaylist, "/show/east.toml");
  EXPECT_TRUE(playlist.settings.shuffles);
  EXPECT_EQ(playlist.settings.duration, 90s);
  EXPECT_EQ(playlist.settings.fade, 500ms);
  EXPECT_EQ(playlist.settings.restartAfter, 2h);
  EXPECT_EQ(playlist.settings.frameRate, 30);
  const UniformValues uniforms = {{"speed", {2}}, {"tint", {1, 0.5, 0}}, {"on", {1}}};
  const auto native = [](std::filesystem::path path) { return path.make_preferred().string(); };
  const PlaylistEntry first = {
      {native("/show/ocean.json"), 2, "", "", native("/show/hum.ogg"), uniforms}, true, 20s};
  EXPECT_THAT(playlist.entries, ElementsAre(first, PlaylistEntry{{.file = native("/more"), .audio = "mic"}}));
}

TEST(Playlist, NamesTheLineOfAMistake) {
  const std::string play = "\n[[play]]\nsource = 'a'\n";
  EXPECT_THAT(errorOf("\nshufle = true" + play), HasSubstr("line 2: Unknown setting \"shufle\""));
  EXPECT_THAT(errorOf(play + "fade = 1"), HasSubstr("line 4: Unknown key \"fade\""));
  EXPECT_THAT(errorOf("duration = 0" + play), HasSubstr("Expected a time"));
  EXPECT_THAT(errorOf("duration = nan" + play), HasSubstr("Expected a time"));
  EXPECT_THAT(errorOf("hours = 'Mon 9-5'" + play), HasSubstr("Expected hours"));
  EXPECT_THAT(errorOf("format = 2\nnovelty = 1" + play), HasSubstr("only format 1"));
  EXPECT_THAT(errorOf("[[play]]\nsource = \"a"), HasSubstr("line 2"));
  EXPECT_THAT(errorOf("\nédition = 1" + play), HasSubstr("line 2"));
  EXPECT_EQ(parsePlaylist(play + "title = \"\"\"\\\n  été\"\"\"", "show.toml").entries[0].spec.title, "été");
  EXPECT_THAT(errorOf(play + "title = “Dawn”"), HasSubstr("curly quote"));
  EXPECT_EQ(parsePlaylist(play + "title = '100%41 é'", "show.toml").entries[0].spec.title, "100%41 é");
  std::string deep = "a";
  for (int i = 0; i < 400'000; ++i) deep += ".a";
  EXPECT_THAT(errorOf(deep + " = 1"), HasSubstr("at most 64 parts"));
  EXPECT_THAT(errorOf(""), HasSubstr("nothing to show"));
}

TEST(Playlist, IsReadOrRefusedWhateverTheDamage) {
  std::mt19937 random(8);
  int refused = 0;
  for (int i = 0; i < 2000; ++i) {
    std::string text(kFullPlaylist);
    for (int edits = 0; edits < 3; ++edits)
      text[random() % text.size()] = kFullPlaylist[random() % text.size()];
    if (i % 4 == 0) text.resize(random() % text.size());
    refused += errorOf(text).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 1000);
  EXPECT_LT(refused, 2000);
}

TEST(OpeningHours, GoByTheDayOnWhichTheyBegin) {
  const OpeningHours hours = parsePlaylist(kFullPlaylist, "show.toml").settings.hours;
  const auto isOpenAt = [&](const char* date) { return hours.isOpenAt(*parseDate(date)); };
  EXPECT_FALSE(isOpenAt("2030-12-16T12:00:00")) << "a Monday";
  EXPECT_TRUE(isOpenAt("2030-12-16T01:59:59")) << "Sunday night";
  EXPECT_FALSE(isOpenAt("2030-12-17T08:59:59"));
  EXPECT_TRUE(isOpenAt("2030-12-17T09:00:00"));
  EXPECT_FALSE(isOpenAt("2030-12-17T18:00:00"));
  EXPECT_FALSE(isOpenAt("2030-12-21T01:00:00")) << "Friday night";
  EXPECT_FALSE(isOpenAt("2030-12-25T12:00:00")) << "a closed Wednesday";
  EXPECT_EQ(parseOpeningSpan("Saturday–Mon 0:00 – 24:00"), (OpeningSpan{0b1000011, 0h, 24h}));
  EXPECT_EQ(parseOpeningSpan("T 9:00-17:00"), std::nullopt);
  EXPECT_EQ(parseOpeningSpan("9:00-25:00"), std::nullopt);
}

TEST(PlaylistWatcher, FollowsAFolder) {
  const test::TempFolder folder;
  PlaylistWatcher watcher(folder.path());
  EXPECT_NO_THROW(watcher.checkUsable());
  folder.write("b.glsl", "b");
  folder.write("deep/a.json", R"({"renderpass": []})");
  folder.write(".b.glsl.swp", "");
  EXPECT_TRUE(watcher.refresh());
  EXPECT_THAT(namesIn(watcher), ElementsAre("b.glsl", "a.json"));
  EXPECT_FALSE(watcher.refresh());
  std::filesystem::remove(folder / "b.glsl");
  EXPECT_TRUE(watcher.refresh());
  EXPECT_THAT(namesIn(watcher), ElementsAre("a.json"));
}

TEST(PlaylistWatcher, FollowsALinkFromAPlaylistToAFolder) {
  const test::TempFolder folder;
  folder.write("east/a.glsl", "a");
  folder.write("west/b.glsl", "b");
  if (!folder.link("kiosk", folder.write("east/show.toml", "play.source = 'a.glsl'")))
    GTEST_SKIP() << "Links cannot be made.";
  PlaylistWatcher watcher(folder / "kiosk");
  EXPECT_THAT(namesIn(watcher), ElementsAre("a.glsl"));
  std::filesystem::remove(folder / "kiosk");
  folder.link("kiosk", "west");
  watcher.refresh();
  EXPECT_THAT(namesIn(watcher), ElementsAre("b.glsl"));
}

TEST(PlaylistWatcher, KeepsTheLastPlaylistThatCouldBeRead) {
  const test::TempFolder folder;
  folder.write("a.glsl", "a");
  const std::string file =
      folder.write("show", "\xEF\xBB\xBF[[play]]\r\nsource = 'a.glsl'\r\n[[play]]\r\nsource = 'late.glsl'");
  PlaylistWatcher watcher(file);
  EXPECT_THAT(namesIn(watcher), ElementsAre("a.glsl"));
  folder.write("show", "[[pl");
  folder.write("late.glsl", "late");
  EXPECT_TRUE(watcher.refresh());
  EXPECT_THROW(watcher.checkUsable(), InputError);
  EXPECT_THAT(namesIn(watcher), ElementsAre("a.glsl", "late.glsl"));
  EXPECT_EQ(PlaylistWatcher(file, {}, watcher.lastGoodText()).playlist(), watcher.playlist());
}

}  // namespace
}  // namespace mainimage::kiosk
