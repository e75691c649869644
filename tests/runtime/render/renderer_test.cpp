#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;

class Rendering : public DrawingTest {
 protected:
  static Rgba drawFrames(Renderer& renderer, int first, int end) {
    for (int frame = first; frame < end; ++frame) renderer.draw({.frame = frame, .seconds = frame / 60.0});
    gl::checkErrors("drawing");
    return pixelOf(imageOf(renderer));
  }

  static std::vector<int> targetsDrawn(Renderer& renderer, const FrameInput& input,
                                       Passes passes = Passes::All) {
    std::vector<int> targets;
    renderer.observePasses([&](const Step& step) { targets.push_back(step.target); });
    renderer.draw(input, passes);
    renderer.observePasses({});
    return targets;
  }

  const std::string show = "o = texelFetch(iChannel0, ivec2(p), 0) / 255.;";
  const std::string count = "o = texelFetch(iChannel0, ivec2(p), 0) + 1.;";
  const Shader counter = {
      .passes = {imagePass(show, {bufferChannel('A')}), bufferPass('A', count, {bufferChannel('A')})}};
};
FOR_EVERY_DRIVER(Rendering);

TEST_P(Rendering, UniformsCarryTheFramesInput) {
  const FrameInput input = {.frame = 7,
                            .seconds = 1.5,
                            .secondsSinceLastFrame = .25,
                            .frameRate = 4,
                            .date = *parseDate("2021-03-04T01:00:02"),
                            .mouse = {.iMouse = {1, 2, 3, -4}},
                            .uniforms = {{"offset", {5, 6}}, {"list", {1, 2}}}};
  EXPECT_EQ(
      colorOf(
          snippetOf("uniform ivec2 offset; uniform float list[3], unset;" +
                    greenIf("iFrame == 7 && iTime == 1.5 && iTimeDelta == .25 && iFrameRate == 4. && "
                            "iSampleRate == 44100."
                            " && iDate == vec4(2021, 2, 4, 3602) && iMouse == vec4(1, 2, 3, -4) && "
                            "iChannelTime[3] == 0."
                            " && offset == ivec2(5, 6) && list[1] == 2. && list[2] == 0. && unset == 0.")),
          input),
      kGreen);
}

TEST_P(Rendering, FeedbackBuildsUpAndRewindClearsIt) {
  Renderer renderer = rendererOf(counter);
  EXPECT_EQ(drawFrames(renderer, 0, 5), (Rgba{5, 5, 5, 255}));
  renderer.rewind();
  EXPECT_EQ(drawFrames(renderer, 0, 2), (Rgba{2, 2, 2, 255}));
}

TEST_P(Rendering, BuffersRunInTheFilesOrderAndHoldFullFloats) {
  const std::string copy = "o = texelFetch(iChannel0, ivec2(p), 0);";
  Renderer renderer = rendererOf(
      {.passes = {imagePass("o.rg = (vec2(texture(iChannel0, p).a, texture(iChannel1, p).a) + 1e6) / 255.;",
                            {bufferChannel('A'), bufferChannel('C')}),
                  bufferPass('C', copy, {bufferChannel('B')}), bufferPass('B', "o = vec4(iFrame - 1000000);"),
                  bufferPass('A', copy, {bufferChannel('B')})}});
  EXPECT_EQ(drawFrames(renderer, 0, 10), (Rgba{9, 8, 0, 255}));
}

TEST_P(Rendering, ResizingKeepsTheBottomLeftAndZeroesTheRest) {
  Renderer renderer = rendererOf(counter, {3, 9});
  drawFrames(renderer, 0, 3);
  renderer.resize({11, 5});
  drawFrames(renderer, 3, 4);
  const Image image = imageOf(renderer);
  EXPECT_EQ(pixelOf(image, 2, 4)[0], 4);
  EXPECT_EQ(pixelOf(image, 3, 0)[0], 1);
  EXPECT_EQ(pixelOf(image, 10, 4)[0], 1);
}

TEST_P(Rendering, ReplacingTheCodeKeepsTheBuffers) {
  Renderer renderer = rendererOf(counter);
  drawFrames(renderer, 0, 3);
  Shader edited = counter;
  edited.passes[0] =
      imagePass("o = textureLod(iChannel0, p, 9.) * 10. / 255.;", {bufferChannel('A', {Filter::Mipmap})});
  renderer.replace(compile(edited));
  EXPECT_EQ(drawFrames(renderer, 3, 4)[0], 40);
}

