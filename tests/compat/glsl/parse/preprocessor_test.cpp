#include "compat/glsl/parse/preprocessor.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "compat/glsl/parse/lexer.h"
#include "compat/glsl/parse/macros.h"

namespace mainimage::glsl {
namespace {

std::string joined(const Tokens& tokens) {
  std::string text;
  for (const Token& token : tokens)
    text += token.kind == TokenKind::End ? "" : (text.empty() ? "" : " ") + token.text;
  return text;
}

std::string expanded(std::string_view text) {
  return joined(preprocess({&text, 1}));
}

std::string refusalOf(std::string_view text) {
  try {
    return "accepted as " + expanded(text);
  } catch (const CodeError& error) {
    return fmt::format("{} at {}", error.id, error.place.line);
  }
}

TEST(Lexer, TakesTheLongestToken) {
  EXPECT_EQ(joined(lex("a+++b<<=1.e-3f^^.5-0x1E+2 x.y")), "a ++ + b <<= 1.e-3f ^^ .5 - 0x1E + 2 x . y");
}

TEST(Lexer, JoinsContinuedLinesEvenInNamesAndComments) {
  EXPECT_EQ(joined(lex("fl\\\noat // one \\\r\n still the comment\n x")), "float x");
}

TEST(Lexer, CountsEveryKindOfLineEnd) {
  const Tokens tokens = lex("a\rb\r\nc /*\n*/ d\\\n e");
  std::vector<int> lines;
  for (const Token& token : tokens) lines.push_back(token.place.line);
  EXPECT_THAT(lines, testing::ElementsAre(1, 2, 3, 4, 5));
}

TEST(Lexer, AnySpacingAndContinuationGivesTheSameTokens) {
  const std::vector<std::string> words = {"a1", "_b", "1.5e+3", "0xFFu", "<<=", "++",
                                          "-",  "/",  "*",      "(",     "==",  "."};
  const std::vector<std::string> gaps = {" ", "\t", "\r\n", " /* * / */", " // x\n", " \\\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string plain;
    std::string spaced;
    for (int i = 0; i < 12; ++i) {
      std::string word = words[random() % words.size()];
      plain += (i == 0 ? "" : " ") + word;
      if (random() % 3 == 0) word.insert(random() % word.size(), "\\\n");
      spaced += word + gaps[random() % gaps.size()];
    }
    ASSERT_EQ(joined(lex(spaced)), plain) << spaced;
  }
}

TEST(Preprocessor, ExpandsArgumentsAndRescans) {
  EXPECT_EQ(expanded("#define A(x, y) x + B(y)\n#define B(z) (z * z)\n#define C A\nC(f(1, 2),\n B(3))"),
            "f ( 1 , 2 ) + ( ( 3 * 3 ) * ( 3 * 3 ) )");
}

TEST(Preprocessor, NeverExpandsAMacroWithinItself) {
  EXPECT_EQ(expanded("#define t (t * 3.)\n#define a b\n#define b a\n#define id(x) x\nt a id(t)"),
            "( t * 3. ) a ( t * 3. )");
}

TEST(Preprocessor, AMacroWithParametersNeedsParentheses) {
  EXPECT_EQ(expanded("#define f(x) [x]\n#define g (x)\n#define n() 7\nf + f (1) f() g n()"),
            "f + [ 1 ] [ ] ( x ) 7");
}

TEST(Preprocessor, AMacroMayLeaveAParenthesisOpen) {
  EXPECT_EQ(expanded("#define f(x) <x>\n#define open f(1 +\nopen 2)"), "< 1 + 2 >");
}

TEST(Preprocessor, TokensFromMacrosDoNotMerge) {
  EXPECT_EQ(expanded("#define m -\n-m-x"), "- - - x");
}

TEST(Preprocessor, PastesArgumentsAsWritten) {
  EXPECT_EQ(expanded("#define N 2\n#define cat(a, b) a##b a##_##b b\ncat(v, N) cat(, x y)"),
            "vN v_N 2 x y _x y x y");
}

TEST(Preprocessor, TakesOneBranch) {
  EXPECT_EQ(expanded("#define N 2\n#if N > 2 || defined X\na\n#elif defined(N) && !(N % 2) && 1 << N == "
                     "4\nb\n#else\nc\n#endif"),
            "b");
  EXPECT_EQ(expanded("#if 0\n#if 1\n@ 'é\n#else\n#nonsense\n#endif\n#else\nyes\n#endif"), "yes");
  EXPECT_EQ(expanded("#define X\n#undef X\n#ifndef X\nyes\n#endif"), "yes");
}

TEST(Preprocessor, LineNumbersRunOnThroughThePieces) {
  const std::vector<std::string_view> pieces = {"\n\n", "__LINE__\n", "__LINE__\n#line 7\n__LINE__"};
  EXPECT_EQ(joined(preprocess(pieces, {.firstLineNumber = 54, .firstCountedPiece = 1})), "54 56 7");
}

TEST(Preprocessor, NamesTheLineOfAnError) {
  EXPECT_EQ(refusalOf("\n#if 1\nx"), "directive at 2");
  EXPECT_EQ(refusalOf("#endif"), "directive at 1");
  EXPECT_EQ(refusalOf("#define A 1\n#define A 1\n#define A 2"), "directive at 3");
  EXPECT_EQ(refusalOf("#include \"/etc/passwd\""), "directive at 1");
  EXPECT_EQ(refusalOf("#define f(a) a\n\nf(1, 2)"), "macro at 3");
  EXPECT_EQ(refusalOf("#define f(a) a\nf(1"), "macro at 2");
  EXPECT_EQ(refusalOf("x\n/* y"), "syntax at 2");
}

TEST(Preprocessor, RefusesRunawayMacros) {
  std::string doubling = "#define M0\n";
  for (int i = 1; i <= 40; ++i) doubling += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
  EXPECT_EQ(refusalOf(doubling + "M40"), "too-large at 42");

  std::string nested = "#define f(x) x\n";
  for (int i = 0; i < 1500; ++i) nested += "f(";
  EXPECT_EQ(refusalOf(nested + std::string(1500, ')')), "too-deep at 2");

  std::string chain = "#define M a";
  for (int i = 0; i < 10'000; ++i) chain += "##a";
  EXPECT_EQ(refusalOf(chain + "\nM"), "too-large at 2");
}

TEST(Preprocessor, CountsLongArgumentsAndPastesThatGiveNoTokens) {
  MacroTable table;
  table.macros["drop"] = std::make_shared<Macro>(Macro{.takesArguments = true, .parameters = {"x"}});
  table.macros["joints"] = std::make_shared<Macro>(Macro{.body = lex("## ## ##")});
  EXPECT_EQ(joined(expandMacros(table, lex("drop(" + std::string(3200, 'a') + ") joints"))), "");
  EXPECT_EQ(table.tokenCount, 101U + 3U);
}

}  // namespace
}  // namespace mainimage::glsl
