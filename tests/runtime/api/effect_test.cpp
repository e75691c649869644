#include <gmock/gmock.h>

#include <barrier>
#include <cmath>
#include <future>
#include <mutex>

#include "tests/runtime/api/host.h"
#include "tests/runtime/media/generated_media.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Size kHostSize = {32, 18};

Source sourceWithBody(const std::string& body, const LoadOptions& options = {}) {
  return Source::fromText(mainImageOf(body), options);
}

/// Adds 1 to red on every frame.
Source countingSource(const std::string& imageBody = "o = texelFetch(iChannel0, ivec2(0), 0) / 255.;") {
  return Source::fromText(
      feedbackJson("o = texelFetch(iChannel0, ivec2(0), 0) + vec4(1, 0, 0, 0);", imageBody));
}

Failure failureFrom(const std::function<void()>& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure;
  }
  throw std::runtime_error("nothing was thrown");
}

/// The names whose values differ.
std::vector<std::string> changesSince(const std::map<std::string, std::vector<double>>& before) {
  std::vector<std::string> changes;
  for (const auto& [name, value] : wholeGlState()) {
    if (!before.contains(name) || before.at(name) != value) changes.push_back(name);
  }
  return changes;
}

class EffectTest : public testing::TestWithParam<gl::ApiChoice> {
 protected:
  Rgba drawn(Effect& effect, const Moment& moment = {}) const {
    effect.draw(moment);
    return pixelOf(target.image());
  }

  gl::HeadlessContext context{GetParam()};
  HostFramebuffer target{kHostSize};
  TempFolder folder;
};

INSTANTIATE_TEST_SUITE_P(, EffectTest, testing::Values(gl::ApiChoice::Core, gl::ApiChoice::Es),
                         [](const auto& tested) { return tested.index == 0 ? "Core" : "Es"; });

TEST_P(EffectTest, FillsTheViewportOfTheFirstDrawBufferAndNothingElse) {
  Effect effect(sourceWithBody("o = vec4(floor(p), iResolution.x + iTime, 0) / 255.;"), hostLoader());
  for (const int samples : {0, 4}) {
    const HostFramebuffer host(kHostSize, GL_RGBA8, samples);
    glViewport(4, 2, 8, 6);
    effect.draw({100});
    const Image pixels = host.image();
    EXPECT_EQ(pixelOf(pixels, 4, 2), (Rgba{0, 0, 108, 255}));
    EXPECT_EQ(pixelOf(pixels, 11, 7), (Rgba{7, 5, 108, 255}));
    EXPECT_EQ(pixelOf(pixels, 3, 2), kRed);
    EXPECT_EQ(pixelOf(pixels, 11, 8), kRed);
    EXPECT_EQ(pixelOf(host.image(1), 4, 2), kRed);
  }
}

TEST_P(EffectTest, NeitherDependsOnTheHostsStateNorChangesIt) {
  folder.write("two.png", pngOf({1, 3}, {kGreen, kRed, kBlack}));
  folder.write("sound.glsl", "vec2 mainSound(int samp, float time) { return vec2(samp, -samp) / 2048.; }");
  folder.write("sky.glsl",
               "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 ray) { o = vec4(abs(ray), 1); }");
  folder.write("a.glsl", "#iChannel0 \"self\"\n" +
                             mainImageOf("o = texture(iChannel0, p.yx / 9.) / 2. + p.xyxy / 99.;"));
  const Source source = Source::fromFile(folder.write(
      "image.glsl",
      "// @mainimage pass \"Sound\" \"sound.glsl\"\n// @mainimage pass \"Cube A\" \"sky.glsl\"\n"
      "#iChannel0 \"file://a.glsl\"\n#iChannel1 \"file://two.png\"\n// @mainimage iChannel2 \"Cube A\"\n" +
          mainImageOf(
              "o = (texture(iChannel0, p / 20.) + texture(iChannel1, p / 7.) + texture(iChannel2, vec3(p, 9))"
              " + gl_FragCoord.z + dFdy(p.y) + float(gl_FrontFacing)) / 6.;")));
  const auto play = [&] {
    Effect effect(source, hostLoader(), {.cacheFolder = folder / "cache"});
    std::vector<float> levels(2 * 700);
    effect.renderSound(500, levels.data(), 700);
    effect.rewind();
    EXPECT_NE(effect.render(5, 3, {}).id, 0U);
    effect.replace(source);
    EXPECT_THROW(effect.replace(sourceWithBody("o = 1;")), Failure);
    effect.draw({1});
    return levels;
  };
  const std::vector<float> calmLevels = play();
  const Image reference = target.image();
  EXPECT_EQ(calmLevels.back(), -1199.F / 2048);

  for (const int samples : {4, 0}) {
    const HostFramebuffer hostile(kHostSize, GL_RGBA8, samples);
    const HostileState state(context.device());
    const auto before = wholeGlState();
    ASSERT_GT(before.size(), 250U);
    glEnable(0);  // An error that is not the library's.
    EXPECT_EQ(play(), calmLevels);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    EXPECT_THAT(changesSince(before), IsEmpty());
    EXPECT_EQ(hostile.image().texels, reference.texels);
  }
}

