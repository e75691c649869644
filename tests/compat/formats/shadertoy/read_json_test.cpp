#include "compat/formats/shadertoy/shadertoy.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "compat/list_shaders.h"
#include "compat/media/media_library.h"
#include "compat/open_source.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Channel channelOfInput(Json input) {
  input["channel"] = 0;
  return shaderOfJson(shaderJson({passJson("image", {input})})).passes.at(0).channels[0];
}

Json bufferPassWithOutput(const Json& id) {
  Json pass = passJson("buffer");
  pass["name"] = "Buffer A";  // Names are unreliable.
  pass["outputs"] = Json::array({{{"id", id}, {"channel", 0}}});
  return pass;
}

Json shaderWithEveryPass() {
  return shaderJson({passJson("image", {inputJson("texture", stockPath("Bayer"), 0, 28),
                                        inputJson("buffer", "", 3, "XsXGR8")}),
                     bufferPassWithOutput("XsXGR8"), passJson("common", {}, "// shared"),
                     bufferPassWithOutput(257), passJson("cubemap"), passJson("sound")});
}

TEST(ShadertoyJson, EveryWrapperGivesTheShader) {
  const Json bare = shaderJson({passJson("image")}, "Title");
  for (const Json& json :
       std::vector<Json>{bare, Json::array({bare}), Json::object({{"Shader", bare}}),
                         Json::object({{"Shader", Json::array({bare})}}),
                         Json::object({{"numShaders", 1}, {"shaders", Json::array({bare})}})}) {
    const Shader shader = shaderOfJson(json);
    EXPECT_EQ(shader.info.title, "Title") << json;
    EXPECT_EQ(shader.info.author, "author");
    EXPECT_EQ(shader.passes.at(0).code.at(0).text, kShowsChannel);
  }
}

TEST(ShadertoyJson, ANulInACommentBecomesASpace) {
  const Shader shader = shaderOfJson(shaderJson({passJson("image", {}, std::string("// a\0b", 6))}));
  EXPECT_EQ(shader.passes.at(0).code.at(0).text, "// a b");
}

TEST(ShadertoyJson, ADamagedShaderDoesNotHideTheOthers) {
  const Json list = Json::array({shaderJson({}), shaderJson({passJson("image")}, "Second")});
  const Collection collection = readShadertoyJson(list.dump(), {});
  EXPECT_THROW(std::ignore = collection.pick(1), InputError);
  EXPECT_EQ(collection.pick(2).info.title, "Second");
}

TEST(ShadertoyJson, TheKeysOfTheApiTheExportAndOldDownloadsAgree) {
  const std::string path = stockPath("Wood");
  const Json sampler = {{"filter", "mipmap"}, {"wrap", "repeat"}, {"vflip", "false"}, {"srgb", "true"}};
  const Channel expected = {
      .kind = ChannelKind::Texture, .media = {path}, .sampler = {Filter::Mipmap, Wrap::Repeat}};
  for (const Json& input :
       std::vector<Json>{{{"ctype", "texture"}, {"src", path}, {"id", 6}, {"sampler", sampler}},
                         {{"type", "texture"},
                          {"filepath", path},
                          {"previewfilepath", "/x.jpg"},
                          {"id", "XsfGRn"},
                          {"sampler", sampler}},
                         {{"type", "texture"}, {"src", path}, {"id", "6"}},
                         {{"type", "texture"}, {"id", 6.0}}}) {
    EXPECT_TRUE(channelOfInput(input) == expected) << input;
  }
}

TEST(ShadertoyJson, EveryKindOfInputIsKnownAndIconsAreNoMedia) {
  using enum ChannelKind;
  const std::vector<std::tuple<std::string, Json, ChannelKind, std::string>> cases = {
      {"texture", 1, Texture, "x"},
      {"cubemap", 22, CubemapFile, "x"},
      {"volume", 39, Volume, "x"},
      {"music", 19, Music, "x"},
      {"musicstream", 9999, MusicStream, "x"},
      {"video", 29, Video, "x"},
      {"buffer", 260, Buffer, ""},
      {"cubemap", 41, CubeBuffer, ""},
      {"cubemap", "4dX3Rr", CubeBuffer, ""},
      {"keyboard", 33, Keyboard, ""},
      {"mic", 32, Microphone, ""},
      {"webcam", 31, Webcam, ""}};
  for (const auto& [type, id, kind, path] : cases) {
    const Channel channel = channelOfInput(inputJson(type, "x", 0, id));
    EXPECT_EQ(channel.kind, kind) << type;
    EXPECT_EQ(channel.media.path, path) << type;
    EXPECT_FALSE(channel.media.chosenByUser);
  }
}

TEST(ShadertoyJson, BuffersGoByTheirOutputAndKeepTheFilesOrder) {
  const Shader shader = shaderOfJson(shaderWithEveryPass());
  std::vector<std::string> names;
  for (const Pass& pass : shader.passes) names.push_back(nameOf(pass));
  EXPECT_THAT(names, ElementsAre("Image", "Buffer B", "Buffer A", "Cube A", "Sound"));
  EXPECT_EQ(shader.common.at(0).text, "// shared");
  EXPECT_EQ(shader.passes[0].channels[3].buffer, 1);
}

