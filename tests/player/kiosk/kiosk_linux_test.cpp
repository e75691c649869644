#include <arpa/inet.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "compat/os/child_process.h"
#include "compat/os/files.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The real program on Xvfb, with a red, a green and a blue shader that stay until they are told to go.
class KioskTest : public testing::Test {
 protected:
  KioskTest() {
    folder.write("show/1-red.glsl", plainShader(kRed));
    folder.write("show/2-green.glsl", plainShader(kGreen));
    folder.write("show/3-blue.glsl", plainShader(kOpaqueBlue));
  }

  std::string writePlaylist(const std::string& text) {
    return folder.write("show.toml", "caption = 0\n" + text);
  }

  PlayerWindow& start(const std::string& source, const Words& options = {}, bool isSmall = true) {
    Words words = {"kiosk", source, "--backend", "fragment", "--fps", "20"};
    if (isSmall) words.insert(words.end(), {"--size", "200x100"});
    words.insert(words.end(), options.begin(), options.end());
    // A busy test machine must not look like a hang.
    for (const char* timeout : {"--hang-timeout", "--load-timeout"}) {
      if (std::ranges::count(options, timeout) == 0) words.insert(words.end(), {timeout, "1h"});
    }
    if (window_) {  // The renderer outlives its supervisor for a moment, and its window has the same name.
      window_.reset();
      EXPECT_TRUE(eventually([&] { return display.xdotool({"search", "--name", "mainimage"}).empty(); }));
    }
    return window_.emplace(display, words, environment);
  }

  /// Plays the three shaders without fades or captions.
  PlayerWindow& startPlain(const Words& options = {}) {
    return start(writePlaylist("fade = 0\nduration = '1h'\n[[play]]\nsource = 'show'"), options);
  }

  ProcessResult remote(Words words) const {
    words.insert(words.begin(), "remote");
    return runMainimage(words, {.environment = environment});
  }

  [[nodiscard]] Json status() const { return parseJson(remote({"status", "--json"}).out); }

  /// `pointer` is a JSON pointer, such as "/shader/title".
  testing::AssertionResult statusEventuallyHas(const std::string& pointer, const Json& value) const {
    const auto has = [&] { return status().flatten().value(pointer, Json()) == value; };
    if (eventually(has)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << status().dump(1) << window_->process().err();
  }

  /// Waits until the next shader is preloaded too, so that a fault has only one suspect.
  void signalRenderer(int signal) const {
    ASSERT_TRUE(eventually([&] {
      const Json now = status();
      return now["state"] == "playing" && now["fading"] == false && now["loading"] == false;
    }));
    window_->signalOwner(signal);
  }

  TempFolder folder;
  VirtualDisplay display;
  Words environment = {"XDG_RUNTIME_DIR=" + folder.path().string(), "XDG_STATE_HOME=" + folder / "state"};
  const std::string stateFile = folder / "state/mainimage/kiosk/state.json";

 private:
  mutable std::optional<PlayerWindow> window_;
};

TEST_F(KioskTest, FadesWithoutABlackFrameOnCoreAndOnEsThroughEgl) {
  for (const std::string api : {"core", "es"}) {
    if (api == "es") environment.emplace_back("SDL_VIDEO_X11_FORCE_EGL=1");  // As on a bare console.
    PlayerWindow& window =
        start(writePlaylist("fade = 1\nduration = 2\n[[play]]\nsource = 'show'"), {"--gl", api});
    const auto brightness = [](Rgba color) { return color[0] + color[1] + color[2]; };
    const auto centre = [&] { return pixelOf(window.screenshot(), 100, 50); };
    ASSERT_TRUE(eventually([&] { return status()["changes"] >= 2; })) << "the fade from black is over";
    // The shaders keep changing until one fade has been seen from its middle to its end.
    bool hasSeenBlend = false;
    EXPECT_TRUE(eventually([&] {
      const Rgba seen = centre();
      EXPECT_NEAR(brightness(seen), 255, 2);
      const bool isBlend = std::max({seen[0], seen[1], seen[2]}) < 250;
      hasSeenBlend |= isBlend;
      return hasSeenBlend && !isBlend;
    }));
  }
}

TEST_F(KioskTest, BlendsBothShadersAndShowsTheCredit) {
  PlayerWindow& window =
      start(folder.write("show.toml", "fade = 0\ncaption = 600\n[[play]]\nsource = 'show'\ntitle = 'Dawn'"));
  EXPECT_TRUE(window.eventuallyShows({102, 0, 0, 255}, 18, 72)) << "the caption's shade";
  writePlaylist("fade = 20\nduration = 600\n[[play]]\nsource = 'show/2-green.glsl'");
  EXPECT_TRUE(eventually([&] {
    const Rgba seen = pixelOf(window.screenshot(), 100, 10);
    return seen[0] > 0 && seen[1] > 0;
  }));
}

TEST_F(KioskTest, FillsTheScreenAndCannotBeQuitByAccident) {
  display.startWindowManager();
  PlayerWindow& window = start(folder / "show", {"--fade", "0"}, false);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  EXPECT_EQ(window.size(), VirtualDisplay::kScreen);
  for (const char* key : {"Escape", "ctrl+q", "alt+F4", "space", "Next", "alt+Return", "alt+Next"})
    window.type(key);
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  EXPECT_TRUE(statusEventuallyHas("/state", "playing"));
  EXPECT_EQ(window.size(), VirtualDisplay::kScreen);
  display.xdotool({"keydown", "ctrl+q"});
  EXPECT_EQ(window.process().wait().status, 0);
}

TEST_F(KioskTest, GoesOnWithTheNextShaderAfterACrash) {
  PlayerWindow& window = startPlain();
  ASSERT_TRUE(window.eventuallyShows(kRed));
  signalRenderer(SIGKILL);
  EXPECT_TRUE(window.eventuallyPrints("1-red.glsl: The renderer "));
  EXPECT_TRUE(statusEventuallyHas("/shader/number", 2));
  window.findAgain();
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

TEST_F(KioskTest, TakesItsRendererAlongWhenItIsKilled) {
  PlayerWindow& window = startPlain();
  ASSERT_TRUE(window.eventuallyShows(kRed));
  window.signalOwner(SIGSTOP);  // It cannot notice that its pipe closes.
  window.process().signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return display.xdotool({"search", "--name", "mainimage"}).empty(); }));
  EXPECT_THAT(remote({"status"}).err, HasSubstr("no kiosk"));
}