TEST_P(EffectTest, LeavesTheDefaultStateAlone) {
  const auto before = wholeGlState();
  Effect(countingSource(), hostLoader(), {.mayUseCompute = true}).draw({});
  EXPECT_THAT(changesSince(before), IsEmpty());
}

TEST_P(EffectTest, IsNotEncodedAgainByAnSrgbFramebuffer) {
  const HostFramebuffer srgb({256, 1}, GL_SRGB8_ALPHA8);
  Effect(sourceWithBody("o = vec4(floor(p.x) / 255.);"), hostLoader()).draw({});
  const Image pixels = srgb.image();
  for (int x = 0; x < 256; ++x) EXPECT_NEAR(pixelOf(pixels, x)[1], x, 1);
}

TEST_P(EffectTest, SurvivesAProgramThatTheHostHasDeletedWhileInUse) {
  Effect effect(sourceWithBody("o = vec4(0, 1, 0, 1);"), hostLoader());
  gl::buildInternalProgram(context.device(), {}, "vec4 mi_shade(vec4 p) { return p; }\n", {}).use();
  effect.draw({});
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  EXPECT_EQ(pixelOf(target.image()), kGreen);
}

TEST_P(EffectTest, KeepsItsBuffersUntilRewound) {
  Effect effect(countingSource(), hostLoader());
  effect.draw({});
  EXPECT_EQ(drawn(effect)[0], 2);
  effect.replace(countingSource("o = vec4(texelFetch(iChannel0, ivec2(0), 0).r, iFrame, 0, 0) / 255.;"));
  EXPECT_EQ(drawn(effect), (Rgba{3, 2, 0, 255}));
  effect.rewind();
  EXPECT_EQ(drawn(effect), (Rgba{1, 0, 0, 255}));
}

TEST_P(EffectTest, WorksOutWhatAMomentLeavesOpen) {
  Effect effect(sourceWithBody("o = vec4(iFrame, iTimeDelta * 120., iDate.x - 2000., 0) / 255.;"),
                hostLoader());
  const std::chrono::sys_days june = std::chrono::year(2021) / 6 / 15;
  EXPECT_EQ(drawn(effect, {.seconds = 5, .date = june}), (Rgba{0, 2, 21, 255}));
  EXPECT_EQ(drawn(effect, {.seconds = 5.5, .date = june}), (Rgba{1, 60, 21, 255}));
  EXPECT_EQ(drawn(effect, {.seconds = 6, .frame = 40, .delta = 1, .date = june}), (Rgba{40, 120, 21, 255}));
}

