#include "player/session/saving.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace mainimage::test {
namespace {

TEST(FreePath, KeepsAHostileTitleInsideTheFolder) {
  const TempFolder folder;
  EXPECT_EQ(freePath(folder.path(), "../-rf $(x)/.Bashrc", ".png"), folder / "rf-x-bashrc.png");
  EXPECT_EQ(freePath(folder.path(), "?", ".png"), folder / "shader.png");
  if (!folder.link("dunes.png", "nowhere")) folder.write("dunes.png", "");
  EXPECT_EQ(freePath(folder.path(), "dunes.glsl", ".png"), folder / "dunes-2.png");
}

TEST(FreePath, DropsTheExtensionOfAFileName) {
  const TempFolder folder;
  EXPECT_EQ(freePath(folder.path(), "海.glsl", ".png"), folder / "海.png");
  EXPECT_EQ(freePath(folder.path(), "Waves.FRAG", ".png"), folder / "waves.png");
}

}  // namespace
}  // namespace mainimage::test