// A busy machine may cause further timeouts, so this does not depend on which shader plays.
TEST_F(KioskTest, ReplacesARendererThatHangs) {
  PlayerWindow& window = startPlain({"--hang-timeout", "1"});
  Json frozen;
  const auto isPlaying = [](const Json& now) { return now["state"] == "playing"; };
  ASSERT_TRUE(eventually([&] { return isPlaying(frozen = status()); }));
  window.findAgain();
  window.signalOwner(SIGSTOP);
  EXPECT_TRUE(window.eventuallyPrints(".glsl: The renderer hung for 1 s."));
  EXPECT_TRUE(eventually([&] {
    const Json now = status();
    return isPlaying(now) && now["renderer"]["pid"] != frozen["renderer"]["pid"];
  }));
}

TEST_F(KioskTest, QuarantinesAcrossRestartsUntilTheFileChanges) {
  const std::string playlist = writePlaylist(
      "fade = 0\n[[play]]\nsource = 'show/1-red.glsl'\nduration = 0.1\n[[play]]\nsource = "
      "'show/2-green.glsl'\nduration = '1h'");
  const std::string culprit = folder / "show/2-green.glsl";
  writeFile(folder.write("state/mainimage/kiosk/state.json", ""),
            Json{{"format", 1}, {"shaders", {{culprit, {{"strikes", 2}}}}}}.dump());
  start(playlist);
  ASSERT_TRUE(statusEventuallyHas("/shader/number", 2));
  signalRenderer(SIGABRT);
  EXPECT_TRUE(statusEventuallyHas("/leftOut/0/as", "quarantined"));

  PlayerWindow& window = start(playlist);
  EXPECT_THAT(remote({"status"}).out,
              HasSubstr("quarantined " + culprit + ": The renderer was ended by signal 6"));
  writeFile(culprit, plainShader(kOpaqueBlue));
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue));
}

TEST_F(KioskTest, SkipsAFileThatCannotBeReadToItsEnd) {
  ASSERT_EQ(mkfifo((folder / "endless").c_str(), S_IRWXU), 0);
  PlayerWindow& window = start(writePlaylist("play.source = 'endless'"), {"--load-timeout", "1"});
  EXPECT_TRUE(window.eventuallyPrints("Skipping " + folder / "endless: Loading took more than 1 s."));
  EXPECT_TRUE(statusEventuallyHas("/leftOut/0/as", "skipped"));
  EXPECT_TRUE(statusEventuallyHas("/state", "standby"));
}

