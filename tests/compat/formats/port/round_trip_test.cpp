#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "compat/base/json.h"
#include "compat/formats/folder/folder.h"
#include "compat/formats/port/port_helpers.h"
#include "compat/formats/shadertoy/shadertoy.h"
#include "compat/list_shaders.h"
#include "compat/media/stock_media.h"
#include "compat/open_source.h"
#include "compat/os/files.h"
#include "runtime/port/porter.h"
#include "tests/support/drawing.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// All that decides a shader's pixels and its credit, but for the bytes of its media.
std::string essenceOf(Shader shader) {
  const ShaderInfo& info = shader.info;
  std::string text = toJsonLine({info.id, info.title, info.author, info.description, info.tags});
  if (!shader.common.empty()) text += "\nCommon:" + joinedText(shader.common);
  std::ranges::stable_sort(shader.passes, {}, &Pass::kind);
  for (const Pass& pass : shader.passes) {
    text += fmt::format("\n{}:{}", nameOf(pass), joinedText(pass.code));
    for (const Channel& channel : pass.channels) {
      const StockAsset* stock = findStockByPath(channel.media.path);
      text += fmt::format("\n{} {} {} {} {} {} {}", static_cast<int>(channel.kind), channel.buffer,
                          stock == nullptr ? channel.media.path : stock->name, channel.redOnly,
                          static_cast<int>(channel.sampler.filter), static_cast<int>(channel.sampler.wrap),
                          channel.sampler.flip);
    }
  }
  return text;
}