TEST_P(EffectTest, TakesThePointerKeysAndUniforms) {
  Effect effect(
      Source::fromText("uniform float blue;\n" +
                           mainImageOf("o = vec4(iMouse.z, 255. * texelFetch(iChannel1, ivec2(65, 0), 0).r,"
                                       " blue, 0) / 255.;"),
                       {.channels = {"", "keyboard"}}),
      hostLoader());
  effect.setPointer(7, 3, true);
  effect.setKey('A', true);
  effect.setKey(1000, true);
  effect.setUniform("blue", {9});
  EXPECT_EQ(drawn(effect), (Rgba{7, 255, 9, 255}));
  effect.setPointer(7, 3, false);
  effect.setKey('A', false);
  EXPECT_EQ(drawn(effect), (Rgba{0, 0, 9, 255}));
  EXPECT_EQ(failureFrom([&] { effect.setUniform("green", {1}); }).cause(), Failure::Cause::Input);
}

TEST_P(EffectTest, ReadsTheHostsTextureAsItIsOnEachFrame) {
  Effect first(sourceWithBody("o = vec4(iTime / 255.);"), hostLoader(), {.keepsAlpha = true});
  Effect second(sourceWithBody("o = vec4(texture(iChannel2, p).ra, iChannelResolution[2].x / 255., 1);"),
                hostLoader());
  for (const int level : {10, 20}) {
    const GlTexture texture = first.render(6, 2, {1.0 * level});
    EXPECT_EQ(drawn(second, {.channels = {GlTexture{}, GlTexture{}, texture}}), (Rgba{level, level, 6, 255}));
  }
  EXPECT_EQ(drawn(second), kGreen);
  EXPECT_EQ(failureFrom([&] {
              second.draw({.channels = {GlTexture{999, 1, 1}}});
            })
                .messages()
                .at(0)
                .id,
            "bad-texture");
}

TEST_P(EffectTest, DrawsALongLoopRightOrFailsAndKeepsTheHostsStorageBuffer) {
  if (!context.device().glsl.hasStorageBuffers)
    GTEST_SKIP() << "This driver cannot report a loop that was cut short.";
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  Effect effect(sourceWithBody("float n = 0.; for (float i = iTime; i < 7e4; i++) n += sign(p.x);"
                               "o = vec4(n != 7e4, n == 7e4, 0, 1);"),
                hostLoader());
  try {
    EXPECT_EQ(drawn(effect), kGreen);
  } catch (const Failure& failure) {
    EXPECT_EQ(failure.messages().at(0).id, "loop-limit");
  }
  GLint bound = 0;
  glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &bound);
  EXPECT_EQ(static_cast<GLuint>(bound), buffer);
}

TEST_P(EffectTest, ReadsTheHostsAudio) {
  Effect effect(sourceWithBody("o = texelFetch(iChannel0, ivec2(100, 1), 0);", {.channels = {"audio"}}),
                hostLoader());
  EXPECT_EQ(drawn(effect)[0], 128);
  const std::vector<float> levels(2 * 3000, .5F);
  EXPECT_EQ(drawn(effect, {.audio = {levels.data(), 3000}})[0], 192);
}

TEST_P(EffectTest, RewindingResetsTheSpectrum) {
  const std::string song = generate(folder / "song.wav", soundOf("0.01", 1));
  const std::vector<float> levels(2 * 2048, .01F);
  for (const std::string& channel : {std::string("audio"), song}) {
    Effect effect(sourceWithBody("o = texelFetch(iChannel0, ivec2(0), 0);", {.channels = {channel}}),
                  hostLoader());
    Moment moment{.5};
    if (channel != song) moment.audio = {levels.data(), 2048};
    const Rgba first = drawn(effect, moment);
    EXPECT_GT(drawn(effect, moment)[0], first[0]) << channel;
    effect.rewind();
    EXPECT_EQ(drawn(effect, moment), first) << channel;
  }
}

TEST_P(EffectTest, GivesTheSoundPassTheDateOfTheStart) {
  Effect effect(Source::fromFile(writeSoundShader(folder, "vec2(iDate.x - 2000.) / 64.")), hostLoader());
  const auto levelAfterAFrameIn = [&](int year) {
    effect.draw({.date = std::chrono::sys_days(std::chrono::year(year) / 6 / 15)});
    std::array<float, 2> levels{};
    effect.renderSound(0, levels.data(), 1);
    return levels[0];
  };
  EXPECT_EQ(levelAfterAFrameIn(2016), .25F);
  EXPECT_EQ(levelAfterAFrameIn(2032), .25F);
  effect.rewind();
  EXPECT_EQ(levelAfterAFrameIn(2032), .5F);
}