TEST_F(KioskTest, ReplacesARendererThatTakesTooMuchMemory) {
  PlayerWindow& window = startPlain();
  ASSERT_TRUE(window.eventuallyShows(kRed));
  const std::size_t usual = status()["renderer"]["memory"].get<std::size_t>() >> 20;
  // Cube A's two sets of faces take 96 MiB.
  const Json cube = {
      {"id", 41}, {"ctype", "cubemap"}, {"channel", 0}, {"src", "/media/previz/cubemap00.png"}};
  const Json passes = {
      {{"type", "image"},
       {"code", mainImageOf("o = texture(iChannel0, p.xyy);")},
       {"inputs", Json::array({cube})}},
      {{"type", "cubemap"},
       {"code", "void mainCubemap(out vec4 o, vec2 p, vec3 a, vec3 d) { o = texture(iChannel0, d); }"},
       {"inputs", Json::array({cube})},
       {"outputs", Json::array({Json{{"id", 41}}})}}};
  folder.write("show/0-large.json",
               Json{{"ver", "0.1"}, {"info", {{"name", "Large"}}}, {"renderpass", passes}}.dump());
  EXPECT_TRUE(startPlain({"--memory-limit", std::to_string(usual + 50)})
                  .eventuallyPrints("0-large.json: The renderer took more than"));
  EXPECT_TRUE(statusEventuallyHas("/shader/number", 2));
}

TEST_F(KioskTest, SurvivesADamagedStateAndPlaylistEvenAcrossARestart) {
  folder.write("state/mainimage/kiosk/state.json", "{\"format\": 1, \"sha");
  PlayerWindow& window = startPlain();
  EXPECT_TRUE(window.eventuallyShows(kRed));
  EXPECT_TRUE(window.eventuallyPrints("state.json.unread"));
  const std::string playlist = writePlaylist("[[play]\n");
  EXPECT_TRUE(window.eventuallyPrints("show.toml line 2"));
  remote({"next"});
  EXPECT_TRUE(window.eventuallyShows(kGreen));

  PlayerWindow& again = start(playlist);
  EXPECT_TRUE(again.eventuallyShows(kRed));
  writePlaylist("fade = 0\n[[play]]\nsource = 'show/3-blue.glsl'");
  EXPECT_TRUE(again.eventuallyShows(kOpaqueBlue));
}

TEST_F(KioskTest, StandsByWithBothDamagedAtOnce) {
  folder.write("state/mainimage/kiosk/state.json", "");
  PlayerWindow& window = start(writePlaylist("[[play]"));
  EXPECT_TRUE(statusEventuallyHas("/state", "standby"));
  writePlaylist("fade = 0\nplay.source = 'show'");
  EXPECT_TRUE(window.eventuallyShows(kRed));
}

TEST_F(KioskTest, RunsWhereNothingCanBeWritten) {
  folder.write("state", "a file where the folder should be");
  PlayerWindow& window = startPlain();
  EXPECT_TRUE(window.eventuallyShows(kRed));
  EXPECT_THAT(remote({"status"}).out, HasSubstr("problem     Cannot write"));
}

TEST_F(KioskTest, ShowsTheBuiltInShaderUntilSomethingCanBePlayed) {
  folder.write("other/broken.glsl", mainImageOf("o = nonsense;"));
  folder.write("other/nan.json", feedbackShader("o += uintBitsToFloat(0x7fc00000u + uint(iFrame));"));
  PlayerWindow& window = start(folder / "other", {"--fade", "0"});
  EXPECT_TRUE(window.eventuallyPrints("NaN has spread"));
  EXPECT_TRUE(statusEventuallyHas("/state", "standby"));
  EXPECT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 100, 50)[2] > 10; }));
  EXPECT_THAT(status()["leftOut"][0]["reason"].get<std::string>(), HasSubstr("nonsense"));
  folder.write("other/new/green.glsl", plainShader(kGreen));
  EXPECT_TRUE(window.eventuallyShows(kGreen, 190, 5));
}

