
#include <gmock/gmock.h>

#include "tests/compat/formats/shadertoy/fixtures.h"

namespace mainimage::test {
namespace {

Json sampledInput(const std::string& type, const Json& id, int channel, const char* filter, const char* wrap,
                  const Json& flip = "true") {
  Json input = inputJson(type, "x", channel, id);
  input["sampler"] = {{"filter", filter}, {"wrap", wrap}, {"vflip", flip}};
  return input;
}

Sampler samplerOfInput(const Json& input) {
  return shaderOfJson(shaderJson({passJson("image", {input})})).passes[0].channels[0].sampler;
}

TEST(ShadertoySamplers, EachKindHonoursWhatShadertoyHonours) {
  using enum Filter;
  using enum Wrap;
  const std::vector<std::tuple<std::string, int, Sampler>> cases = {
      {"texture", 1, {Mipmap, Repeat, true}},  {"video", 29, {Mipmap, Repeat, true}},
      {"webcam", 31, {Mipmap, Repeat, true}},  {"cubemap", 22, {Mipmap, Clamp, true}},
      {"cubemap", 41, {Mipmap, Clamp, false}}, {"buffer", 257, {Mipmap, Repeat, false}},
      {"volume", 39, {Mipmap, Repeat, false}}, {"keyboard", 33, {Nearest, Clamp, false}},
      {"music", 19, {Linear, Clamp, false}},   {"musicstream", 0, {Linear, Clamp, false}},
      {"mic", 32, {Linear, Repeat, false}}};
  for (const auto& [type, id, expected] : cases)
    EXPECT_EQ(samplerOfInput(sampledInput(type, id, 0, "mipmap", "repeat")), expected) << type << id;
}

TEST(ShadertoySamplers, UnknownWordsAndBooleansMeanNearestRepeatAndNoFlip) {
  EXPECT_EQ(samplerOfInput(sampledInput("texture", 1, 0, "Linear", "mirror", true)),
            (Sampler{Filter::Nearest, Wrap::Repeat, false}));
}

TEST(ShadertoySamplers, TheLastInputToNameABufferSetsItsWrapForAll) {
  const Shader shader =
      shaderOfJson(shaderJson({passJson("image", {sampledInput("buffer", 257, 0, "nearest", "clamp"),
                                                  sampledInput("buffer", 258, 1, "nearest", "clamp")}),
                               passJson("cubemap", {sampledInput("buffer", 257, 3, "linear", "clamp"),
                                                    sampledInput("buffer", 257, 2, "linear", "repeat")})}));
  EXPECT_EQ(shader.passes[0].channels[0].sampler, (Sampler{Filter::Nearest, Wrap::Repeat}));
  EXPECT_EQ(shader.passes[0].channels[1].sampler.wrap, Wrap::Clamp);
  EXPECT_EQ(shader.passes[1].channels[3].sampler.wrap, Wrap::Repeat);
}

TEST(ShadertoySamplers, TheHighestChannelSetsABuffersFilterWithinAPass) {
  const Pass pass =
      shaderOfJson(shaderJson({passJson("image", {sampledInput("buffer", 257, 3, "mipmap", "clamp"),
                                                  sampledInput("buffer", 257, 0, "nearest", "clamp"),
                                                  sampledInput("buffer", 258, 1, "linear", "clamp"),
                                                  sampledInput("texture", 1, 2, "nearest", "clamp")})}))
          .passes[0];
  EXPECT_EQ(pass.channels[0].sampler.filter, Filter::Mipmap);
  EXPECT_EQ(pass.channels[1].sampler.filter, Filter::Linear);
  EXPECT_EQ(pass.channels[2].sampler.filter, Filter::Nearest);
}

}  // namespace
}  // namespace mainimage::test