TEST_P(Rendering, DiscardKeepsTheLastImageAndABuffersLastButOne) {
  Renderer image = rendererOf({.passes = {imagePass("if (iFrame != 1) discard; o.g = 1.;")}});
  EXPECT_EQ(drawFrames(image, 0, 1), kBlack);
  EXPECT_EQ(drawFrames(image, 1, 4), kGreen);

  Renderer buffer =
      rendererOf({.passes = {imagePass(show, {bufferChannel('A')}),
                             bufferPass('A', "if (iFrame > 1) discard; o.r = float(iFrame + 1);")}});
  EXPECT_EQ(drawFrames(buffer, 0, 3)[0], 1);
  EXPECT_EQ(drawFrames(buffer, 3, 4)[0], 2);
}

TEST_P(Rendering, CubeAHasTheStandardFacesAndBuffersSeeItAFrameLate) {
  const Channel cube = {.kind = ChannelKind::CubeBuffer};
  const Pass rays = {.kind = PassKind::Cubemap,
                     .code = {{"Cube A",
                               "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 ray) { o = vec4(ray + "
                               "from, iResolution.x); }"}}};
  Renderer renderer = rendererOf(
      {.passes = {imagePass("o.g = 1.; o.b = texture(iChannel1, p).a / 1024.; for (int i = 0; i < 6; i++) {"
                            "vec3 ray = vec3(.3, -.2, .1); ray[i / 2] = i % 2 == 0 ? 1. : -1.;"
                            "if (distance(texture(iChannel0, ray).xyz, normalize(ray)) > .002 || "
                            "iChannelResolution[0].y != 1024.) o.g = 0.; }",
                            {cube, bufferChannel('A')}),
                  rays, bufferPass('A', "o = texture(iChannel0, vec3(1));", {cube})}});
  EXPECT_EQ(drawFrames(renderer, 0, 1), kGreen);
  EXPECT_EQ(drawFrames(renderer, 1, 2), (Rgba{0, 255, 255, 255}));
}

TEST_P(Rendering, UnboundAndUnwrittenChannelsReadAsOnShadertoy) {
  Shader shader = snippetOf(
      greenIf("texture(iChannel0, p) == vec4(0, 0, 0, 1) && textureSize(iChannel0, 0) == ivec2(1)"
              " && iChannelResolution[0] == vec3(0) && texture(iChannel1, p) == vec4(0)"
              " && iChannelResolution[1] == vec3(4, 4, 1) && iCh1.size.x == 4. && iCh0.loaded == 0"));
  shader.passes[0].channels[1] = bufferChannel('D');
  EXPECT_EQ(colorOf(shader), kGreen);
}

TEST_P(Rendering, BuffersAndChannelsGoBeyondShadertoysFour) {
  Shader shader{.passes = {imagePass("o = texture(iChannel20, p) + texture(iChannel21, p);")}};
  for (const auto& [letter, channel] : {std::pair('F', 20), {'Z', 21}}) {
    shader.passes.push_back(bufferPass(letter, letter == 'F' ? "o = vec4(.2, 0, 0, 0);" : "o = vec4(.4);"));
    shader.passes[0].channels[channel] = bufferChannel(letter);
    shader.uniforms[fmt::format("iChannel{}", channel)] = {UniformSemantic::ChannelSampler, channel};
  }
  EXPECT_EQ(colorOf(shader), (Rgba{153, 102, 102, 255}));
}

TEST_P(Rendering, ASizedBufferFollowsTheWindowAndItsUniform) {
  Shader shader{.passes = {bufferPass('A', "o = iResolution.xyzz;"),
                           imagePass("o = vec4(texelFetch(iChannel0, ivec2(0), 0).xy, "
                                     "textureSize(iChannel0, 0).x, 0) / 255.;",
                                     {bufferChannel('A')})}};
  shader.passes[0].target = {.width = "$WIDTH * $scale", .height = "3"};
  shader.uniforms["scale"] = {.constant = {0.5}};
  Renderer renderer = rendererOf(shader, {9, 4});
  EXPECT_EQ(drawFrames(renderer, 0, 1), (Rgba{4, 3, 4, 255}));
  renderer.resize({20, 4});
  EXPECT_EQ(drawFrames(renderer, 1, 2), (Rgba{10, 3, 10, 255}));
  renderer.draw({.uniforms = {{"scale", {2}}}});
  EXPECT_EQ(pixelOf(imageOf(renderer)), (Rgba{40, 3, 40, 255}));
  EXPECT_THROW(renderer.draw({.uniforms = {{"scale", {1e9}}}}), InputError);
}

