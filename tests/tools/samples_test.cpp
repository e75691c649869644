#include <gmock/gmock.h>

#include <set>

#include "compat/list_shaders.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

std::size_t countColors(const Image& image) {
  std::set<Rgba> colors;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) colors.insert(pixelOf(image, x, y));
  }
  return colors.size();
}

TEST(Samples, AreAllInTheDocsAndPassCheckWithoutAWarning) {
  const std::string page = readFile(projectFile("docs/reference/samples.md"));
  for (const fs::directory_entry& sample : fs::directory_iterator(projectFile("samples")))
    EXPECT_THAT(page, testing::HasSubstr("samples/" + sample.path().filename().string()));
  const ProcessResult outcome = runMainimage({"check", projectFile("samples"), "--gl", "es"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("warning")));
}

Image thirdFrameOf(Renderer& renderer, bool isDragged) {
  renderer.rewind();
  for (int frame = 0; frame < 3; ++frame) {
    FrameInput input{.frame = frame, .seconds = frame / 60.0};
    if (isDragged) input.mouse.iMouse = {20.0 + 3 * frame, 20, 20, -20};
    renderer.draw(input);
  }
  return imageOf(renderer);
}

TEST(Samples, DrawSomethingFromTheStartAndAnswerADrag) {
  const gl::HeadlessContext context(gl::ApiChoice::Core);
  const std::vector<fs::path> files = listShaderFiles(projectFile("samples"));
  EXPECT_GE(files.size(), 8U);
  for (const fs::path& file : files) {
    Renderer renderer(compileShader(context.device(), openSource(file.string()).pick()), {96, 54});
    const Image untouched = thirdFrameOf(renderer, false);
    // These show what a camera or a microphone gives them, and here they have none.
    if (renderer.shader().uses(ChannelKind::Webcam) || renderer.shader().uses(ChannelKind::Microphone)) {
      EXPECT_GT(countColors(untouched), 1U) << file;
      continue;
    }
    EXPECT_GT(countColors(untouched), 50U) << file;
    if (renderer.shader().shader.dialect != "shadertoy" ||
        !renderer.shader().uses(UniformSemantic::ShadertoyMouse))
      continue;
    EXPECT_TRUE(thirdFrameOf(renderer, true).texels != untouched.texels) << file;
  }
}

/// The x of the brightest pixel in the row of the paddle, after an arrow has been held for a while.
int paddleAfterHolding(const gl::Device& device, int keyCode) {
  Renderer renderer(compileShader(device, openSource(projectFile("samples/bricks")).pick()), {160, 100});
  Keyboard keyboard;
  keyboard.press(keyCode);
  for (int frame = 0; frame < 20; ++frame)
    renderer.draw({.frame = frame, .keyboard = keyboard.nextFrame()},
                  frame < 19 ? Passes::OnlyFeedback : Passes::All);
  const Image image = imageOf(renderer);
  int brightest = 0;
  for (int x = 0; x < 160; ++x) {
    if (pixelOf(image, x, 11)[1] > pixelOf(image, brightest, 11)[1]) brightest = x;
  }
  return brightest;
}

TEST(Samples, TheGameFollowsTheArrows) {
  const gl::HeadlessContext context(gl::ApiChoice::Core);
  EXPECT_NEAR(paddleAfterHolding(context.device(), 37), 37, 12);
  EXPECT_NEAR(paddleAfterHolding(context.device(), 39), 123, 12);
}

}  // namespace
}  // namespace mainimage::test