std::map<std::string, std::string> translationsOf(const Shader& shader) {
  std::map<std::string, std::string> bodies;
  for (const Pass& pass : shader.passes) {
    try {
      // Lines are kept where they were, and a directive takes up one.
      std::string& body = bodies[nameOf(pass)] = translate(shader, pass).body;
      std::ranges::replace(body, '\n', ' ');
      body.erase(std::unique(body.begin(), body.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
                 body.end());
    } catch (const ShaderError& error) {
      bodies[nameOf(pass)] = error.diagnostics().front().message;
    }
  }
  return bodies;
}

/// A shader as a folder, and that as JSON.
struct RoundTrip {
  explicit RoundTrip(const Shader& shader, const MediaLibrary& media = {}) {
    savePort(writeFolder(shader, media).files, folder.path(), false);
    unpacked = openSource(folder.path().string()).pick();
    const Port json = writeShadertoyJson(unpacked, {});
    packed = importBytes(json.files.at(json.entry), {}).pick();
    notes = json.notes;
  }

  TempFolder folder;
  Shader unpacked;
  Shader packed;
  Diagnostics notes;
};

void expectUnchanged(const Shader& shader) {
  const RoundTrip trip(shader);
  EXPECT_EQ(essenceOf(trip.unpacked), essenceOf(shader));
  EXPECT_EQ(essenceOf(trip.packed), essenceOf(shader));
  EXPECT_TRUE(trip.unpacked.notes.empty() && trip.notes.empty());
  EXPECT_TRUE(translationsOf(trip.unpacked) == translationsOf(shader));
}

// MAINIMAGE_CORPUS names another folder of Shadertoy's JSON, such as the unpacked bulk.tar.xz.
TEST(PortRoundTrip, ChangesNothingInTheCorpus) {
  SKIP_WITHOUT_SHARED();
  const std::string chosen = environmentValue("MAINIMAGE_CORPUS");
  const std::vector<fs::path> files = listShaderFiles(chosen.empty() ? sharedFile("corpus/json") : chosen);
  for (const fs::path& file : files) {
    SCOPED_TRACE(file);
    expectUnchanged(openSource(file.string()).pick());
  }
  fmt::print("{} shaders\n", files.size());
}

TEST(PortRoundTrip, KeepsWhatTheConventionCannotSay) {
  using enum ChannelKind;
  const auto stock = [](const char* id) { return MediaName{shadertoyPathOf(*findStockById(id))}; };
  const auto code = [](const std::string& text) { return Code{{"", text}}; };
  const Sampler nearest = {Filter::Nearest, Wrap::Clamp};
  const Sampler mipmap = {Filter::Mipmap, Wrap::Repeat};
  expectUnchanged(
      {.info = {"aB3", "波 \"1\"\n#iKeyboard", "a\\", "*/ b\r\n", {"c d", ""}},
       .common = code("// Licence: CC0\nconst int kLine = __LINE__;\n"),
       .passes = {
           {PassKind::Image,
            0,
            code("\n" + mainImageOf("o = vec4(__LINE__);")),
            {{{Buffer, 3}, {CubeBuffer}, {Buffer, 1}, {Keyboard, 0, {}, nearest}}}},
           {PassKind::Buffer,
            3,
            code(mainImageOf("")),
            {{{Volume, 0, stock("39"), mipmap},
              {Texture, 0, stock("28"), nearest, true},
              {Texture, 0, stock("5"), {.flip = true}, true},
              {CubemapFile, 0, stock("22"), {.flip = true}}}}},
           {PassKind::Buffer,
            0,
            code(""),
            {{{Music, 0, stock("19")},
              {Video, 0, stock("12")},
              {Webcam},
              {MusicStream, 0, {"https://example.org/a\"b"}}}}},
           {PassKind::Cubemap, 0, code("a"), {{{CubeBuffer}, {Microphone, 0, {}, {.wrap = Wrap::Repeat}}}}},
           {PassKind::Sound, 0, code("vec2 mainSound(int n, float t) { return vec2(__LINE__); }")}}});
}

TEST(PortRoundTrip, CodeThatLooksLikeDirectivesStaysCode) {
  const std::vector<std::string> bits = {"#include \"image.glsl\"",
                                         "#iChannel0 \"self\"",
                                         "#iKeyboard",
                                         "\n",
                                         "\n",
                                         "\r\n",
                                         "\r",
                                         "/*",
                                         "*/",
                                         "//",
                                         "\\",
                                         "#if 0\n",
                                         "#endif\n",
                                         " ",
                                         "{",
                                         "\xEF\xBB\xBF",
                                         "// @mainimage verbatim",
                                         "// @mainimage title \"a\"",
                                         "```",
                                         "SHADER_TOY",
                                         "uniform float a;"};
  std::mt19937 random(7);
  const auto anyCode = [&] {
    std::string text;
    for (std::size_t count = random() % 8; count > 0; --count) text += bits[random() % bits.size()];
    return Code{{"", text}};
  };
  for (int round = 0; round < 200 && !HasFailure(); ++round) {
    expectUnchanged({.common = round % 2 == 0 ? anyCode() : Code(),
                     .passes = {{.code = anyCode()}, {PassKind::Buffer, 0, anyCode()}}});
  }
}

TEST(PortRoundTrip, MediaTravelsUnderSafeAndDistinctNames) {
  const TempFolder home;
  Shader shader = snippetOf("");
  const std::vector<std::string> names = {"a/x y.png", "b/X y.png", ".hidden", "sky.png"};
  const std::string png = "\x89PNG";
  for (int face = 1; face < 6; ++face) home.write(cubemapFace("sky.png", face), png + std::to_string(face));
  for (int i = 0; i < kChannelCount; ++i) {
    shader.passes[0].channels[i] = {i < 3 ? ChannelKind::Texture : ChannelKind::CubemapFile,
                                    0,
                                    {home.write(names[i], png + names[i]), true}};
  }
  const RoundTrip trip(shader);
  for (const char* name : {"x-y.png", "X-y-2.png", "hidden.dat", "cubemaps/sky_nz.png"})
    EXPECT_TRUE(fs::exists(trip.folder.path() / "media" / name)) << name;
  for (int i = 0; i < kChannelCount; ++i) {
    const Channel& channel = trip.packed.passes[0].channels[i];
    EXPECT_TRUE(channel.media.path.starts_with("media/"));
    const std::vector<MediaFile> files = MediaLibrary().read(trip.packed, channel);
    EXPECT_EQ(files.at(0).bytes, png + names[i]);
    EXPECT_EQ(files.back().bytes, png + (i < 3 ? names[i] : "5"));
  }
}

TEST(PortRoundTrip, AFileIsNamedWithoutTheExtensionOfItsSource) {
  for (const char* title : {"Waves.frag", "waves.js", "waves.HTML", "waves.shader"})
    EXPECT_EQ(fileStemOf({.info = {.title = title}}), "waves") << title;
  EXPECT_EQ(fileStemOf({.info = {.title = "Waves 2.0"}}), "waves-2.0");
}

TEST(PortRoundTrip, UniformsStaySlidersInAFolderAndBecomeVariablesOnShadertoy) {
  const std::string directives =
      "#iUniform color3 tint = color3(1.0, 0.5, 0.0)\n#iUniform int count = 2 in { 1, 5 } step 1\n";
  const RoundTrip trip(importBytes(directives + mainImageOf(""), {"a.glsl"}).pick());
  EXPECT_THAT(readFile(trip.folder / "image.glsl"), HasSubstr(directives));
  EXPECT_THAT(joinedText(trip.packed.passes[0].code),
              HasSubstr("vec3 tint = vec3(1.0, 0.5, 0.0);\nint count = 2;"));
}

TEST(PortRoundTrip, WarnsOfSamplersThatShadertoyLacks) {
  const std::string directives =
      "#iChannel0::MinFilter \"NearestMipMapNearest\"\n#iChannel0::WrapMode \"Mirror\"\n";
  const RoundTrip trip(importBytes("#iChannel0 \"a.png\"\n" + directives, {"a.glsl"}).pick());
  EXPECT_THAT(readFile(trip.folder / "image.glsl"), HasSubstr(directives));
  EXPECT_EQ(trip.notes.at(0).id, "sampler-changed");
  EXPECT_EQ(trip.notes.at(1).id, "missing-media");
}

}  // namespace
}  // namespace mainimage::test
