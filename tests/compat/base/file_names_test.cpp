#include "compat/base/file_names.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "compat/os/paths.h"

namespace mainimage::test {
namespace {

TEST(SafeFileName, KeepsWhatItsKindAllows) {
  EXPECT_EQ(safeFileName("../My_tex v1.2 海", "x"), "My_tex-v1.2");
  EXPECT_EQ(safeFileName("../My_tex v1.2 海", "x", NameCharacters::Words), "My-tex-v1-2-海");
  EXPECT_EQ(safeFileName("C:\\a:b?*. ", "x"), "C-a-b");
  EXPECT_EQ(safeFileName("...", "x"), "x");
}

TEST(SafeFileName, NamesNoDevice) {
  EXPECT_EQ(safeFileName("Con", "x"), "Con_");
  EXPECT_EQ(safeFileName("nul.tar.gz", "x"), "nul_.tar.gz");
  EXPECT_EQ(safeFileName("COM²!", "x", NameCharacters::Words), "COM²_");
  EXPECT_EQ(safeFileName("console", "x"), "console");
}

TEST(SafeFileName, IsOrdinaryForAnyText) {
  constexpr std::array kPieces = {"aux", "COM", "1", ".",  "..",   " ",  "-",
                                  ":",   "\\",  "/", "海", "\xFF", "\n", "$"};
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text;
    for (auto count = random() % (i % 10 == 0 ? 200 : 5); count > 0; --count)
      text += kPieces[random() % kPieces.size()];
    for (const NameCharacters kept : {NameCharacters::Ascii, NameCharacters::Words}) {
      const std::string name = safeFileName(text, "x", kept);
      EXPECT_TRUE(isOrdinaryName(name) && !isWindowsDeviceName(name + ".png") && name.size() < 200) << name;
      EXPECT_EQ(name.find_first_of("/\\: $"), std::string::npos) << name;
      EXPECT_TRUE(name.front() != '.' && name.front() != '-' && name.back() != '.') << name;
    }
  }
}

}  // namespace
}  // namespace mainimage::test
