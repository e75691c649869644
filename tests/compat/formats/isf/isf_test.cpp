#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "compat/formats/common/channels.h"
#include "compat/formats/formats.h"
#include "compat/open_source.h"
#include "runtime/port/port_media.h"
#include "runtime/port/porter.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"
#include "tests/support/shaders.h"

namespace mainimage::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

Shader isfOf(const std::string& header, const std::string& body) {
  return importBytes(fmt::format("/*{{ \"ISFVSN\": \"2\", {} }}*/\nvoid main() {{ {} }}", header, body),
                     {.name = "test.fs"})
      .pick();
}

std::string isfGreenIf(const std::string& condition) {
  return fmt::format("gl_FragColor = {} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);", condition);
}

class Isf : public DrawingTest {
 protected:
  Image drawn(const Shader& shader, int frames) const {
    Renderer renderer = rendererOf(shader, {24, 16});
    for (int frame = 0; frame < frames; ++frame)
      renderer.draw({.frame = frame, .seconds = frame / 4.0, .mouse = {{3, 5, 7, -9}, {11, 13}, true}});
    return imageOf(renderer);
  }

  /// Expects the port to draw the same image, and returns its notes.
  Diagnostics expectSamePort(const Shader& shader, const char* target) const {
    const PortWriter& writer = findFormat(target)->writer;
    const Port port = writer.write(withImagesAs(writer.imageEncoding, shader, {}), {}, {});
    const TempFolder folder;
    savePort(port.files, folder.path(), false);
    const Image wanted = drawn(shader, 3);
    const Image ported = drawn(openSource((folder.path() / port.entry).string()).pick(), 3);
    const auto isNear = [](int a, int b) { return std::abs(a - b) <= 2; };
    EXPECT_TRUE(std::ranges::equal(wanted.texels, ported.texels, isNear))
        << shader.info.title << " to " << target;
    return port.notes;
  }
};
FOR_EVERY_DRIVER(Isf);

TEST_P(Isf, FeedsItsOwnUniforms) {
  const Shader shader =
      isfOf("", isfGreenIf("RENDERSIZE == vec2(4) && TIME == 2. && FRAMEINDEX == 9 && "
                           "PASSINDEX == 0 && DATE.y == 1. && vv_FragNormCoord == vec2(.125)"));
  EXPECT_EQ(shader.dialect, "isf");
  EXPECT_EQ(colorOf(shader, {.frame = 9, .seconds = 2}), kGreen);
}

TEST_P(Isf, ReadsHeadersAsPeopleWriteThem) {
  const Shader shader =
      isfOf(R"("description": "two
    lines, // ]", // A comment.
    "INPUTS": [{"NAME": "a", "TYPE": "float", "DEFAULT": .5, "MAX": 2., "LABEL": "The A"},
               {"NAME": "b", "TYPE": "Bool", "DEFAULT": "true", "MIN": null},
               {"NAME": "c", "TYPE": "color", "DEFAULT": [1, "0.25", 0,]},
               {"NAME": "d", "TYPE": "long", "VALUES": [3, 4], "LABELS": ["three", "four"]},
               {"NAME": "e", "TYPE": "event", "DEFAULT": 1}, {"NAME": "iMouse", "TYPE": "point2D"},],)",
            isfGreenIf("a == .5 && b && c == vec4(1, .25, 0, 1) && d == 3 && !e && iMouse == vec2(0)"));
  EXPECT_EQ(colorOf(shader, {.mouse = {{1, 2, 3, 4}}}), kGreen);
  EXPECT_EQ(shader.uniforms.at("a").hint.label, "The A");
  EXPECT_EQ(shader.uniforms.at("a").hint.highest, 2);
  EXPECT_THAT(shader.uniforms.at("d").hint.choices,
              ElementsAre(Field(&UniformChoice::label, "three"), Field(&UniformChoice::label, "four")));
  EXPECT_TRUE(shader.uniforms.at("e").hint.isEvent);
}

