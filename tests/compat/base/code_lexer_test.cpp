#include "compat/base/code_lexer.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "compat/base/code_text.h"

namespace mainimage {
namespace {

/// Returns the lexemes other than spaces, separated by '|'.
std::string lexemesOf(std::string_view text, Language language) {
  std::string joined;
  CodeLexer lexer(text, language);
  for (Lexeme lexeme = lexer.next(); lexeme.kind != TokenKind::End; lexeme = lexer.next()) {
    if (lexeme.kind != TokenKind::Space) joined.append(joined.empty() ? "" : "|").append(lexeme.text);
  }
  return joined;
}

TEST(CodeLexer, KeepsCommentsAndCharactersThatTheLanguageLacks) {
  EXPECT_EQ(lexemesOf("a/*/ b */é/=1e-3// c \\\n d\r\n'", Language::Glsl),
            "a|/*/ b */|é|/=|1e-3|// c \\\n d|\r\n|'");
}

TEST(CodeLexer, KnowsTheStringsAndOperatorsOfJavaScript) {
  EXPECT_EQ(lexemesOf(R"($a=>"x\"//y"!==`/*`**[...b] // c)", Language::JavaScript),
            R"($a|=>|"x\"//y"|!==|`/*`|**|[|...|b|]|// c)");
}

TEST(CodeLexer, AnUnclosedCommentRunsToTheEndExceptInUnknownText) {
  EXPECT_EQ(CodeLexer("/* a", Language::Glsl).next().kind, TokenKind::UnclosedComment);
  EXPECT_EQ(withoutComments("a/*b\n*/ src/*.c // d\ne"), "a   \n   src/*.c     \ne");
}

TEST(CodeLexer, CoversAnyTextWithoutGapsOtherThanLineContinuations) {
  constexpr auto kParts = std::to_array<std::string_view>({"/",
                                                           "*",
                                                           "\\",
                                                           "\n",
                                                           "\r",
                                                           " ",
                                                           "\"",
                                                           "`",
                                                           "a",
                                                           "e",
                                                           "0",
                                                           "x",
                                                           ".",
                                                           "-",
                                                           "=",
                                                           "<",
                                                           "é",
                                                           "\x80",
                                                           {"\0", 1}});
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int i = 0; i < 12; ++i) text += kParts.at(random() % kParts.size());
    const auto language = static_cast<Language>(round % 3);
    CodeLexer lexer(text, language);
    for (std::size_t end = 0; end < text.size(); end = lexer.position()) {
      const Lexeme lexeme = lexer.next();
      ASSERT_GT(lexer.position(), end) << text;
      ASSERT_EQ(lexeme.offset + lexeme.text.size(), lexer.position()) << text;
      ASSERT_GE(text.find_first_not_of(language == Language::Glsl ? "\\\r\n" : "", end), lexeme.offset)
          << text;
    }
    ASSERT_EQ(lexer.next().kind, TokenKind::End);
  }
}

}  // namespace
}  // namespace mainimage
