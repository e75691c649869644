#include <gmock/gmock.h>

#include <random>

#include "compat/base/json.h"
#include "compat/base/text.h"
#include "compat/os/disk_cache.h"
#include "compat/os/files.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

std::vector<fs::path> filesBelow(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.push_back(entry.path());
  }
  return files;
}

TEST(Text, WindowsEditorsFilesDecodeAlike) {
  EXPECT_EQ(decodeText("\xEF\xBB\xBFxé"), "xé");
  EXPECT_EQ(decodeText("\xFF\xFEx\0\xE9\0"s), "xé");
  EXPECT_EQ(decodeText("\xFE\xFF\0x\0\xE9"s), "xé");
  EXPECT_EQ(decodeText("x // \xE9\ny // \xE9"), "x // \uFFFD\ny // \uFFFD");
}

TEST(Text, NothingPrintableSteersATerminal) {
  EXPECT_EQ(printable("a\x1B[2J\u009B\u202E\n座"), "a\uFFFD[2J\uFFFD\uFFFD 座");
  EXPECT_EQ(printable("座標座標", 2), "座標...");
  std::mt19937 random(4);
  for (int round = 0; round < 500; ++round) {
    std::string bytes(random() % 12, ' ');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string text = printable(bytes);
    ASSERT_EQ(decodeText(text), text);
    for (const unsigned char byte : text) ASSERT_TRUE(byte >= 0x20 && byte != 0x7F);
  }
}

TEST(Diagnostic, ShowsThePassTheFileAndTheLine) {
  EXPECT_EQ(describe({.message = "no", .pass = "Buffer A", .location = {"Common", 12, "x = y;"}}),
            "error in Buffer A, Common line 12: no\n   12 | x = y;");
  EXPECT_EQ(describe({.message = "no", .pass = "Image", .location = {"Image", 3}}),
            "error in Image, line 3: no");
}

TEST(Json, RefusesDeepNesting) {
  EXPECT_THROW(std::ignore = parseJson(std::string(100'000, '[')), InputError);
}

TEST(PendingFile, LeavesTheEarlierFileUntilItIsCommitted) {
  const TempFolder folder;
  const std::string path = folder.write("a", "old");
  PendingFile(path).write("abandoned");
  EXPECT_EQ(readFile(path), "old");
  EXPECT_EQ(filesBelow(folder.path()).size(), 1U);
  writeFile(path, "new");
  EXPECT_EQ(readFile(path), "new");
}

TEST(PendingFile, KeepsLinksAndPermissions) {
  const TempFolder folder;
  const std::string path = folder.write("a", "old");
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink("a", folder / "link");
  writeFile(folder / "link", "new");
  EXPECT_EQ(readFile(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST(DiskCache, AnyDamageIsAMiss) {
  const TempFolder folder;
  const DiskCache cache(folder.path());
  cache.store("key", "value");
  EXPECT_EQ(cache.find("key"), "value");
  EXPECT_EQ(cache.find("other"), std::nullopt);

  const fs::path entry = filesBelow(folder.path()).at(0);
  const std::string whole = readFile(entry);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    for (const std::string& damaged : {flipped, whole.substr(0, at)}) {
      writeFile(entry, damaged);
      EXPECT_EQ(cache.find("key"), std::nullopt);
    }
  }
}

TEST(DiskCache, StaysWithinItsCapacity) {
  const TempFolder folder;
  const DiskCache cache(folder.path(), 64'000);
  for (int i = 0; i < 300; ++i) cache.store(std::to_string(i), std::string(1000, 'x'));
  EXPECT_THAT(filesBelow(folder.path()).size(), testing::AllOf(testing::Ge(16U), testing::Le(64U)));
}

TEST(DiskCache, AnUnwritableFolderOnlyForgets) {
  const TempFolder folder;
  const DiskCache cache(folder.write("file", "") + "/below");
  cache.store("key", "value");
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

}  // namespace
}  // namespace mainimage::test