TEST_P(Isf, APassReadsTheLatestOfATargetAndOnlyAPersistentOneFromTheLastFrame) {
  const std::string add = "gl_FragColor = IMG_THIS_PIXEL(a) + vec4(PASSINDEX < 2 ? 10. / 255. : 0.);";
  const auto passes = [](const char* first) {
    return fmt::format(R"("PASSES": [{{"TARGET": "a" {}}}, {{"TARGET": "a"}}, {{}}])", first);
  };
  EXPECT_EQ(pixelOf(drawn(isfOf(passes(R"(, "PERSISTENT": true)"), add), 3))[0], 60);
  EXPECT_EQ(pixelOf(drawn(isfOf(passes(""), add), 3))[0], 20);
  EXPECT_THAT(compile(isfOf(passes(""), add))->warnings, Contains(Field(&Diagnostic::id, "blank-buffer")));
}

TEST_P(Isf, Version1DescribesPersistentBuffersApart) {
  const Shader shader = isfOf(
      R"("PERSISTENT_BUFFERS": {"a": {"WIDTH": 3, "HEIGHT": "$HEIGHT / 2", "FLOAT": 1}}, "PASSES": [{"TARGET": "a"}, {}])",
      "if (PASSINDEX == 0) gl_FragColor = IMG_THIS_PIXEL(a) + 2.; else " +
          isfGreenIf("IMG_SIZE(a) == vec2(3, 8) && IMG_PIXEL(a, vec2(.5)) == vec4(6)"));
  EXPECT_EQ(pixelOf(drawn(shader, 3)), kGreen);
}

TEST_P(Isf, AFilterShowsATestCardUntilItGetsAnImageThatIsStretchedOverTheWindow) {
  Shader shader =
      isfOf(R"("INPUTS": [{"NAME": "mask", "TYPE": "image"}, {"NAME": "inputImage", "TYPE": "image"}])",
            "gl_FragColor = IMG_PIXEL(inputImage, gl_FragCoord.xy);");
  EXPECT_NE(pixelOf(drawn(shader, 1), 0, 15), kBlack);
  const TempFolder folder;
  bindChannelOption(shader, 0, folder.write("a.png", pngOf({1, 2}, {kGreen, kRed})));
  const Image image = drawn(shader, 1);
  EXPECT_EQ(pixelOf(image, 0, 3), kRed);
  EXPECT_EQ(pixelOf(image, 0, 12), kGreen);
}

TEST_P(Isf, ACubeInputNeedsNoFile) {
  EXPECT_EQ(colorOf(isfOf(R"("INPUTS": [{"NAME": "sky", "TYPE": "cube"}])",
                          isfGreenIf("textureCube(sky, vec3(0, 0, 1)) == vec4(1)"))),
            kGreen);
}

TEST_P(Isf, AHugeTargetIsRefusedBeforeDrawing) {
  EXPECT_THROW((void)compile(isfOf(R"("PASSES": [{"TARGET": "a", "WIDTH": 16000, "HEIGHT": 16000}])", "")),
               InputError);
}

TEST_P(Isf, AudioInputsAreRowsOfTheirOwnWidth) {
  const Shader shader =
      isfOf(R"("INPUTS": [{"NAME": "wave", "TYPE": "audio"}, {"NAME": "fft", "TYPE": "audioFFT", "MAX": 2}])",
            isfGreenIf("IMG_SIZE(wave) == vec2(512, 1) && IMG_SIZE(fft) == vec2(2, 1) && "
                       "IMG_THIS_PIXEL(wave).b > .99 && abs(IMG_PIXEL(fft, vec2(0)).r - .5) < .01"));
  Image audio{.size = {512, 2}, .channels = 1};
  audio.texels.assign(1024, 255);
  std::fill_n(audio.texels.begin(), 128, 0);
  const LiveSource microphone = sourceOf(Channel{.kind = ChannelKind::Microphone});
  EXPECT_EQ(colorOf(shader, {.live = {{microphone, {std::make_shared<const Image>(audio)}}}}), kGreen);
}

