#include "compat/paste/repair/repairs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/paste/repair/symbol_table.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxDoubts = 10;
constexpr std::size_t kMaxStatementLength = 400;
constexpr int kMaxSearches = 200;  // Each reads all the code before it. Past that, doubt is the safe answer.

/// A mark to put back.
struct Mark {
  char character = '*';
  bool isPlain = false;  // No slip of an author's looks like its loss.
};

class MarkFinder {
 public:
  MarkFinder(const Code& code, std::string_view provided)
      : code_(code), bare_(withoutComments(textOf(code))) {
    static const Pattern outsideProgram(
        R"((?s)(?:\A|\bEND(?:CG|HLSL)\b).*?(?:\b(?:CG|HLSL)(?:PROGRAM|INCLUDE)\b|\z))");
    static const Pattern comment(R"((?:^|[;{}])[ \t]*/()[^/;{}]*[a-zA-Z][^/;{}]*()/[ \t]*$)");
    const auto blank = [](const Match& match) { return std::string(match[0].size(), ' '); };
    if (countWord(bare_, "ENDCG") + countWord(bare_, "ENDHLSL") > 0)
      bare_ = outsideProgram.replace(bare_, blank);
    for (const Match& match : comment.findAll(bare_)) {
      const std::size_t open = match[1].data() - bare_.data();
      const std::size_t close = match[2].data() - bare_.data();
      marks_[open] = marks_[close] = {.isPlain = true};
      std::fill(&bare_[open - 1], &bare_[close] + 1, ' ');
    }
    words_.learn(provided);
    words_.learn(bare_);
    chunks_ = chunksOf(bare_);
  }

  Restoration restore() {
    findMarks();
    const auto plainCount =
        std::ranges::count_if(marks_, [](const auto& mark) { return mark.second.isPlain; });
    // Without a plain sign, only products that were written without spaces and went in pairs count.
    const bool isGlued =
        std::ranges::none_of(marks_, [&](const auto& mark) { return bare_[mark.first] == ' '; });
    if (plainCount == 0 && (!isGlued || marks_.size() % 2 == 1)) return {};
    doubtTracelessLosses();
    Restoration restoration{code_, {}, plainCount > 0, std::move(doubts_)};
    std::size_t start = 0;
    auto mark = marks_.begin();
    for (CodePiece& piece : restoration.code) {
      std::string text;
      int line = piece.firstLine;
      for (std::size_t at = 0; at <= piece.text.size(); ++at) {
        if (mark != marks_.end() && mark->first == start + at) {
          text += (mark++)->second.character;
          restoration.repairs.push_back({text.back() == '*' ? "put back asterisks that Markdown ate"
                                                            : "put back underscores that Markdown ate",
                                         line});
        }
        if (at == piece.text.size()) break;
        text += piece.text[at];
        line += text.back() == '\n' ? 1 : 0;
      }
      start += piece.text.size() + 1;
      piece.text = std::move(text);
    }
    return restoration;
  }

 private:
  [[nodiscard]] std::string_view textAt(std::size_t index) const {
    return index < chunks_.size() ? chunks_[index].text : "";
  }

  void doubt(std::size_t offset, std::string message) {
    if (doubts_.size() < kMaxDoubts)
      doubts_.push_back({.id = "ambiguous-asterisks",
                         .message = std::move(message),
                         .location = locateOffset(code_, offset)});
  }

