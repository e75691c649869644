#include "compat/os/files.h"

#include <gmock/gmock.h>

#include "compat/base/diagnostic.h"
#include "compat/os/disk_cache.h"
#include "compat/os/input_protection.h"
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
  if (!folder.link("link", "a")) GTEST_SKIP() << "There are no symbolic links here";
  writeFile(folder / "link", "new");
  EXPECT_EQ(readFile(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST(PendingFile, RefusesAnInputUnderAnyName) {
  const TempFolder folder;
  const InputProtection protection;
  const std::string input = folder.write("in/a", "old");
  fs::create_hard_link(input, folder / "hard");
  std::vector<std::string> names = {"in/a", "in/../in/./a", "hard"};
  if (folder.link("soft", input) && folder.link("linked", "in"))
    names.insert(names.end(), {"soft", "linked/a"});
  PendingFile begunEarlier(input);
  EXPECT_EQ(readFile(folder / names.back()), "old");
  for (const std::string& name : names) EXPECT_THROW(writeFile(folder / name, "new"), InputError) << name;
  EXPECT_THROW(begunEarlier.commit(), InputError);
  EXPECT_EQ(peekFile(input), "old");
  writeFile(input, "saved", {.mayReplaceInput = true});
  EXPECT_EQ(peekFile(input), "saved");
}

TEST(PendingFile, RemovesOnlyOrphanedParts) {
  const TempFolder folder;
  const TempFolder elsewhere;
  const PendingFile running(elsewhere / "a");
  const std::string name = running.path().filename().string();
  fs::create_hard_link(running.path(), folder / name);
  const std::string ofThisBoot = name.substr(0, name.size() - 13);
  folder.write(ofThisBoot + "00000000.part", "");
  const std::string oldOrphan = folder.write(".mainimage-0123456789abcdef.part", "");
  const std::vector<fs::path> kept = {folder / name, folder.write(".mainimage-fedcba9876543210.part", ""),
                                      folder.write("video.part", ""),
                                      folder.write(".mainimage-notes.part", ""), folder / "new"};
  for (const fs::path& path : {fs::path(oldOrphan), kept[0], kept[2], kept[3]})
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::weeks(2));
  // A process cleans each path once, and the lines above have used the folder's own.
  writeFile(folder / "./new", "");
  EXPECT_THAT(filesBelow(folder.path()), testing::UnorderedElementsAreArray(kept));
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
