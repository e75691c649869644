#include <gmock/gmock.h>

#include <random>

#include "compat/base/json.h"
#include "compat/base/text.h"

namespace mainimage::test {
namespace {

using namespace std::string_literals;

TEST(Text, DecodesByteOrderMarksAndUtf16) {
  EXPECT_EQ(decodeText("\xEF\xBB\xBFxé"), "xé");
  EXPECT_EQ(decodeText("\xFF\xFEx\0\xE9\0"s), "xé");
  EXPECT_EQ(decodeText("\xFE\xFF\0x\0\xE9"s), "xé");
  EXPECT_EQ(decodeText("x // \xE9\ny // \xE9"), "x // \uFFFD\ny // \uFFFD");
}

TEST(Text, PrintableTextHasNoControlCharacters) {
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

}  // namespace
}  // namespace mainimage::test