TEST(ShadertoyJson, OneChannelTexturesGoByIdButOldPathsGoByName) {
  EXPECT_TRUE(channelOfInput(inputJson("texture", "renamed.png", 0, "4sf3Rr")).redOnly);
  EXPECT_FALSE(channelOfInput(inputJson("texture", stockPath("Pebbles"), 0, 6)).redOnly);
  EXPECT_TRUE(channelOfInput(inputJson("texture", "/presets/tex12.png", 0, 6)).redOnly);
  EXPECT_FALSE(channelOfInput(inputJson("texture", "/presets/tex02.jpg", 0, 17)).redOnly);
}

TEST(ShadertoyJson, RefusalsNameTheirCause) {
  Json newer = shaderJson({passJson("image")});
  newer["ver"] = "0.2";
  const std::vector<std::pair<Json, std::string>> cases = {
      {{{"Error", "Invalid key"}}, "Invalid key"},
      {{{"Shaders", 1}, {"Results", {"Ab1Cd2"}}}, "no Shadertoy shader"},
      {Json::array(), "no Shadertoy shader"},
      {newer, "0.2"},
      {shaderJson({passJson("sound")}), "no Image pass"},
      {shaderJson({passJson("image"), passJson("image")}), "two passes for Image"},
      {shaderJson(std::vector<Json>(9, passJson("common"))), "at most 8"},
      {shaderJson({passJson("vertex")}), "\"vertex\""},
      {shaderJson({passJson("image"), passJson("buffer")}), "Buffer A to D"},
      {shaderJson({passJson("image", {inputJson("smell", "")})}), "\"smell\""},
      {shaderJson({passJson("image", {inputJson("texture", "", 4)})}), "0 to 3"}};
  for (const auto& entry : cases)
    EXPECT_THAT(failureOf([&] { std::ignore = shaderOfJson(entry.first); }).message, HasSubstr(entry.second));
}

TEST(ShadertoyJson, MediaEmbeddedByTheFirstReleaseIsRead) {
  Json json = shaderJsonShowing("a.png");
  json["mainimage"] = Json::parse(R"({"version": 1, "media": {"a.png": "AP8K+w=="}})");
  const Shader shader = shaderOfJson(json);
  EXPECT_EQ(MediaLibrary().read(shader, shader.passes[0].channels[0]).at(0).bytes,
            std::string("\0\xFF\n\xFB", 4));

  for (const Json& text : std::vector<Json>{"A", "!!!!", "", 7}) {
    json["mainimage"]["media"]["a.png"] = text;
    EXPECT_EQ(failureOf([&] { std::ignore = shaderOfJson(json); }).id, "bad-media") << text;
  }
  json["mainimage"]["version"] = 2;
  EXPECT_THAT(failureOf([&] { std::ignore = shaderOfJson(json); }).message, HasSubstr("A newer mainimage"));
}

/// Whether the text loads. If so it must make a sound model, and if not it may throw only InputError.
bool loadsSoundly(const std::string& text) {
  try {
    const Shader shader = readShadertoyJson(text, {}).pick();
    EXPECT_EQ(std::ranges::count(shader.passes, PassKind::Image, &Pass::kind), 1) << text;
    for (const Pass& pass : shader.passes) {
      for (const Channel& channel : pass.channels) EXPECT_THAT(channel.buffer, testing::AnyOf(0, 1, 2, 3));
    }
    std::ignore = MediaLibrary().listMissing(shader);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

TEST(ShadertoyJson, AnyValueInAnyPlaceLoadsOrIsRefused) {
  Json whole = shaderWithEveryPass();
  whole["mainimage"] = Json::parse(R"({"version": 1, "media": {"a.png": "AAAA"}})");
  const Json leaves = whole.flatten();
  const Json strangers = Json::parse(
      R"([null, true, -1, 3, 258, 1e300, "", "3", "buffer", "\u0000/..", [], [[]], [7], {}, {"id": {}}])");
  std::mt19937 random(1);
  int loaded = 0;
  for (int round = 0; round < 1500; ++round) {
    Json::json_pointer place(std::next(leaves.begin(), random() % leaves.size()).key());
    while (random() % 3 == 0 && !place.empty()) place = place.parent_pointer();
    Json json = whole;
    json[place] = strangers[random() % strangers.size()];
    loaded += loadsSoundly(json.dump()) ? 1 : 0;
  }
  EXPECT_THAT(loaded, testing::AllOf(testing::Gt(300), testing::Lt(1200)));
}

TEST(ShadertoyJson, DamagedTextLoadsOrIsRefused) {
  const std::string text = shaderWithEveryPass().dump();
  int refused = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) refused += loadsSoundly(damaged(text, seed)) ? 0 : 1;
  EXPECT_GT(refused, 750);
}

TEST(ShadertoyJson, RealFilesInTheRarerLayoutsPlay) {
  SKIP_WITHOUT_SHARED();
  const TempFolder folder;
  for (const std::filesystem::path& file : listShaderFiles(sharedFile("corpus/forms"))) {
    const ProcessResult outcome = runMainimage({"render", file.string(), "-o", folder / "out.png", "--size",
                                                "16x9", "--media", sharedFile("corpus/media")});
    EXPECT_EQ(outcome.status, file.stem() == "api-error" ? 2 : 0) << file << outcome.err;
  }
  const Collection profile = openSource(sharedFile("corpus/forms/profile-export.json"));
  EXPECT_GT(profile.entries.size(), 1);
  for (const auto& load : profile.entries) EXPECT_FALSE(load().info.title.empty());
}

}  // namespace
}  // namespace mainimage::test
