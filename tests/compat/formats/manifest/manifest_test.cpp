#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compat/open_source.h"
#include "runtime/render/uniform_values.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;

class Manifest : public DrawingTest {
 protected:
  Manifest() {
    writeShader("count.frag", "uniform sampler2D last; uniform float gain;",
                "texture(last, vec2(.5)) + gain");
    writeShader("copy.frag", "uniform sampler2D source;", "texture(source, vec2(.5))");
    writeShader("show.frag", "uniform sampler2D last, source; uniform vec2 size; uniform float clock;",
                "vec4(texture(last, vec2(.5)).x, texture(source, vec2(.5)).x, size.y + clock, 255) / 255.");
  }

  void writeShader(const std::string& name, const char* uniforms, const char* color) const {
    folder.write("port/" + name,
                 fmt::format("#version 330\n{} out vec4 o; void main() {{ o = {}; }}", uniforms, color));
  }

  std::string write(const std::string& keys) const {
    return folder.write("port/manifest.json",
                        fmt::format(R"({{"format": "mainimage-passes", "version": 1, {}}})", keys));
  }

  [[nodiscard]] std::string faultOf(const std::string& keys) const {
    try {
      (void)openSource(write(keys));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  TempFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Manifest, testing::Values(Driver{"Core", gl::ApiChoice::Core, Stage::Fragment}));

TEST_P(Manifest, WiresPassesAndUniformsOfAnyName) {
  write(R"("uniforms": {"gain": 2, "size": "iResolution", "clock": "frameCount * 10"}, "passes": [
    {"name": "counter", "file": "count.frag", "channels": {"last": {"pass": "counter"}}},
    {"name": "Buffer A", "file": "copy.frag", "channels": {"source": {"pass": "counter"}}},
    {"file": "show.frag", "channels": {"last": {"pass": "counter"}, "source": {"pass": "Buffer A"}}}])");
  for (const char* source : {"port", "port/manifest.json", "port/show.frag", ""}) {
    const Collection collection = openSource(folder / source);
    ASSERT_EQ(collection.entries.size(), 1U) << source;
    const Shader shader = collection.pick();
    EXPECT_EQ(nameOf(shader.passes[0]) + nameOf(shader.passes[1]), "Buffer BBuffer A");
    EXPECT_TRUE(shader.passes[0].host);
    Renderer renderer = rendererOf(shader);
    for (const int frame : {0, 1, 2}) renderer.draw({.frame = frame});
    EXPECT_EQ(pixelOf(imageOf(renderer)), (Rgba{6, 6, 34, 255})) << source;
  }
}

TEST_P(Manifest, NamesWhatIsWrong) {
  const auto channelFault = [&](const char* channel) {
    return faultOf(
        fmt::format(R"("passes": [{{"file": "copy.frag", "channels": {{"source": {}}}}}])", channel));
  };
  EXPECT_THAT(channelFault(R"({"pass": "blur"})"),
              HasSubstr("pass 1, sampler source: There is no pass \"blur\""));
  EXPECT_THAT(channelFault(R"({"file": "a.png", "warp": "clamp"})"), HasSubstr("\"warp\" is unknown"));
  EXPECT_THAT(channelFault(R"({"file": "a.png", "wrap": "tile"})"), HasSubstr("clamp, repeat, mirror"));
  EXPECT_THAT(channelFault(R"({"file": "a.png", "flip": 1})"), HasSubstr("boolean"));
  EXPECT_THAT(faultOf(R"("passes": [])"), HasSubstr("from 1 to 29"));
  EXPECT_THAT(faultOf(R"("passes": [{"file": "copy.frag", "width": 8}])"), HasSubstr("Only a buffer"));
  EXPECT_THAT(faultOf(R"("passes": [{"file": "copy.frag", "width": "$WIDTH /"}, {"file": "copy.frag"}])"),
              HasSubstr("a number is missing"));
  EXPECT_THAT(faultOf(R"("passes": [7, {"file": "copy.frag"}])"), HasSubstr("must be a JSON object"));
  EXPECT_THAT(faultOf(R"("passes": [{"file": "copy.frag", "type": "buffer"}])"), HasSubstr("then the image"));
  EXPECT_THAT(faultOf(R"("uniforms": {"t": "now"}, "passes": [{"file": "copy.frag"}])"),
              HasSubstr("\"now\""));
  EXPECT_THAT(faultOf(R"("version": 2)"), HasSubstr("update mainimage"));
}

TEST_P(Manifest, EachOfManyFormulasKeepsItsOwnValue) {
  const std::string passes = R"("passes": [{"file": "copy.frag"}])";
  const std::string formulas =
      R"("a": "[width, 2] // A comment.", "b": "frameCount * 2", "c": "frameCount > 2 ? 5 : 6")";
  const Shader shader = openSource(write(fmt::format(R"("uniforms": {{{}}}, {})", formulas, passes))).pick();
  const auto valueNamed = [&](const char* name) {
    return valueOf(shader.uniforms.at(name), {.frame = 3}, {.size = {30, 20}});
  };
  EXPECT_THAT(valueNamed("a"), testing::ElementsAre(30, 2));
  EXPECT_THAT(valueNamed("b"), testing::ElementsAre(8));
  EXPECT_THAT(valueNamed("c"), testing::ElementsAre(5));
  EXPECT_THAT(faultOf(fmt::format(R"("uniforms": {{{}, "d": "nope * 2"}}, {})", formulas, passes)),
              HasSubstr("the value of d"));
}

TEST_P(Manifest, ReadsNothingOutsideItsFolder) {
  const std::string outside = folder.write("outside.frag", "void main() {}");
  for (const std::string& name :
       {std::string("../outside.frag"), std::filesystem::path(outside).generic_string()})
    EXPECT_THAT(faultOf(fmt::format(R"("passes": [{{"file": "{}"}}])", name)), HasSubstr("in the folder of"));
}

}  // namespace
}  // namespace mainimage::test
