#include "compat/media/media_library.h"

#include <gmock/gmock.h>

#include <random>

#include "compat/os/files.h"
#include "compat/os/temporary_file.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class MediaLibraryTest : public testing::Test {
 protected:
  MediaLibraryTest() {
    root.write("secret.png", "secret");
    root.write("shader-2/secret.png", "secret");
    root.write("shader/art/own.png", "own");
    root.write("media/stock.png", "stock");
    root.link("shader/link.png", root / "secret.png");
    root.link("shader/up", root.path());
  }

  /// Returns the concatenated contents of the channel's files.
  [[nodiscard]] std::string contentsOf(const MediaName& name, ChannelKind kind = ChannelKind::Texture) const {
    std::string contents;
    for (const auto& path : library.find(shader, {.kind = kind, .media = name})) contents += readFile(path);
    return contents;
  }

  TempFolder root;
  Shader shader{.folder = root / "shader"};
  MediaLibrary library{{root / "media"}};
};

TEST_F(MediaLibraryTest, FindsOwnFilesByPathAndStockFilesByName) {
  EXPECT_EQ(contentsOf({"art/own.png"}), "own");
  EXPECT_EQ(contentsOf({"./art/../art/own.png"}), "own");
  EXPECT_EQ(contentsOf({"/media/a/stock.png"}), "stock");
  root.write("shader/stock.png", "beside");
  EXPECT_EQ(contentsOf({"stock.png"}), "beside");
  EXPECT_EQ(contentsOf({"/media/a/stock.png"}), "stock");
}

TEST_F(MediaLibraryTest, AShadersPathReachesNothingElse) {
  for (const std::string& path : std::vector<std::string>{
           "../secret.png", root / "secret.png", "file://" + root / "secret.png", "art/../../secret.png",
           "../shader-2/secret.png", "link.png", "up/secret.png", "missing/../link.png",
           "missing/../up/secret.png", std::string("link.png\0.txt", 13), "..", "art", ""}) {
    EXPECT_EQ(contentsOf({path}), "") << path;
  }
  EXPECT_EQ(contentsOf({root / "secret.png", true}), "secret");
}

TEST_F(MediaLibraryTest, NoRandomPathLeavesTheFolders) {
  const std::vector<std::string> steps = {"..",      ".",      "",         "art",   "up",
                                          "missing", "shader", "shader-2", "media", root.path().string()};
  const std::vector<std::string> names = {"secret.png", "link.png", "own.png"};
  std::mt19937 random(1);
  int found = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string path;
    for (unsigned count = random() % 5; count > 0; --count) path += steps[random() % steps.size()] + '/';
    path += names[random() % names.size()];
    const std::string contents = contentsOf({path});
    ASSERT_NE(contents, "secret") << path;
    found += contents.empty() ? 0 : 1;
  }
  EXPECT_GT(found, 10);
}

TEST_F(MediaLibraryTest, AShadersPathReachesNothingHidden) {
  root.write("shader/.secret.png", "secret");
  root.write("shader/.private/a.png", "secret");
  root.write("media/.key.png", "secret");
  root.link("shader/visible.png", ".private/a.png");
  root.link("shader/public", ".private");
  for (const char* path : {".secret.png", "/media/a/.secret.png", ".private/a.png", "art/../.private/a.png",
                           "visible.png", "public/a.png", ".key.png"})
    EXPECT_EQ(contentsOf({path}), "") << path;
  EXPECT_EQ(contentsOf({root / "shader/.secret.png", true}), "secret");
  // The shader itself may lie in a hidden folder.
  shader.folder = root / "shader/.private";
  EXPECT_EQ(contentsOf({"a.png"}), "secret");
}

