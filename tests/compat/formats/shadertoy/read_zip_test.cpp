#include "compat/formats/shadertoy/shadertoy.h"

#include <gmock/gmock.h>
#include <minizip/zip.h>

#include "compat/open_source.h"
#include "compat/os/files.h"
#include "tests/compat/formats/shadertoy/fixtures.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

using testing::HasSubstr;
using ZipEntries = std::vector<std::pair<std::string, std::string>>;

std::string zipOf(const ZipEntries& entries, int method = Z_DEFLATED) {
  const TempFolder folder;
  zipFile zip = zipOpen((folder / "a.zip").c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, bytes] : entries) {
    zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, method, 1);
    zipWriteInFileInZip(zip, bytes.data(), bytes.size());
    zipCloseFileInZip(zip);
  }
  zipClose(zip, nullptr);
  return readFile(folder / "a.zip");
}

std::string exportTitled(const std::string& title) {
  return shaderJson({passJson("image")}, title).dump();
}

std::string refusalOfZip(const std::string& bytes) {
  return failureOf([&] { std::ignore = readShadertoyZip(bytes, {"a.zip"}).pick(); }).message;
}

TEST(ShadertoyZip, ThePluginsExportLoadsWhateverItsName) {
  const TempFolder folder;
  for (const int method : {Z_NO_COMPRESSION, Z_DEFLATED}) {
    const std::string zip =
        zipOf({{"readme.txt", "Sea by author"}, {"Ab1Cd2.json", exportTitled("海")}}, method);
    const Collection collection = openSource(folder.write("author - Sea", zip));
    EXPECT_EQ(collection.entries.size(), 1);
    EXPECT_EQ(collection.pick().info.title, "海");
  }
}

TEST(ShadertoyZip, AFolderPackedAgainIsACollection) {
  const Collection collection = readShadertoyZip(zipOf({{"settings.json", "{}"},
                                                        {"__MACOSX/all/._a.json", "\5\26\7"},
                                                        {"all/a.json", "\xEF\xBB\xBF" + exportTitled("A")},
                                                        {"../B.JSON", exportTitled("B")}}),
                                                 {});
  EXPECT_EQ(collection.entries.size(), 3);
  EXPECT_EQ(collection.pick().info.title, "A");
  EXPECT_EQ(collection.pick(3).info.title, "B");
}

TEST(ShadertoyZip, RefusalsNameTheirCause) {
  EXPECT_THAT(refusalOfZip(zipOf({{"image.glsl", "x"}})), HasSubstr("no .json file"));
  EXPECT_THAT(refusalOfZip(zipOf({})), HasSubstr("empty"));
  EXPECT_THAT(refusalOfZip(zipOf(ZipEntries(kMaxZipEntries + 1, {"a", ""}), Z_NO_COMPRESSION)),
              HasSubstr("10000 files"));

  const std::string zip = zipOf({{"a.json", exportTitled("Title")}}, Z_NO_COMPRESSION);
  const std::size_t listing = zip.find("PK\1\2");
  const auto patched = [&](std::size_t at, char byte) { return std::string(zip).replace(at, 1, 1, byte); };
  EXPECT_THAT(refusalOfZip(zip.substr(0, listing)), HasSubstr("cut short"));
  EXPECT_THAT(refusalOfZip(patched(zip.find("Title"), 'X')), HasSubstr("damaged"));
  EXPECT_THAT(refusalOfZip(patched(listing + 8, 1)), HasSubstr("password"));
  EXPECT_THAT(refusalOfZip(patched(listing + 27, 0x7F)), HasSubstr("256 MiB"));
}

TEST(ShadertoyZip, ADamagedZipGivesTheShaderOrARefusal) {
  const std::string zip = zipOf({{"readme.txt", "words"}, {"a.json", exportTitled("Title")}});
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::ignore = failureOf(
        [&] { EXPECT_EQ(readShadertoyZip(damaged(zip, seed), {}).pick().info.title, "Title") << seed; });
  }
}

}  // namespace
}  // namespace mainimage::test
