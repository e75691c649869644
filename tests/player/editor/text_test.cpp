#include <gmock/gmock.h>

#include <random>

#include "player/editor/text/literals.h"
#include "player/editor/text/symbols.h"
#include "player/editor/text/text_commands.h"

namespace mainimage::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

/// One backtick marks the cursor, and two mark a selection.
TextBuffer markedBuffer(std::string text) {
  const std::size_t anchor = text.find('`');
  const std::size_t last = text.rfind('`');
  std::erase(text, '`');
  TextBuffer buffer(text);
  buffer.select(anchor, last == anchor ? anchor : last - 1);
  return buffer;
}

std::string markedText(const TextBuffer& buffer) {
  std::string text = buffer.text();
  if (!buffer.selection().empty()) text.insert(buffer.selection().end, "`");
  return text.insert(buffer.selection().begin, "`");
}

std::string after(const std::string& text, const std::function<void(TextBuffer&)>& command) {
  TextBuffer buffer = markedBuffer(text);
  command(buffer);
  return markedText(buffer);
}

void typeKeys(TextBuffer& buffer, std::string_view keys) {
  for (const char& key : keys) key == '\n' ? breakLine(buffer) : typeText(buffer, {&key, 1});
}

TEST(EditorText, IndentsBlocksAsTheyAreTyped) {
  TextBuffer buffer;
  typeKeys(buffer, "void f() {\nif (a) { // }\nb;\n}\n\n}");
  EXPECT_EQ(buffer.text(), "void f() {\n    if (a) { // }\n    b;\n    }\n\n}");
  EXPECT_EQ(after("\tx;\n\tif (a) {`}", breakLine), "\tx;\n\tif (a) {\n\t\t`\n\t}");
  EXPECT_EQ(after("`a;\n\n  b;\n`c;", indentLines), "`  a;\n\n    b;\n`c;");
  EXPECT_EQ(after("    a;\n        `b;", unindentLines), "    a;\n    `b;");
  EXPECT_EQ(after("    a;\n        `b;", [](TextBuffer& text) { deleteText(text, Motion::Left); }),
            "    a;\n    `b;");
}

TEST(EditorText, CommentsDuplicatesAndMovesLines) {
  EXPECT_EQ(after("  a`;\n\n    b`;\nc;", toggleComment), "  // a`;\n\n  //   b`;\nc;");
  EXPECT_EQ(after("  // a`;\n\n  //b`;", toggleComment), "  a`;\n\n  b`;");
  EXPECT_EQ(after("a\nb`c", duplicateLines), "a\nbc\nb`c");
  EXPECT_EQ(after("a\nb`c", [](TextBuffer& text) { moveLines(text, -1); }), "b`c\na");
}

TEST(EditorText, TreatsEveryScriptAsCharacters) {
  TextBuffer buffer = markedBuffer("中😀e\u0301\xE9\t`x\nabcdefghij");
  EXPECT_EQ(buffer.columnAt(buffer.cursor()), 8);
  buffer.moveByLines(1, false);
  EXPECT_THAT(markedText(buffer), testing::EndsWith("h`ij"));
  buffer.moveByLines(-1, false);
  for (const char* rest : {"中😀e\u0301\xE9`", "中😀e\u0301`", "中😀`", "中`", "`"}) {
    deleteText(buffer, Motion::Left);
    EXPECT_THAT(markedText(buffer), testing::StartsWith(rest));
  }
}

TEST(EditorText, UndoesAWordAtATime) {
  TextBuffer buffer;
  typeKeys(buffer, "float d");
  buffer.undo();
  EXPECT_EQ(markedText(buffer), "float`");
  buffer.redo();
  EXPECT_EQ(markedText(buffer), "float d`");
}

TEST(EditorText, FindsAndReplaces) {
  TextBuffer buffer = markedBuffer("uv = UV + `uvw + uv;");
  EXPECT_EQ(findMatches(buffer, {"uv"}).size(), 4);
  const TextSearch search = {"uv", true, true};
  selectMatch(buffer, search, buffer.cursor());
  replaceMatch(buffer, search, "p");
  EXPECT_EQ(markedText(buffer), "`uv` = UV + uvw + p;");
  replaceAllMatches(buffer, {"uv"}, "uvuv");
  EXPECT_EQ(buffer.text(), "uvuv = uvuv + uvuvw + p;");
  buffer.undo();
  EXPECT_EQ(buffer.text(), "uv = UV + uvw + p;");
}