TEST_P(EffectTest, ShowsTheVideoFrameOfAnyMoment) {
  const HostFramebuffer wide({96, 16});
  const std::string video = generate(folder / "video.mp4", numberedFrames(1));
  Effect effect(Source::fromText(kShowChannel, {.channels = {video}}), hostLoader());
  for (const int frame : {20, 21, 3}) {
    effect.draw({(frame + .5) / 30});
    EXPECT_EQ(numberOf(wide.image()), frame);
  }
}

TEST_P(EffectTest, NamesTheAuthorsLineAndKeepsTheOldCode) {
  Effect effect(sourceWithBody("o = vec4(0, 1, 0, 1);"), hostLoader());
  const Failure failure = failureFrom(
      [&] { effect.replace(Source::fromText("\n\nvoid mainImage(out vec4 o, vec2 p) { o = heigth; }")); });
  EXPECT_EQ(failure.cause(), Failure::Cause::Shader);
  EXPECT_THAT(failure.what(), HasSubstr("'heigth' is not declared"));
  EXPECT_THAT(failure.messages(),
              Contains(AllOf(Field(&Message::id, "undeclared-name"), Field(&Message::line, 3))));
  EXPECT_EQ(drawn(effect), kGreen);
}

TEST_P(EffectTest, RefusesWhatCannotBeDrawn) {
  Effect effect(sourceWithBody("o = vec4(1);"), hostLoader());
  const auto idOf = [](const std::function<void()>& action) {
    return failureFrom(action).messages().at(0).id;
  };
  EXPECT_EQ(idOf([&] { (void)effect.render(0, 4, {}); }), "bad-size");
  EXPECT_EQ(idOf([&] { (void)effect.render(1 << 20, 4, {}); }), "too-large");
  EXPECT_EQ(idOf([&] { effect.draw({std::nan("")}); }), "bad-time");
  EXPECT_EQ(idOf([&] { effect.draw({1e300}); }), "bad-time");
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_UNDEFINED) {  // WGL always has one.
    EXPECT_EQ(idOf([&] { effect.draw({}); }), "no-framebuffer");
  }
  glViewport(0, 0, 0, 0);
  EXPECT_NO_THROW(effect.draw({}));
}

TEST(Library, SaysThatThereIsNoContext) {
  EXPECT_EQ(failureFrom([] { Effect(sourceWithBody(""), hostLoader()); }).cause(), Failure::Cause::System);
}

TEST(Library, TakesAPathOnlyForAFile) {
  for (const char* path : {"-", "XsXXDn", "https://www.shadertoy.com/view/XsXXDn"})
    EXPECT_EQ(failureFrom([&] { (void)Source::fromFile(path); }).messages().at(0).id, "unreadable") << path;
  EXPECT_EQ(Source::fromFile(projectFile("samples/ink")).files().size(), 5U);
}

TEST(Library, PlaysOneSourceOnSeveralThreads) {
  const Source source = countingSource();
  // Here the host and the library share a loader, which the library's lock guards only from itself.
  std::mutex opening;
  std::barrier together(2);
  const auto countTo = [&](int frames) {
    std::unique_lock lock(opening);
    const gl::HeadlessContext context;
    const HostFramebuffer target(kHostSize);
    lock.unlock();
    together.arrive_and_wait();
    Effect effect(source, hostLoader());
    for (int i = 0; i < frames; ++i) effect.draw({});
    together.arrive_and_wait();
    return pixelOf(target.image())[0];
  };
  std::future<int> other = std::async(std::launch::async, countTo, 31);
  EXPECT_EQ(countTo(30), 30);
  EXPECT_EQ(other.get(), 31);
}

}  // namespace
}  // namespace mainimage::test