TEST_P(Rendering, AnEightBitBufferClampsAndOneThatIsNotPersistentForgets) {
  Shader shader{
      .passes = {bufferPass('A', "o = texture(iChannel0, p) + vec4(.2, 2, 0, 0);", {bufferChannel('A')}),
                 imagePass("o = texture(iChannel0, p) * vec4(1, .2, 1, 1);", {bufferChannel('A')})}};
  shader.passes[0].target.format = PixelFormat::Rgba8;
  Renderer persistent = rendererOf(shader);
  EXPECT_EQ(drawFrames(persistent, 0, 3), (Rgba{153, 51, 0, 255}));
  shader.passes[0].target.isPersistent = false;
  Renderer cleared = rendererOf(shader);
  EXPECT_EQ(drawFrames(cleared, 0, 3), (Rgba{51, 51, 0, 255}));
  EXPECT_FALSE(cleared.shader().plan.hasFeedback());
}

TEST_P(Rendering, TexturesFollowTheirSamplers) {
  const TempFolder folder;
  const MediaName file = {folder.write("a.png", pngOf({1, 2}, {{200, 10, 0, 100}, {100, 30, 0, 0}})), true};
  const auto sample = [&](Sampler sampler, double v, bool redOnly = false) {
    options.keepAlpha = true;
    const Channel channel = {
        .kind = ChannelKind::Texture, .media = file, .sampler = sampler, .redOnly = redOnly};
    return colorOf(
        {.passes = {imagePass(fmt::format("o = textureLod(iChannel0, vec2(.5, {}), 1.);", v), {channel})}});
  };
  EXPECT_EQ(sample({Filter::Nearest, Wrap::Clamp}, .4), (Rgba{200, 10, 0, 100}));
  EXPECT_EQ(sample({Filter::Nearest, Wrap::Clamp, true}, .4), (Rgba{100, 30, 0, 0}));
  EXPECT_EQ(sample({Filter::Nearest, Wrap::Clamp}, 1.4), (Rgba{100, 30, 0, 0}));
  EXPECT_EQ(sample({Filter::Nearest, Wrap::Repeat}, 1.4, true), (Rgba{200, 0, 0, 255}));
  EXPECT_EQ(sample({Filter::Linear, Wrap::Clamp}, .5), (Rgba{150, 20, 0, 50}));
  EXPECT_EQ(sample({Filter::Mipmap, Wrap::Clamp}, .1), (Rgba{150, 20, 0, 50}));
}

TEST_P(Rendering, KeptMipmapsAreThoseThatTheDriverMade) {
  const TempFolder folder;
  std::vector<Rgba> noise(7 * 7);
  for (int i = 0; i < std::ssize(noise); ++i) noise[i] = {i * i % 251, i * 37 % 256, i, 255};
  const MediaName file = {folder.write("a.png", pngOf({7, 7}, noise)), true};
  for (int face = 1; face < 6; ++face)
    folder.write(fmt::format("a_{}.png", face), pngOf({7, 7}, std::vector(49, noise[face + 9])));
  const Shader shader = {
      .passes = {imagePass(
          "vec2 uv = p / 9.; o = textureLod(iChannel0, uv, 1.5) * .3 + textureLod(iChannel1, uv, 1.) * .3 + "
          "textureLod(iChannel2, uv.xyx - vec3(.5, .5, .3), 1.) * .4;",
          {Channel{.kind = ChannelKind::Texture, .media = file, .sampler = {Filter::Mipmap}},
           Channel{.kind = ChannelKind::Texture, .media = file, .sampler = {Filter::Mipmap}, .redOnly = true},
           Channel{.kind = ChannelKind::CubemapFile, .media = file, .sampler = {Filter::Mipmap}}})}};
  const auto texels = [&] {
    Renderer renderer = rendererOf(shader, {9, 9});
    drawFrames(renderer, 0, 1);
    return imageOf(renderer).texels;
  };
  const std::vector<std::uint8_t> fresh = texels();
  options.cache = DiskCache(folder / "cache");
  EXPECT_EQ(texels(), fresh);
  EXPECT_EQ(texels(), fresh);
}

TEST_P(Rendering, TheKeyboardTextureHasItsThreeRows) {
  Renderer renderer = rendererOf(
      {.passes = {imagePass("for (int i = 0; i < 3; i++) o[i] = texelFetch(iChannel0, ivec2(65, i), 0).r;",
                            {Channel{ChannelKind::Keyboard}})}});
  Keyboard keyboard;
  const auto nextColor = [&] {
    renderer.draw({.keyboard = keyboard.nextFrame()});
    return pixelOf(imageOf(renderer));
  };
  keyboard.press('A');
  EXPECT_EQ(nextColor(), (Rgba{255, 255, 255, 255}));
  EXPECT_EQ(nextColor(), (Rgba{255, 0, 255, 255}));
  keyboard.release('A');
  EXPECT_EQ(nextColor(), (Rgba{0, 0, 255, 255}));
}

