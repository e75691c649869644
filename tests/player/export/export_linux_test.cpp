#include "compat/os/files.h"
#include "tests/player/window_test.h"

namespace mainimage::test {
namespace {

constexpr Size kExportWindow = {640, 360};

class WindowExport : public WindowTest {
 protected:
  /// Opens the dialog over an image that is `color`, types a name and confirms.
  void exportAs(const PlayerWindow& window, Rgba color, const std::string& name) const {
    ASSERT_TRUE(window.eventuallyShows(color, 420, 160));
    window.type("alt+e");
    ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 420, 160) != color; }));
    display.xdotool({"type", name});
    window.type("Return");
  }
};

TEST_F(WindowExport, RendersPastedCodeAtItsTimeWithADroppedTexture) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kExportWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  display.setClipboard(mainImageOf("o = vec4(0, iTime > 4., texture(iChannel0, p).b, 1);"));
  window.type("ctrl+v");
  ASSERT_TRUE(window.eventuallyPrints("iChannel0 reads as black"));
  window.drop(folder.write("blue.png", pngOf({1, 1}, {kOpaqueBlue})));
  display.xdotool({"key", "space", "Right"});
  exportAs(window, {0, 255, 255, 255}, "poster.png");
  ASSERT_TRUE(window.eventuallyPrints("Exported " + folder / "poster.png"));
  const Image image = readImageFile(folder / "poster.png");
  EXPECT_EQ(image.size, (Size{1920, 1080}));
  EXPECT_EQ(pixelOf(image), (Rgba{0, 255, 255, 255}));
}

TEST_F(WindowExport, RendersUnsavedEdits) {
  PlayerWindow& window = playText(plainShader(kRed), {}, kExportWindow);
  ASSERT_TRUE(window.eventuallyShows(kRed));
  display.setClipboard(plainShader(kGreen));
  display.xdotool({"key", "ctrl+e", "ctrl+a", "ctrl+v"});
  exportAs(window, kGreen, "edited");
  ASSERT_TRUE(window.eventuallyPrints("Exported"));
  EXPECT_EQ(pixelOf(readImageFile(folder / "edited.png")), kGreen);
  EXPECT_EQ(readFile(folder / "source/shader.glsl"), plainShader(kRed));
}

TEST_F(WindowExport, KeepsTheUniformsAndReplacesNoFile) {
  folder.write("poster.png", "mine");
  PlayerWindow& window =
      playText("uniform float level;\n" + greenIf("level == .5"), {"--set", "level=0.5"}, kExportWindow);
  exportAs(window, kGreen, "poster");
  ASSERT_TRUE(window.eventuallyPrints("Exported " + folder / "poster-2.png"));
  EXPECT_EQ(pixelOf(readImageFile(folder / "poster-2.png")), kGreen);
  EXPECT_EQ(readFile(folder / "poster.png"), "mine");
}

TEST_F(WindowExport, CanBeCancelled) {
  // Only the export is large enough to be slow.
  PlayerWindow& window = playText(
      mainImageOf(
          "vec4 v = p.xyyx + iTime;\n"
          "for (int i = 0; i < (iResolution.x > 1000. ? 9000 : 1); i++) v = abs(v) / (dot(v, v) + .1) - .7;\n"
          "o = vec4(0, 1, 0, 1) + v * 1e-20;"),
      {"--paused"}, kExportWindow);
  exportAs(window, kGreen, "clip.webm");
  ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 14, 30) != kGreen; })) << "the progress";
  window.click(210, 46);
  EXPECT_TRUE(window.eventuallyPrints("cancelled"));
  EXPECT_FALSE(std::filesystem::exists(folder / "clip.webm"));
}

TEST_F(WindowExport, RecordsAVideoWithSoundAcrossAnEdit) {
  const auto shaderOf = [](Rgba color) {
    const Json image = {{"type", "image"}, {"code", plainShader(color)}};
    const Json sound = {{"type", "sound"},
                        {"code", "vec2 mainSound(int s, float t) { return vec2(sin(2000. * t)); }"}};
    return Json{{"ver", "0.1"}, {"info", {{"name", "Clip"}}}, {"renderpass", {image, sound}}}.dump();
  };
  environment = {"SDL_AUDIODRIVER=dummy"};
  PlayerWindow& window = playText(shaderOf(kRed));
  const auto eventuallyShowsAtBottom = [&](Rgba color) { return window.eventuallyShows(color, 199, 99); };
  ASSERT_TRUE(eventuallyShowsAtBottom(kRed));
  window.type("r");
  ASSERT_TRUE(eventually([&] { return pixelOf(window.screenshot(), 14, 20) != kRed; })) << "the indicator";
  folder.write("source/shader.glsl", shaderOf(kGreen));
  ASSERT_TRUE(eventuallyShowsAtBottom(kGreen));
  window.type("ctrl+q");
  window.process().wait();
  ASSERT_TRUE(window.eventuallyPrints("Recorded " + folder / "clip.mp4"));

  const Words decode = {"ffmpeg", "-v", "error", "-i", folder / "clip.mp4"};
  const auto decoded = [&](Words arguments) {
    arguments.insert(arguments.begin(), decode.begin(), decode.end());
    return run(arguments).out;
  };
  const std::string pixels = decoded({"-s", "1x1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"});
  ASSERT_GE(pixels.size(), 6);
  EXPECT_GT(static_cast<std::uint8_t>(pixels[0]), 240) << "red at first";
  EXPECT_GT(static_cast<std::uint8_t>(pixels[pixels.size() - 2]), 240) << "green at last";
  EXPECT_FALSE(decoded({"-f", "s16le", "-"}).empty());
}

}  // namespace
}  // namespace mainimage::test