TEST(EditorText, MatchesBracketsOutsideComments) {
  const TextBuffer buffer("f(a /* ) */ [(1)]) {");
  EXPECT_EQ(findBracketPair(buffer, 1), (std::pair<std::size_t, std::size_t>(1, 17)));
  EXPECT_EQ(findBracketPair(buffer, 18), (std::pair<std::size_t, std::size_t>(17, 1)));
  EXPECT_EQ(findBracketPair(buffer, 20), std::nullopt);
}

TEST(EditorText, AnyEditsCanBeUndoneAndKeepTheTokensRight) {
  const std::string original = "void f() {\n\t/* é */ x = \"a\" + 1.;\n  // y\n}\n";
  const std::array<std::function<void(TextBuffer&)>, 9> commands = {
      breakLine,
      indentLines,
      unindentLines,
      toggleComment,
      duplicateLines,
      [](TextBuffer& text) { moveLines(text, 1); },
      [](TextBuffer& text) { deleteText(text, Motion::WordLeft); },
      [](TextBuffer& text) { deleteText(text, Motion::Right); },
      [](TextBuffer& text) {
        (void)findCompletions({text, text.cursor()}), (void)findDefinition({text, text.cursor()}),
            (void)findCallHelp({text, text.cursor()});
      }};
  constexpr std::string_view kKeys = "/*\\\"#(){};,a1. \n";
  std::mt19937 random(7);
  for (int trial = 0; trial < 50; ++trial) {
    TextBuffer buffer(original);
    for (int edit = 0; edit < 30; ++edit) {
      const std::size_t cursor = random() % (buffer.text().size() + 1);
      buffer.select(cursor + (random() % 4 == 0 ? random() % 9 : 0), cursor);
      random() % 2 == 0 ? commands.at(random() % commands.size())(buffer)
                        : typeKeys(buffer, kKeys.substr(random() % kKeys.size(), 2));
      const TextBuffer fresh(buffer.text());
      ASSERT_TRUE(
          std::ranges::equal(buffer.tokensUpTo(cursor), fresh.tokensUpTo(cursor), std::equal_to<TextRange>()))
          << buffer.text();
    }
    const std::string edited = buffer.text();
    for (int i = 0; i < 99; ++i) buffer.undo();
    ASSERT_EQ(buffer.text(), original);
    for (int i = 0; i < 99; ++i) buffer.redo();
    ASSERT_EQ(buffer.text(), edited);
  }
}

TEST(EditorText, ATrackedRangeFollowsItsText) {
  TextBuffer buffer("a = b * 2.;");
  const auto range = buffer.track({4, 10});
  buffer.replace({4, 4}, "1. + ");
  buffer.replace({13, 15}, "2.5");
  EXPECT_EQ(buffer.textOf(*range), "b * 2.");
  buffer.change({0, buffer.text().size()}, "// b\n" + buffer.text());
  EXPECT_EQ(buffer.textOf(*range), "b * 2.");
}

constexpr const char* kCommonCode =
    "#define SPIN(a) mat2(a)\nstruct Hit { float steps, side; };\nfloat shape(vec3 p, float size) { float "
    "secret; }\n";

std::vector<std::string> completionsOf(const std::string& text) {
  const TextBuffer common(kCommonCode);
  const TextBuffer buffer = markedBuffer(text);
  std::vector<std::string> signatures;
  for (const CodeSymbol& symbol : findCompletions({buffer, buffer.cursor(), {&common}}).symbols)
    signatures.push_back(symbol.signature);
  return signatures;
}