TEST_P(Rendering, NanShowsAsBlackAndInfinitiesAreClamped) {
  EXPECT_EQ(colorOf(mainImageOf("o.rgb = vec3(sqrt(-p.x), 1. / iTime, -1. / iTime);")), kGreen);
}

TEST_P(Rendering, DerivativesWorkUpToAnOddEdge) {
  Renderer renderer =
      rendererOf({.passes = {imagePass("o.rg = vec2(dFdx(3. * p.x), dFdy(5. * p.y)) / 255.;")}}, {13, 9});
  drawFrames(renderer, 0, 1);
  EXPECT_EQ(pixelOf(imageOf(renderer), 12, 8), (Rgba{3, 5, 0, 255}));
}

TEST_P(Rendering, UsesTheStageThatWasAskedFor) {
  const auto compiled = compile(counter);
  for (const CompiledPass& pass : compiled->passes) EXPECT_EQ(pass.program.stage(), GetParam().stage);
}

TEST_P(Rendering, OnlyPassesThatCanChangeTheImageRun) {
  Renderer renderer =
      rendererOf({.passes = {imagePass("o = texture(iChannel0, p) + texture(iChannel1, p);",
                                       {bufferChannel('A'), bufferChannel('B'), bufferChannel('C')}),
                             bufferPass('A', "o.r = p.x;"), bufferPass('B', "o.g = iMouse.x;"),
                             bufferPass('C', "o.b = iTime;")}});
  EXPECT_THAT(targetsDrawn(renderer, {}), ElementsAre(0, 1, kImageTarget));
  EXPECT_THAT(targetsDrawn(renderer, {.frame = 1, .seconds = 1}), ElementsAre());
  EXPECT_THAT(targetsDrawn(renderer, {.mouse = {.iMouse = {1}}}), ElementsAre(1, kImageTarget));
  renderer.resize({5, 5});
  EXPECT_THAT(targetsDrawn(renderer, {.mouse = {.iMouse = {1}}}), ElementsAre(0, 1, kImageTarget));
}

TEST_P(Rendering, AnUnseenFrameRunsOnlyWhatLaterOnesNeed) {
  Renderer renderer =
      rendererOf({.passes = {imagePass(show, {bufferChannel('C')}), bufferPass('A', "o.r = iTime;"),
                             bufferPass('B', "o = texture(iChannel0, p) + texture(iChannel1, p);",
                                        {bufferChannel('A'), bufferChannel('B')}),
                             bufferPass('C', count, {bufferChannel('B')})}});
  EXPECT_THAT(targetsDrawn(renderer, {}, Passes::OnlyFeedback), ElementsAre(0, 1));
  EXPECT_THAT(targetsDrawn(renderer, {}, Passes::OnlyStateless), ElementsAre(2, kImageTarget));
}

TEST_P(Rendering, APassCanBeDrawnInACornerAlone) {
  Renderer renderer = rendererOf({.passes = {imagePass("o.rg = floor(p) / 255.; o.b = 1.;")}}, {32, 32});
  renderer.drawPass(renderer.shader().plan.steps.back(), {}, Size{16, 8});
  const Image image = imageOf(renderer);
  EXPECT_EQ(pixelOf(image, 15, 7), (Rgba{15, 7, 255, 255}));
  EXPECT_EQ(pixelOf(image, 16, 7), kBlack);
  EXPECT_EQ(pixelOf(image, 15, 8), kBlack);
  renderer.draw({});
  EXPECT_EQ(pixelOf(imageOf(renderer), 31, 31), (Rgba{31, 31, 255, 255}));
}

TEST_P(Rendering, ErrorsNameThePassAndShowTheAuthorsLine) {
  Shader shader = {.common = {{"Common", "// one\nvec2 wrong() { vec3 mine; return mine; }"}},
                   .passes = {imagePass("o = nope;"), bufferPass('B', ""), bufferPass('C', "")}};
  try {
    std::ignore = compile(shader);
    FAIL() << "it compiled";
  } catch (const ShaderError& error) {
    ASSERT_EQ(error.diagnostics().size(), 2U);
    EXPECT_THAT(describe(error.diagnostics()[1]),
                testing::StartsWith("error in Image, line 1: 'nope' is not declared"));
    EXPECT_THAT(describe(error.diagnostics()[0]),
                containsPattern(R"((?s)\Aerror in Image, Common line 2: .*`wrong'.*\n +2 \| vec2 wrong)"));
  }
}

}  // namespace
}  // namespace mainimage::test
