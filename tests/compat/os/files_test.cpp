#include "compat/os/files.h"

#include <gmock/gmock.h>

#include "compat/os/disk_cache.h"
#include "tests/support/files.h"

namespace mainimage::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> filesBelow(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) files.push_back(entry.path());
  }
  return files;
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

TEST(DiskCache, StoresNothingInAnUnwritableFolder) {
  const TempFolder folder;
  const DiskCache cache(folder.write("file", "") + "/below");
  cache.store("key", "value");
  EXPECT_EQ(cache.find("key"), std::nullopt);
}

}  // namespace
}  // namespace mainimage::test