TEST_F(MediaLibraryTest, ReadsOnlyMediaOfTheDeclaredKind) {
  const auto read = [&](const MediaName& name, ChannelKind kind) {
    return library.read(shader, {.kind = kind, .media = name}).size();
  };
  root.write("shader/photo.mp3", plainPng(kGreen));
  EXPECT_EQ(read({"photo.mp3"}, ChannelKind::Texture), 1);
  EXPECT_THROW(read({"photo.mp3"}, ChannelKind::Music), InputError);
  for (const ChannelKind kind :
       {ChannelKind::Texture, ChannelKind::Music, ChannelKind::Video, ChannelKind::Volume})
    EXPECT_THROW(read({"art/own.png"}, kind), InputError);
  EXPECT_EQ(read({root / "secret.png", true}, ChannelKind::Texture), 1);
}

TEST_F(MediaLibraryTest, AShaderFromNoFileHasNoFolder) {
  shader.folder.clear();
  EXPECT_EQ(contentsOf({std::filesystem::relative(root / "secret.png").string()}), "");
}

TEST_F(MediaLibraryTest, ACubemapNeedsAllSixFacesAndOldNamesMeanTodaysFiles) {
  const std::filesystem::path first = std::filesystem::path(stockPath("Forest")).filename();
  for (int face = 0; face < 6; ++face) {
    EXPECT_EQ(contentsOf({stockPath("Forest")}, ChannelKind::CubemapFile), "");
    root.write("media" / cubemapFace(first, face), std::to_string(face));
  }
  EXPECT_EQ(contentsOf({stockPath("Forest")}, ChannelKind::CubemapFile), "012345");
  EXPECT_EQ(contentsOf({"/presets/cube04_0.png"}, ChannelKind::CubemapFile), "012345");
}

TEST_F(MediaLibraryTest, VideoAndAudioFallBackToShadertoysSecondFormat) {
  root.write("media/a.mp4", "mp4");
  root.write("media/a.ogg", "ogg");
  root.write("media/a.webm", "webm");
  EXPECT_EQ(contentsOf({"/media/a/a.webm"}, ChannelKind::Video), "webm");
  EXPECT_EQ(contentsOf({"/media/a/a.ogv"}, ChannelKind::Video), "mp4");
  EXPECT_EQ(contentsOf({"/media/a/a.mp3"}, ChannelKind::Music), "ogg");
  EXPECT_EQ(contentsOf({root / "media/a.mp3", true}, ChannelKind::Music), "");
}

TEST_F(MediaLibraryTest, AnEmbeddedFileComesFirstAndChildProcessesCanOpenIt) {
  shader.embedded["/media/a/stock.png"] = std::make_shared<const EmbeddedFile>("embedded");
  EXPECT_EQ(contentsOf({"/media/a/stock.png"}), "embedded");
  const auto paths = library.find(shader, {.kind = ChannelKind::Music, .media = {"/media/a/stock.png"}});
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(run({"ffmpeg", "-f", "u8", "-i", paths.at(0).string(), "-f", "u8", "-"}).out, "embedded");
  shader.embedded.clear();
  EXPECT_EQ(contentsOf({"/media/a/stock.png"}), "stock");
}

TEST_F(MediaLibraryTest, OnlyStockImagesHaveStandInsAndOnlyWhenAllowed) {
  const Json wood = inputJson("texture", stockPath("Wood"));
  shader = shaderOfJson(shaderJson({passJson("image", {wood}), passJson("sound", {wood})}));
  EXPECT_THAT(library.listMissing(shader), ElementsAre(Field(&Diagnostic::id, "missing-media")));
  EXPECT_THROW(library.requireAll(shader), InputError);
  library = library.withStandIns();
  EXPECT_THAT(library.listMissing(shader), ElementsAre(Field(&Diagnostic::id, "stand-in")));
  EXPECT_NO_THROW(library.requireAll(shader));
  EXPECT_THAT(library.find(shader, shader.passes[0].channels[0]), IsEmpty());

  for (const Json& input : {inputJson("texture", "own.png"), inputJson("music", stockPath("Experiment")),
                            inputJson("cubemap", stockPath("Wood"))}) {
    EXPECT_THROW(library.requireAll(shaderOfJson(shaderJson({passJson("image", {input})}))), InputError)
        << input;
  }
}

}  // namespace
}  // namespace mainimage::test
