// --channelN works, or says why not, in every dialect.
#include <gmock/gmock.h>

#include "compat/formats/common/channels.h"
#include "compat/open_source.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

class ChannelOption : public DrawingTest {
 protected:
  [[nodiscard]] Shader bound(const std::string& code, int index) const {
    Shader shader = openSource(folder.write("a.glsl", code)).pick();
    bindChannelOption(shader, index, folder.write("green.png", pngOf({1, 1}, {kGreen})));
    return shader;
  }

  void expectGreen(const std::string& code, int index) const {
    Renderer renderer = rendererOf(bound(code, index));
    for (const int frame : {0, 1}) renderer.draw({.frame = frame});
    EXPECT_EQ(pixelOf(imageOf(renderer)), kGreen) << code << " on channel " << index;
  }

  TempFolder folder;
  std::string sandbox = "#ifdef GL_ES\nprecision highp float;\n#endif\nuniform vec2 resolution;\n";
  std::string brighter =
      "void main() { gl_FragColor = max(texture2D(backbuffer, vec2(.5)), texture2D(photo, vec2(.5))); }";
};
FOR_EVERY_DRIVER(ChannelOption);

TEST_P(ChannelOption, ReachesAnImagePassWithFeedback) {
  const std::string code =
      "void mainImage(out vec4 o, in vec2 p) { o = max(texture(iChannel0, p), texture(iChannel1, p)); }";
  expectGreen("#iChannel0 \"self\"\n" + code, 1);
  expectGreen("#iChannel1 \"self\"\n" + code, 0);
  EXPECT_EQ(imagePassOf(bound("#iChannel1 \"self\"\n" + code, 0)).channels[0].kind, ChannelKind::Buffer);
}

TEST_P(ChannelOption, ReachesABufferIfTheImagePassDoesNotSampleIt) {
  folder.write("b.glsl", "void mainImage(out vec4 o, in vec2 p) { o = texture(iChannel1, p); }");
  expectGreen("#iChannel0 \"b.glsl\"\nvoid mainImage(out vec4 o, in vec2 p) { o = texture(iChannel0, p); }",
              1);
}

TEST_P(ChannelOption, ReachesASamplerOfGlslSandbox) {
  for (const int index : {0, 1, 2}) {
    expectGreen(sandbox + "uniform sampler2D backbuffer;\nuniform sampler2D photo;\n" + brighter, index);
    expectGreen(sandbox + "uniform sampler2D photo;\nuniform sampler2D backbuffer;\n" + brighter, index);
  }
  expectGreen(sandbox + "uniform sampler2D tex;\nvoid main() { gl_FragColor = texture2D(tex, vec2(.5)); }",
              0);
}

TEST_P(ChannelOption, ReachesASamplerThatHasNoInputInAnyDialect) {
  const std::string samplers = "uniform sampler2D backbuffer;\nuniform sampler2D photo;\n";
  expectGreen("precision highp float;\nuniform vec2 resolution;\n" + samplers + brighter, 1);
  const std::string plain =
      "uniform sampler2D photo;\nvoid main() { gl_FragColor = texture2D(photo, vec2(.5)); }";
  folder.write("pass.frag", plain);
  for (const int index : {0, 2}) {
    expectGreen(plain, index);
    expectGreen(R"({"format": "mainimage-passes", "version": 1, "passes": [{"file": "pass.frag"}]})", index);
  }
}

TEST_P(ChannelOption, SaysWhenItCannotTakeEffect) {
  EXPECT_THROW(std::ignore = bound("o = texture(b, FC.xy / r);", 3), InputError);
  EXPECT_THAT(
      bound("uniform sampler2D tex0;\nvoid main() { gl_FragColor = texture2D(tex0, vec2(.5)); }", 2).notes,
      testing::Contains(testing::Field(&Diagnostic::id, "unused-channel")));
}

}  // namespace
}  // namespace mainimage::test
