#include "compat/collection_cache.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace mainimage::test {
namespace {

TEST(CollectionCache, OpensALargeFileOfManyShadersOnlyAfterAChange) {
  const TempFolder folder;
  CollectionCache cache;
  const auto isOpenedAnew = [&](const std::string& file, std::size_t shaderCount) {
    bool wasOpened = false;
    const Collection collection = cache.open(file, [&] {
      wasOpened = true;
      return Collection{std::vector<std::function<Shader()>>(shaderCount)};
    });
    EXPECT_EQ(collection.entries.size(), shaderCount);
    return wasOpened;
  };
  const std::string megabyte(1 << 20, ' ');
  const std::string first = folder.write("first.json", megabyte);
  const std::string second = folder.write("second.json", megabyte);
  const std::string single = folder.write("single.json", megabyte);
  for (const bool isFirstRound : {true, false}) {
    EXPECT_EQ(isOpenedAnew(first, 2), isFirstRound);
    EXPECT_EQ(isOpenedAnew(second, 3), isFirstRound);
    EXPECT_TRUE(isOpenedAnew(single, 1));
  }
  folder.write("first.json", megabyte + ' ');
  EXPECT_TRUE(isOpenedAnew(first, 4));
  EXPECT_FALSE(isOpenedAnew(second, 3));

  // A file of the largest size leaves no room for others.
  const std::string largest = folder.write("largest.json", "");
  std::filesystem::resize_file(largest, 256 << 20);
  EXPECT_TRUE(isOpenedAnew(largest, 2));
  EXPECT_TRUE(isOpenedAnew(second, 3));
}

}  // namespace
}  // namespace mainimage::test