TEST(EditorSymbols, CompletesWhatIsInScope) {
  EXPECT_THAT(completionsOf("void f(vec2 shift) { { int shut; } float a = g(1, b), shine; sh`"),
              ElementsAre("float shine", "vec2 shift", "float shape(vec3 p, float size)"));
  EXPECT_THAT(completionsOf("x = smoo`"), Contains("T smoothstep(T edge0, T edge1, T x)"));
  EXPECT_THAT(completionsOf("x = ires`"), ElementsAre("vec3 iResolution"));
  EXPECT_THAT(completionsOf("x = sp`"), ElementsAre("#define SPIN(a) mat2(a)"));
  EXPECT_THAT(completionsOf("x = hit.s`"), ElementsAre("float side", "float steps"));
  EXPECT_THAT(completionsOf("void f() { for (int slot = 0;;) a(); s`"), Not(Contains("int slot")));
  EXPECT_THAT(completionsOf("// sh`"), IsEmpty());
  EXPECT_THAT(completionsOf("float sh`"), IsEmpty());
}

TEST(EditorSymbols, FindsDefinitionsAndSignatures) {
  const TextBuffer common(kCommonCode);
  TextBuffer buffer =
      markedBuffer("float p; float g(); void f(float p) { shape(vec3(1, 2, `p), g()); } float g() {}");
  const auto definitionOf = [&](const char* use) {
    return findDefinition({buffer, buffer.text().find(use), {&common}}).value();
  };
  EXPECT_EQ(definitionOf("p), g").offset, buffer.text().find("p) {"));
  EXPECT_EQ(definitionOf("g());").offset, buffer.text().find("g() {"));
  EXPECT_EQ(definitionOf("shape").buffer, &common);

  const CallHelp help = findCallHelp({buffer, buffer.text().find("g());"), {&common}}).value();
  ASSERT_THAT(help.signatures, ElementsAre("float shape(vec3 p, float size)"));
  EXPECT_EQ(help.signatures[0].substr(findParameter(help.signatures[0], help.argument).begin),
            " float size)");
  EXPECT_EQ(findCallHelp({buffer, buffer.cursor(), {&common}}).value().argument, 0);
}

std::string afterDragging(const std::string& text, double steps) {
  TextBuffer buffer = markedBuffer(text);
  const AdjustableLiteral number = findNumberAt(buffer, buffer.cursor()).value();
  std::array<double, 4> values = {number.values[0] + steps * number.step()};
  buffer.change(number.range, number.spell(values, number.step()));
  return buffer.text();
}

TEST(EditorLiterals, NumbersKeepTheirTypeAndStyle) {
  EXPECT_EQ(afterDragging("a = `1.;", 25), "a = 1.25;");
  EXPECT_EQ(afterDragging("a = 0.5`f;", 50), "a = 1.0f;");
  EXPECT_EQ(afterDragging("a = -.`5;", 75), "a = .25;");
  EXPECT_EQ(afterDragging("a = b-`.5;", -75), "a = b- -.25;");
  EXPECT_EQ(afterDragging("a = `1e-3;", 1), "a = .0011;");
  EXPECT_EQ(afterDragging("a = `43758.5453;", 1), "a = 43858.5453;");
  EXPECT_EQ(afterDragging("i < `8;", 2), "i < 10;");
  EXPECT_EQ(afterDragging("i ^ `0xFu;", -20), "i ^ 0x0u;");
  EXPECT_EQ(afterDragging("vec2(`2, 1 / 2)", 5), "vec2(2.05, 1 / 2)");
  EXPECT_EQ(afterDragging("vec2(2, `1 / 2)", 5), "vec2(2, 6 / 2)");
}

TEST(EditorLiterals, RecognisesColours) {
  const auto respelled = [](const std::string& text) -> std::string {
    const std::optional<AdjustableLiteral> color = findColorAt(TextBuffer(text), 0);
    if (!color) return "none";
    std::array<double, 4> values = {color->white, color->white / 5, 0, color->values[3]};
    return color->spell(values, color->step());
  };
  EXPECT_EQ(respelled("vec3(1, .5, 0)"), "1.0, .2, .0");
  EXPECT_EQ(respelled("vec4(0.5)"), "1.0, 0.2, 0.0, 0.5");
  EXPECT_EQ(respelled("vec3(20, 30, 200) / 255."), "255, 51, 0");
  EXPECT_EQ(respelled("vec3(0, 2, 4)"), "none");
  EXPECT_EQ(respelled("vec3(1, a, 0)"), "none");
}

}  // namespace
}  // namespace mainimage::test