TEST_F(KioskTest, DrawsNothingForAStillImageOrOutsideOpeningHours) {
  const auto drawsNoFrames = [&] {
    const Json before = status();
    Json after;
    EXPECT_TRUE(
        eventually([&] { return (after = status())["uptime"] > before["uptime"].get<double>() + 1; }));
    return after["picture"]["frames"] == before["picture"]["frames"];
  };
  PlayerWindow& window = startPlain();
  ASSERT_TRUE(window.eventuallyShows(kRed));
  EXPECT_TRUE(eventually(drawsNoFrames));
  const int hour = static_cast<int>(shadertoyDate(localDateOf(std::chrono::system_clock::now()))[3] / 3600);
  writePlaylist(fmt::format("hours = '{0}:00-{0}:30'\n[[play]]\nsource = 'show'", (hour + 12) % 24));
  EXPECT_TRUE(window.eventuallyShows(kBlack));
  EXPECT_TRUE(statusEventuallyHas("/state", "closed"));
  EXPECT_TRUE(eventually(drawsNoFrames));
  writePlaylist("[[play]]\nsource = 'show'");
  EXPECT_TRUE(window.eventuallyShows(kGreen));
}

TEST_F(KioskTest, OptionsOverrideThePlaylistOnlyWhenGiven) {
  folder.write("show/1-red.glsl", greenIf("iMouse.x > 0."));
  const std::string playlist = writePlaylist("wander = true\n[[play]]\nsource = 'show/1-red.glsl'");
  EXPECT_TRUE(start(playlist).eventuallyShows(kGreen));
  EXPECT_TRUE(start(playlist, {"--no-wander"}).eventuallyShows(kRed));
}

TEST_F(KioskTest, TouchIsTheMouseAndHoldsTheShader) {
  folder.write("show/1-red.glsl", greenIf("iMouse.xy == vec2(30, 80)"));
  PlayerWindow& window = start(writePlaylist("min_scale = 1\nhold = '1h'\n[[play]]\nsource = 'show'"));
  ASSERT_TRUE(window.eventuallyShows(kRed));
  window.click(30, 20);
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  EXPECT_TRUE(statusEventuallyHas("/state", "held"));
}

TEST_F(KioskTest, KeepsItsSocketInAPrivateFolder) {
  startPlain();
  EXPECT_EQ(fs::status(folder / "mainimage").permissions(), fs::perms::owner_all);
}

TEST_F(KioskTest, ObeysItsSocketAndOsc) {
  folder.write("tinted.glsl", "uniform vec3 tint;" + mainImageOf("o = vec4(tint, 1);"));
  PlayerWindow& window = startPlain({"--osc", "0"});
  ASSERT_TRUE(window.eventuallyShows(kRed));
  EXPECT_THAT(runMainimage({"kiosk", folder / "show"}, {.environment = environment}).err,
              HasSubstr("is running"));
  remote({"previous"});
  EXPECT_TRUE(window.eventuallyShows(kOpaqueBlue));
  remote({"pause"});
  EXPECT_EQ(status()["state"], "paused");
  EXPECT_EQ(remote({"screenshot", folder / "shot.png"}).status, 0);
  EXPECT_EQ(pixelOf(readImageFile(folder / "shot.png")), kOpaqueBlue);
  EXPECT_THAT(remote({"screenshot", folder / "no/shot.png"}).err, HasSubstr("Cannot write"));
  EXPECT_EQ(remote({"load", folder / "nothing"}).status, 2);

  remote({"load", folder.write(
                      "tinted.toml",
                      "caption = 0\nfade = 0\n[[play]]\nsource = 'tinted.glsl'\nuniforms.tint = [1, 1, 0]")});
  EXPECT_TRUE(window.eventuallyShows({255, 255, 0, 255}));
  EXPECT_EQ(remote({"set", "tint", "-1", "1", "0"}).status, 0);
  EXPECT_TRUE(window.eventuallyShows(kGreen));
  EXPECT_THAT(remote({"set", "tnit", "1"}).err, HasSubstr("tnit"));

  const std::string address = status()["osc"];
  const sockaddr_in to{
      AF_INET, htons(std::stoi(address.substr(address.find(':') + 1))), {htonl(INADDR_LOOPBACK)}};
  const FileDescriptor sender(socket(AF_INET, SOCK_DGRAM, 0));
  using namespace std::string_view_literals;
  for (const auto packet : {"/mainimage/quit\0,\0\0\0"sv, "/mainimage/set/tint\0,FTT\0\0\0\0"sv})
    sendto(sender.number(), packet.data(), packet.size(), 0, reinterpret_cast<const sockaddr*>(&to),
           sizeof to);
  EXPECT_TRUE(window.eventuallyShows({0, 255, 255, 255}));

  remote({"load"});
  EXPECT_TRUE(window.eventuallyShows(kRed));
  // A shader's cost comes with a heartbeat, which is sent twice a second.
  std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  remote({"quit"});
  EXPECT_EQ(window.process().wait().status, 0);
  EXPECT_THAT(remote({"status"}).err, HasSubstr("no kiosk"));
  EXPECT_THAT(readFile(stateFile), HasSubstr("\"cost\""));
}