  void findMarks() {
    std::vector<bool> closesValue;  // For each open bracket.
    bool followsValue = false;
    WordKind lastKind = WordKind::Unknown;
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      const Chunk& chunk = chunks_[i];
      const bool isCalled = textAt(i + 1) == "(";
      const WordKind kind = chunk.isHead  ? WordKind::Keyword
                            : chunk.isRun ? splitRun(chunk, isCalled)
                                          : WordKind::Unknown;
      const bool isMember = chunk.text[0] == '.' && chunk.text.size() > 1 && chunk.text[1] > '9';
      const bool isSigned =
          chunk.text == "-" && i + 1 < chunks_.size() && chunks_[i + 1].start == chunk.end();
      const bool startsValue =
          chunk.text == "(" || (!isMember && (kind == WordKind::Value || kind == WordKind::Function ||
                                              (kind == WordKind::Type && isCalled)));
      if (followsValue && !chunk.startsLine) {
        const std::size_t gap = chunk.start - chunks_[i - 1].end();
        const bool isTight = gap == 0 && (textAt(i - 1) == ")" || chunk.text != "(");
        if (gap <= 2 && (startsValue || (isSigned && gap == 2)))
          marks_[chunks_[i - 1].end() + gap / 2] = {.isPlain = !isSigned && (gap == 2 || isTight)};
      }
      followsValue = kind == WordKind::Value;
      if (chunk.text == "(" || chunk.text == "[") {
        const bool isOfStatement = lastKind == WordKind::Keyword && textAt(i - 1) != "return";
        const bool isCast =
            textAt(i + 2) == ")" && words_.kindOf(textAt(i + 1)) == WordKind::Type;  // Of HLSL.
        closesValue.push_back(chunk.text == "(" ? !isOfStatement && !isCast
                                                : lastKind != WordKind::Type && !chunk.startsLine);
      } else if ((chunk.text == ")" || chunk.text == "]") && !closesValue.empty()) {
        followsValue = closesValue.back();
        closesValue.pop_back();
      }
      lastKind = kind;
    }
  }

  /// Marks the seams within a run, and returns what its last factor is.
  WordKind splitRun(const Chunk& chunk, bool isCalled) {
    const std::string name = words_.withUnderscores(chunk.text.substr(0, chunk.text.find('.')));
    if (!name.empty()) {
      std::size_t at = chunk.start;
      for (const char c : name) {
        if (c == '_' && bare_[at] != '_') marks_[at] = {'_'};
        at += c == '_' ? 0 : 1;
      }
      return words_.kindOf(name);
    }
    if (chunk.text.ends_with(".length")) return WordKind::Unknown;
    const auto readings = words_.factorsOf(chunk.text, isCalled);
    if (readings.empty()) return WordKind::Unknown;
    if (readings.size() > 1) {
      doubt(chunk.start, fmt::format("Markdown ate asterisks here, and '{}' may have been {} or {}",
                                     chunk.text, fmt::join(readings[0], "*"), fmt::join(readings[1], "*")));
    }
    for (const std::string_view factor : std::span(readings[0]).subspan(1)) {
      const bool isDecimal = factor[0] <= '9' && factor.find('.') != std::string::npos;
      marks_[factor.data() - bare_.data()] = {.isPlain = isDecimal};
    }
    const WordKind kind = words_.kindOf(readings[0].back());
    return kind == WordKind::Unknown ? WordKind::Value : kind;
  }

  [[nodiscard]] bool hasOddAsterisks(std::size_t start, std::size_t end) const {
    return asterisksIn(start, end) % 2 == 1;
  }

  [[nodiscard]] std::ptrdiff_t asterisksIn(std::size_t start, std::size_t end) const {
    return std::count_if(marks_.lower_bound(start), marks_.lower_bound(end),
                         [](const auto& mark) { return mark.second.character == '*'; });
  }

  /// Asterisks go in pairs within a paragraph, and some leave no trace, as when "*=" became "=". So one such
  /// place may hide the partner of an odd asterisk or of one in a comment, and two may hide a pair.
  void doubtTracelessLosses() {
    static const Pattern paragraph(R"((?:[ \t]*\S.*\n)+)");
    const std::string text = textOf(code_);
    for (const Match& lines : paragraph.findAll(text)) {
      const std::vector<std::size_t> suspects = suspectsIn(lines.start, lines.end);
      if (suspects.empty()) continue;
      const std::ptrdiff_t count = asterisksIn(lines.start, lines.end);
      const bool mayHideOne = count == 0 ? mayOpenAndClose(suspects)
                                         : count % 2 == 1 || suspects.size() > 1 ||
                                               hasCodeInComment(text, lines.start, lines.end);
      if (!mayHideOne) continue;
      for (const std::size_t at : suspects) {
        doubt(at,
              "Markdown ate asterisks, and some leave no trace: an '=' here may have been '*=', a '-' may "
              "have been '*-', or 2.0f may have been 2.0*f");
      }
    }
  }

  /// A comment of plain words will have had no asterisk.
  [[nodiscard]] bool hasCodeInComment(std::string_view text, std::size_t start, std::size_t end) const {
    constexpr std::string_view kSigns = "()=;0123456789";
    for (std::size_t at = start; at < end; ++at) {
      if (text[at] != bare_[at] && kSigns.find(text[at]) != std::string_view::npos) return true;
    }
    return false;
  }

  /// Markdown opens emphasis with the asterisk of "a *= ", and closes it with that of "b*= ".
  [[nodiscard]] bool mayOpenAndClose(const std::vector<std::size_t>& assignments) const {
    const auto isSpaced = [&](std::size_t pastSign) { return bare_[pastSign - 2] == ' '; };
    return !std::all_of(std::ranges::find_if(assignments, isSpaced), assignments.end(), isSpaced);
  }

  /// Where an asterisk may have gone without a trace. Unlikely places count only near an odd one.
  [[nodiscard]] std::vector<std::size_t> suspectsIn(std::size_t start, std::size_t end) {
    static const Pattern silent(
        R"((?:^|[;{}),])[ \t]*(\w+)[\w.\[\]]*[ \t]*=[^=]|[\w.)]-[\w.(]|\.[xyzw]{2,}\.[xyzw]|\d\.\d*(f)\b)");
    const bool isOdd = hasOddAsterisks(start, end);
    std::vector<std::size_t> suspects;
    std::size_t lineEnd = 0;
    bool isLineOdd = false;
    for (const Match& match : silent.findAll(std::string_view(bare_).substr(start, end - start))) {
      const std::size_t at = start + match.end - 1;
      if (at >= lineEnd) {
        lineEnd = bare_.find('\n', at);
        isLineOdd = hasOddAsterisks(bare_.rfind('\n', at) + 1, lineEnd);
      }
      const std::string_view target = match[1];
      if (!match[2].empty() && words_.kindOf("f") != WordKind::Value) continue;
      if (!isOdd && !isLineOdd && (target.empty() || isReadFrom(at, target))) continue;
      if (target.empty() || hasValueAt(start + match.start, target)) suspects.push_back(at);
      if (suspects.size() == kMaxDoubts) break;
    }
    return suspects;
  }

  /// Whether the rest of the statement reads the variable, which that of a "*=" seldom does.
  [[nodiscard]] bool isReadFrom(std::size_t offset, std::string_view name) const {
    const std::string_view rest = std::string_view(bare_).substr(offset, kMaxStatementLength);
    const std::size_t end = offset + std::min(rest.find(';'), rest.size());
    const auto isSeam = [&](std::size_t at, char outside) {
      return marks_.contains(at) || !isWordCharacter(outside);
    };
    for (std::size_t at = offset; at + name.size() <= end; ++at) {
      const std::size_t past = at + name.size();
      if (bare_.compare(at, name.size(), name) == 0 && isSeam(at, bare_[at - 1]) && isSeam(past, bare_[past]))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool hasValueAt(std::size_t offset, std::string_view variable) {
    if (++searchCount_ > kMaxSearches) return true;
    const Pattern given(
        fmt::format(R"(\b{0}[.\w\[\]]*\s*[-+*/]?=[^=]|[(,]\s*(in\s+|inout\s+)?\w+\s+{0}\b)", variable));
    return given.isIn(std::string_view(bare_).substr(0, offset));
  }

  const Code& code_;
  std::string bare_;
  SymbolTable words_;
  std::vector<Chunk> chunks_;
  std::map<std::size_t, Mark> marks_;  // By the offset that each goes before.
  Diagnostics doubts_;
  int searchCount_ = 0;
};

}  // namespace

Restoration restoreAsterisks(const Code& code, std::string_view provided) {
  return MarkFinder(code, provided).restore();
}

}  // namespace mainimage
