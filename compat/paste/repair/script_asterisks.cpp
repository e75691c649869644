#include <algorithm>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/paste/repair/repairs.h"

namespace mainimage {
namespace {

constexpr std::string_view kScriptStatements = "if for while switch catch with";
constexpr std::string_view kOtherScriptKeywords =
    "let var const function class extends return new typeof void delete in of instanceof else do case throw "
    "await async yield static get set import export from as default break continue try finally";

/// Finds where two operands stand side by side on one line, which JavaScript does not allow.
class ScriptGapFinder {
 public:
  explicit ScriptGapFinder(std::string_view text) : text_(text), lexer_(text, Language::JavaScript) {
    for (Lexeme lexeme = lexer_.next(); lexeme.kind != TokenKind::End; lexeme = lexer_.next()) {
      if (!lexeme.isSpaceOrComment()) visit(lexeme);
    }
  }

  std::vector<std::size_t> gaps;       // An asterisk belongs before each of these offsets.
  std::vector<std::size_t> ambiguous;  // These have the form x10.5, which is x*10.5 or x1*0.5.
  bool isCertain = false;              // Some gap cannot be explained by an ordinary typo.

 private:
  void visit(const Lexeme& lexeme) {
    static const Pattern regularExpression(R"(/(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n])*/)");
    static const Pattern factor(R"(((?:\d+\.?\d*|\.\d+))(?:[A-Za-z]{2}|[ac-df-mp-wyzAC-DF-NP-WYZ]))");
    constexpr std::size_t kMaxRegularExpression = 1000;
    const bool isKeyword =
        lexeme.kind == TokenKind::Name && previous_.text != "." &&
        countWord(kScriptStatements, lexeme.text) + countWord(kOtherScriptKeywords, lexeme.text) > 0;
    const bool isOperand = lexeme.kind == TokenKind::Number || (lexeme.kind == TokenKind::Name && !isKeyword);
    if (followsValue_) examineGapBefore(lexeme, isOperand);
    if (lexeme.kind == TokenKind::Number && !lexeme.text.starts_with("0x")) {
      if (const auto match = factor.matchAt(lexeme.text)) add(lexeme.offset + (*match)[1].size(), true);
    }
    if (lexeme.text.starts_with('/') && !followsValue_) {
      if (const auto match = regularExpression.matchAt(text_.substr(lexeme.offset, kMaxRegularExpression)))
        lexer_.seek(lexeme.offset + match->end);
    }
    followsValue_ = isOperand || lexeme.text == "]";
    if (lexeme.text == "(")
      closesValue_.push_back(previous_.kind != TokenKind::Name ||
                             countWord(kScriptStatements, previous_.text) == 0);
    if (lexeme.text == ")" && !closesValue_.empty()) {
      followsValue_ = closesValue_.back();
      closesValue_.pop_back();
    }
    previous_ = lexeme;
  }

  void examineGapBefore(const Lexeme& lexeme, bool isOperand) {
    const std::size_t start = previous_.offset + previous_.text.size();
    const std::string_view gap = text_.substr(start, lexeme.offset - start);
    const bool isSigned = lexeme.text == "-" && text_.substr(lexer_.position(), 1) != " ";
    if (gap.empty() && isOperand && previous_.kind == TokenKind::Name) {
      ambiguous.push_back(start);
    } else if (gap == "  " && (isOperand || isSigned || lexeme.text == "(")) {
      add(start + 1, isOperand);
    } else if ((gap.empty() || gap == " ") &&
               (isOperand || (lexeme.text == "(" && previous_.kind == TokenKind::Number))) {
      add(start, gap.empty());
    }
  }

  void add(std::size_t offset, bool isClear) {
    gaps.push_back(offset);
    isCertain |= isClear;
  }

  std::string_view text_;
  CodeLexer lexer_;
  Lexeme previous_;
  bool followsValue_ = false;
  std::vector<bool> closesValue_;  // It has an entry for each open parenthesis.
};

/// Markdown removes asterisks in pairs within a paragraph, so an odd one had a partner that left no trace.
std::vector<std::size_t> unpairedGaps(std::string_view text, const std::vector<std::size_t>& gaps) {
  static const Pattern paragraph(R"((?:[ \t]*\S.*\n?)+)");
  std::vector<std::size_t> unpaired;
  for (const Match& lines : paragraph.findAll(text)) {
    const auto first = std::ranges::lower_bound(gaps, lines.start);
    if ((std::ranges::lower_bound(gaps, lines.end) - first) % 2 == 1) unpaired.push_back(*first);
  }
  return unpaired;
}

}  // namespace

Restoration restoreScriptAsterisks(const Code& script) {
  Restoration restoration{script};
  for (CodePiece& piece : restoration.code) {
    const ScriptGapFinder finder(piece.text);
    if (!finder.isCertain) continue;
    restoration.isCertain = true;
    const std::vector<std::size_t> doubts =
        finder.ambiguous.empty() ? unpairedGaps(piece.text, finder.gaps) : finder.ambiguous;
    if (!doubts.empty()) {
      restoration.ambiguities.push_back(
          {.id = "ambiguous-asterisks",
           .message = "Markdown removed asterisks from this script, and it is not clear where one in this "
                      "paragraph belongs. Copy the script from its original source.",
           .location = locateOffset({piece}, doubts.front())});
    }
    std::string text;
    std::size_t copied = 0;
    int line = piece.firstLine;
    for (const std::size_t gap : finder.gaps) {
      const std::string_view before = std::string_view(piece.text).substr(copied, gap - copied);
      line += static_cast<int>(std::ranges::count(before, '\n'));
      text.append(before).push_back('*');
      copied = gap;
      restoration.repairs.push_back({"Restored asterisks that Markdown removed from the script.", line});
    }
    piece.text = text.append(piece.text, copied);
  }
  return restoration;
}

}  // namespace mainimage