TEST_F(KioskTest, ListsTitlesAndGoesToThemBeforeAndAfterTheyHavePlayed) {
  const auto shader = [](const std::string& title, Rgba color) {
    return Json{{"info", {{"name", title}, {"username", "Ann"}}},
                {"renderpass", Json::array({Json{{"type", "image"}, {"code", plainShader(color)}}})}};
  };
  folder.write("show/4-both.json",
               Json::array({shader("First", kRed), shader("The open sea", {0, 255, 255, 255})}).dump());
  folder.write("show/5-damaged.json", "{\"renderpass\": [");
  PlayerWindow& window = startPlain();
  ASSERT_TRUE(window.eventuallyShows(kRed));
  EXPECT_EQ(remote({"go", "the", "open", "sea"}).status, 0);
  EXPECT_TRUE(window.eventuallyShows({0, 255, 255, 255}));
  EXPECT_EQ(remote({"go", status()["shader"]["title"]}).status, 0);
  EXPECT_THAT(remote({"go", "nothing"}).err, HasSubstr("remote list"));
  EXPECT_THAT(remote({"list"}).out, HasSubstr("*   5  The open sea by Ann"));
  const Json list = parseJson(remote({"list", "--json"}).out)["shaders"];
  EXPECT_EQ(list.at(0)["title"], "1-red");
  EXPECT_EQ(list.at(3)["title"], "First");
  EXPECT_THAT(list.at(4)["file"].get<std::string>(), testing::EndsWith("4-both.json#2"));
}

TEST_F(KioskTest, AScreenshotReplacesOnlyAnEarlierScreenshot) {
  ASSERT_TRUE(startPlain().eventuallyShows(kRed));
  const std::string image = folder / "show/image.png";
  for (int i = 0; i < 2; ++i) EXPECT_EQ(remote({"screenshot", image}).status, 0);
  folder.write("show/9-not-yet-loaded.glsl",
               "#iChannel0 \"file://image.png\"\n" + mainImageOf("o = texture(iChannel0, p);"));
  ASSERT_TRUE(statusEventuallyHas("/count", 4));
  fs::create_symlink(image, folder / "link.png");
  for (const std::string& input :
       {image, folder / "link.png", folder / "show/3-blue.glsl", folder / "show.toml"}) {
    const std::string before = readFile(input);
    EXPECT_EQ(remote({"screenshot", input}).status, 2) << input;
    EXPECT_EQ(readFile(input), before);
  }
}

TEST_F(KioskTest, WaitsForADisplayAndKeepsSystemdsWatchdogFed) {
  sockaddr_un address{AF_UNIX};
  (folder / "notify").copy(address.sun_path, sizeof address.sun_path - 1);
  const FileDescriptor manager(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0));
  ASSERT_EQ(bind(manager.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  environment.push_back("NOTIFY_SOCKET=" + folder / "notify");
  Process kiosk(mainimageWith({"kiosk", folder / "show"}), {.environment = environment});
  std::string heard;
  EXPECT_TRUE(eventually([&] {
    std::array<char, 64> bytes{};
    if (recv(manager.number(), bytes.data(), bytes.size() - 1, 0) > 0) heard += bytes.data();
    return heard.starts_with("READY=1WATCHDOG=1WATCHDOG=1") &&
           kiosk.err().find("Trying again") != std::string::npos;
  })) << heard
      << kiosk.err();
  EXPECT_THAT(kiosk.err(), HasSubstr("no display"));
  EXPECT_EQ(status()["faults"], 0);
  kiosk.signal(SIGTERM);
  EXPECT_EQ(kiosk.wait().status, 0);
}

TEST_F(KioskTest, RefusesASourceThatItHasNeverBeenAbleToRead) {
  for (const std::string& source : {folder / "misspelt", writePlaylist("fade = 'long'")})
    EXPECT_EQ(runMainimage({"kiosk", source}, {.environment = environment}).status, 2);
}

}  // namespace
}  // namespace mainimage::test