TEST_P(Isf, RunsTheVertexShaderBesideIt) {
  const TempFolder folder;
  const std::string file = folder.write("a.fs", "/*{\"INPUTS\": []}*/\nvarying mat2 turn;\nvoid main() {" +
                                                    isfGreenIf("turn[1].x == 3.") + "}");
  EXPECT_THAT(openSource(file).pick().faults, ElementsAre(Field(&Diagnostic::message, HasSubstr("a.vs"))));
  folder.write("a.vs", "varying mat2 turn;\nvoid main() { isf_vertShaderInit(); turn = mat2(1, 2, 3, 4); }");
  EXPECT_EQ(colorOf(openSource(file).pick()), kGreen);
}

TEST_P(Isf, KeepsItsHeaderAmidProse) {
  const std::string page =
      "Here is a generator that I made.\n\n```glsl\n"
      R"(/*{"INPUTS": [{"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 1, 0, 1]}]}*/)"
      "\nvoid main() { gl_FragColor = tint; }\n```\nThank you for reading it.";
  EXPECT_EQ(colorOf(importBytes(page, {.name = "post.md"}).pick()), kGreen);
}

TEST(IsfHeader, AFaultNamesItsCauseAndItsLine) {
  for (const auto& [header, words] :
       {std::pair("\n\"INPUTS\": [{\"NAME\": \"a\", \"TYPE\": \"text\"}]", "\"text\""),
        {"\n\"INPUTS\": [{\"NAME\": \"a b\", \"TYPE\": \"float\"}]", "a b"},
        {"\n\"INPUTS\": [{\"NAME\": \"a\", \"TYPE\": \"float\", \"MAX\": \"much\"}]", "much"},
        {"\n\"PASSES\": [{\"TARGET\": \"a\", \"WIDTH\": \"$size\"}]", "$size"},
        {"\n\"PASSES\" [{}]", "not valid JSON"}}) {
    const Diagnostics faults = isfOf(header, "").faults;
    ASSERT_EQ(faults.size(), 1U) << header;
    EXPECT_THAT(faults[0].message, HasSubstr(words));
    EXPECT_EQ(faults[0].location.line, 2) << header;
  }
}

TEST(IsfHeader, ACommentInBracesDoesNotMakeOtherCodeIsf) {
  for (const char* code :
       {"/* { o = 1; } */ void main() { gl_FragColor = vec4(r, t, 1); }",
        "/*{ \"audio\": true }*/ uniform float time; void main() { gl_FragColor = vec4(time); }"})
    EXPECT_NE(importBytes(code, {.name = "a.frag"}).pick().dialect, "isf") << code;
}

TEST(IsfHeader, RandomJsonGivesAShaderOrAFault) {
  constexpr auto kKeys =
      std::to_array({"INPUTS", "PASSES", "IMPORTED", "PERSISTENT_BUFFERS", "NAME", "TYPE", "TARGET", "PATH",
                     "WIDTH", "DEFAULT", "MIN", "MAX", "VALUES", "LABELS"});
  constexpr auto kValues =
      std::to_array({"null", "true", "-1e30", "\"a\"", "\"b\"", "\"long\"", "\"audio\"", "\"\""});
  std::mt19937 random(1);
  const std::function<std::string(int)> valueOf = [&](int depth) -> std::string {
    if (depth == 0 || random() % 3 == 0) return kValues[random() % kValues.size()];
    const bool isList = random() % 3 == 0;
    std::string text;
    for (int i = 0; i < 3; ++i)
      text +=
          (isList ? "" : fmt::format("\"{}\":", kKeys[random() % kKeys.size()])) + valueOf(depth - 1) + ',';
    return isList ? '[' + text + ']' : '{' + text + '}';
  };
  for (int round = 0; round < 100; ++round) {
    const Shader shader = isfOf(fmt::format("\"{}\": {}", kKeys[round % 4], valueOf(3)), "");
    EXPECT_EQ(shader.passes.back().kind, PassKind::Image);
    for (const Diagnostic& fault : shader.faults) EXPECT_EQ(fault.id, "bad-isf") << fault.message;
  }
}

