#include "compat/os/file_watcher.h"

#include <gtest/gtest.h>

#include "compat/os/files.h"
#include "tests/support/process.h"

namespace mainimage::test {
namespace {

class FileWatching : public testing::Test {
 protected:
  void watch(const std::string& name) {
    ASSERT_TRUE(watcher.watch({folder / name}, std::filesystem::file_time_type::max()));
  }
  bool notices() {
    return eventually([&] { return watcher.takeChange(); });
  }

  TempFolder folder;
  FileWatcher watcher{[] {}};
};

TEST_F(FileWatching, SeesAFileAppearAndBeReplacedAgainAndAgain) {
  watch("a.glsl");
  for (int i = 0; i < 3; ++i) {
    writeFile(folder / "a.glsl", "renamed into place");
    EXPECT_TRUE(notices());
  }
}

TEST_F(FileWatching, FollowsFoldersThatAreDeletedAndMadeAgain) {
  folder.write("branch/shader/a.glsl", "");
  watch("branch/shader/a.glsl");
  std::filesystem::remove_all(folder / "branch");
  EXPECT_TRUE(notices());
  watch("branch/shader/a.glsl");
  std::filesystem::create_directories(folder / "branch/shader");
  EXPECT_TRUE(notices());
  watch("branch/shader/a.glsl");
  folder.write("branch/shader/a.glsl", "back");
  EXPECT_TRUE(notices());
}

TEST_F(FileWatching, FollowsALink) {
  if (!folder.link("link.glsl", folder.write("elsewhere/real.glsl", "")))
    GTEST_SKIP() << "There are no symbolic links here";
  watch("link.glsl");
  folder.write("elsewhere/real.glsl", "edited");
  EXPECT_TRUE(notices());
}

TEST_F(FileWatching, IgnoresNeighbours) {
  watch("a.glsl");
  folder.write(".a.glsl.swp", "");
  EXPECT_FALSE(eventually([&] { return watcher.takeChange(); }, std::chrono::seconds(1)));
}

TEST_F(FileWatching, CatchesASaveBetweenReadingAndWatching) {
  const auto readAt = std::filesystem::file_time_type::clock::now() - std::chrono::seconds(2);
  const std::string path = folder.write("a.glsl", "");
  watcher.watch({path}, readAt);
  EXPECT_TRUE(watcher.takeChange());
  watcher.watch({path}, readAt);
  EXPECT_FALSE(watcher.takeChange());
}

}  // namespace
}  // namespace mainimage::test
