#include "player/gallery/catalog.h"

#include <gmock/gmock.h>

#include "compat/os/system.h"
#include "player/gallery/thumbnails.h"
#include "tests/support/drawing.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

using testing::ElementsAre;

class CatalogTest : public testing::Test {
 protected:
  [[nodiscard]] Catalog::Contents read(bool includesSubfolders = false) const {
    const Catalog catalog({Place::Kind::Folder, {folder.path().string()}, includesSubfolders},
                          DiskCache(cache.path()), "1");
    EXPECT_TRUE(eventually([&] { return catalog.contents()->isComplete; }));
    return *catalog.contents();
  }

  static Words titlesOf(const CatalogItems& items) {
    Words titles;
    for (const auto& item : items) titles.push_back(item->summary.info.title);
    return titles;
  }

  static Json shaderWith(const Json& info, const std::string& comment = "") {
    const Json pass = {{"type", "image"}, {"code", comment + mainImageOf("o = vec4(1);")}};
    return {{"ver", "0.1"}, {"info", info}, {"renderpass", Json::array({pass})}};
  }

  TempFolder folder;
  TempFolder cache;
};

TEST_F(CatalogTest, SearchesEveryFieldInAnyCaseWithTitlesFirst) {
  folder.write("all.json",
               Json::array({shaderWith({{"name", "One"}, {"description", "[b]Waves[/b] (c++)"}}),
                            shaderWith({{"name", "Waves"}, {"username", "Жанна"}}),
                            shaderWith({{"name", "Three"}, {"tags", {"fractal"}}}, "// MIT License\n")})
                   .dump());
  folder.write("plain.glsl", "// Drag to steer.\n#iUniform float k = 1.\n" + mainImageOf("o = vec4(1);"));
  const CatalogItems items = read().items;
  const auto found = [&](const char* words) { return titlesOf(Query(words).itemsAmong(items)); };
  EXPECT_THAT(found("wav"), ElementsAre("Waves", "One"));
  EXPECT_THAT(found("жанна"), ElementsAre("Waves"));
  EXPECT_THAT(found(" mit  fractal"), ElementsAre("Three"));
  EXPECT_THAT(found("(c++"), ElementsAre("One"));
  EXPECT_THAT(found("steer"), ElementsAre("plain.glsl"));
  EXPECT_THAT(found("[b]"), ElementsAre());
  EXPECT_EQ(items.at(2)->address.number, 3);
}

TEST_F(CatalogTest, AProjectIsAShaderAndAnotherSubfolderIsAFolder) {
  folder.write("ink/image.glsl",
               "// @mainimage format 1\n// @mainimage title \"Ink\"\n" + mainImageOf("o = vec4(1);"));
  folder.write("more/deep.glsl", mainImageOf("o = vec4(1);"));
  const Catalog::Contents contents = read();
  EXPECT_THAT(titlesOf(contents.items), ElementsAre("Ink"));
  EXPECT_THAT(contents.folders, ElementsAre(folder.path() / "more"));
  EXPECT_THAT(titlesOf(read(true).items), ElementsAre("Ink", "deep.glsl"));
}

TEST_F(CatalogTest, NoticesAChangeOfAnIncludedFile) {
  folder.write("a.glsl", "#include \"part.glsl\"\n" + mainImageOf("o = vec4(k);"));
  folder.write("part.glsl", "const float k = 1.;\n");
  const std::string stamp = read().items.at(0)->stamp;
  EXPECT_EQ(read().items.at(0)->stamp, stamp);
  folder.write("part.glsl", "const float k = 0.25;\n");
  EXPECT_NE(read().items.at(0)->stamp, stamp);
}

TEST(ThumbnailProcess, ReportsACrashAndAHang) {
  SKIP_WITHOUT_PROGRAM("sh");
  ThumbnailProcess crashing({"sh", "-c", "read request; kill -KILL $$"});
  EXPECT_THAT(crashing.firstFrame({}, {}).value().error, testing::HasSubstr("crashed"));
  EXPECT_TRUE(crashing.firstFrame({}, {}).value().hasCrashed) << "it was started again";
  ThumbnailProcess hanging({"sleep", "1000"}, std::chrono::milliseconds(20));
  EXPECT_THAT(hanging.firstFrame({}, {}).value().error, testing::HasSubstr("too long"));
}

TEST(Thumbnails, ComeFromTheCacheWithoutAProcess) {
  const gl::HeadlessContext context;
  const TempFolder folder;
  const CatalogItem item = {.address = {folder.write("a.glsl", greenIf("p.y > 90."))}, .isRead = true};
  const auto topLeftWith = [&](const Words& command) {
    Thumbnails thumbnails({"1", command, [](const ShaderAddress&) { return Words(); }},
                          DiskCache(folder / "cache"));
    EXPECT_TRUE(eventually([&] {
      thumbnails.poll();
      const Thumbnails::Thumbnail& thumbnail = thumbnails.still(item);
      thumbnails.endFrame(true);
      return thumbnail.texture || !thumbnail.error.empty();
    }));
    return gl::Canvas(context.device()).readBytes(thumbnails.still(item).texture.value()).at(1);
  };
  EXPECT_EQ(topLeftWith(mainimageWith({"play", "--thumbnails-for=" + std::to_string(ownProcessId())})), 255);
  EXPECT_GT(topLeftWith({"false"}), 250);
}

}  // namespace
}  // namespace mainimage::test