TEST_P(Isf, GlslViewersBuffersHaveTheSizeInTheirComment) {
  const Shader shader = importBytes(R"(uniform vec2 u_resolution;
uniform sampler2D u_buffer0; // 3x2
uniform sampler2D u_doubleBuffer5; // 0.5
uniform sampler2D u_scene;
void main() {
#if defined(BUFFER_0) || defined(DOUBLE_BUFFER_5)
  gl_FragColor = u_resolution.xyxy;
#elif defined(POSTPROCESSING)
  gl_FragColor = texture2D(u_scene, vec2(0)).grba;
#else
  gl_FragColor = vec4(textureSize(u_buffer0, 0) == ivec2(3, 2) && textureSize(u_doubleBuffer5, 0) == ivec2(12, 8) &&
                      texture2D(u_buffer0, vec2(0)).xy == vec2(24, 16), 0, 0, 1);
#endif
})",
                                    {.name = "viewer.frag"})
                            .pick();
  EXPECT_EQ(pixelOf(drawn(shader, 1)), kGreen);
  for (const char* target : {"glsl", "folder"}) expectSamePort(shader, target);
  EXPECT_THAT([&] { expectSamePort(shader, "shadertoy"); },
              testing::ThrowsMessage<InputError>(HasSubstr("Buffer A (u_buffer0) has a size of its own")));
}

class IsfPorts : public Isf {};
INSTANTIATE_TEST_SUITE_P(, IsfPorts, testing::Values(Driver{"Core", gl::ApiChoice::Core, Stage::Fragment}),
                         [](const auto& tested) { return tested.param.name; });

TEST_P(IsfPorts, SizesFormatsAndManyChannelsSurviveAPort) {
  for (const char* name : {"pixelate", "six-images", "cut-out", "controls", "scroll"}) {
    const Shader shader =
        openSource(projectFile(fmt::format("tests/compat/formats/isf/shaders/{}.fs", name))).pick();
    for (const char* target : {"glsl", "folder", "isf"}) expectSamePort(shader, target);
  }
}

TEST_P(IsfPorts, LaterGlslIsRewrittenForTheWebLibrary) {
  const std::string body = R"(int n = iFrame + 5 % 3; o = vec4(0);
    for (int i = min(iFrame, 0); i < n; i++) { if (i % 2 == 0) continue; o.r += .1f; }
    for (; o.b++ < 3.;) for (int i = 0; i < 2; ++i) o.g += .01 * round(float(i) + .5);
    while (o.b > .5) o.b *= .4;
    o.rg += .1 * tanh(inverse(mat2(iMouse)) * p) + textureLod(iChannel0, p / 7. - 1., 0.).rg;)";
  const Channel repeating = bufferChannel('B', {Filter::Linear, Wrap::Repeat});
  const Shader shader{
      .passes = {
          imagePass(body, {repeating}),
          bufferPass('B', "o = .5 * texelFetch(iChannel0, ivec2(p) - 1, 0) + p.xyxy / 99.;", {repeating})}};
  EXPECT_THAT(expectSamePort(shader, "isf"), testing::IsEmpty());
}

TEST_P(IsfPorts, WhatIsfLacksIsNamed) {
  EXPECT_THAT(expectSamePort(snippetOf(mainImageOf("o = vec4(uint(p.x) & 1u);")), "isf"),
              ElementsAre(Field(&Diagnostic::id, "needs-glsl-3")));
  const Shader keys{.passes = {imagePass("o = texture(iChannel0, p);", {channelFromOption("keyboard")})}};
  EXPECT_THAT(expectSamePort(keys, "isf"), ElementsAre(Field(&Diagnostic::message, HasSubstr("keyboard"))));
}

TEST_P(IsfPorts, ATitleCannotEndTheHeader) {
  Shader shader = snippetOf(mainImageOf("o = vec4(0, 1, 0, 1);"));
  shader.info.title = "a */ b";
  EXPECT_THAT(expectSamePort(shader, "isf"), testing::IsEmpty());
}

}  // namespace
}  // namespace mainimage::test
