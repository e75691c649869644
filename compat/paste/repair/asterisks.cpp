#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "compat/base/code_text.h"
#include "compat/base/pattern.h"
#include "compat/paste/repair/repairs.h"
#include "compat/paste/repair/symbol_table.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxAmbiguities = 10;
constexpr std::size_t kMaxStatementLength = 400;
// Each search reads all earlier code. After this many, every candidate counts as ambiguous.
constexpr int kMaxSearches = 200;

/// An asterisk or underscore to restore.
struct Mark {
  char character = '*';
  bool isClear = false;  // The missing character cannot be explained by an ordinary typo.
};

class MarkFinder {
 public:
  MarkFinder(const Code& code, std::string_view provided)
      : code_(code), uncommented_(withoutComments(textOf(code))) {
    static const Pattern outsideProgram(
        R"((?s)(?:\A|\bEND(?:CG|HLSL)\b).*?(?:\b(?:CG|HLSL)(?:PROGRAM|INCLUDE)\b|\z))");
    static const Pattern comment(R"((?:^|[;{}])[ \t]*/()[^/;{}]*[a-zA-Z][^/;{}]*()/[ \t]*$)");
    const auto blank = [](const Match& match) { return std::string(match[0].size(), ' '); };
    if (countWord(uncommented_, "ENDCG") + countWord(uncommented_, "ENDHLSL") > 0)
      uncommented_ = outsideProgram.replace(uncommented_, blank);
    for (const Match& match : comment.findAll(uncommented_)) {
      const std::size_t open = match[1].data() - uncommented_.data();
      const std::size_t close = match[2].data() - uncommented_.data();
      marks_[open] = marks_[close] = {.isClear = true};
      std::fill(&uncommented_[open - 1], &uncommented_[close] + 1, ' ');
    }
    symbols_.addDeclarations(provided);
    symbols_.addDeclarations(uncommented_);
    chunks_ = chunksOf(uncommented_);
  }

  Restoration restore() {
    findMarks();
    const auto clearCount =
        std::ranges::count_if(marks_, [](const auto& mark) { return mark.second.isClear; });
    // If every mark could be a typo, they are restored only if their count is even and none is at a space.
    const bool isUnspaced =
        std::ranges::none_of(marks_, [&](const auto& mark) { return uncommented_[mark.first] == ' '; });
    if (clearCount == 0 && (!isUnspaced || marks_.size() % 2 == 1)) return {};
    findTracelessLosses();
    Restoration restoration{code_, {}, clearCount > 0, std::move(ambiguities_)};
    std::size_t start = 0;
    auto mark = marks_.begin();
    for (CodePiece& piece : restoration.code) {
      std::string text;
      int line = piece.firstLine;
      for (std::size_t at = 0; at <= piece.text.size(); ++at) {
        if (mark != marks_.end() && mark->first == start + at) {
          text += (mark++)->second.character;
          restoration.repairs.push_back({text.back() == '*' ? "Restored asterisks that Markdown removed."
                                                            : "Restored underscores that Markdown removed.",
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

  void addAmbiguity(std::size_t offset, std::string message) {
    if (ambiguities_.size() < kMaxAmbiguities)
      ambiguities_.push_back({.id = "ambiguous-asterisks",
                              .message = std::move(message),
                              .location = locateOffset(code_, offset)});
  }

  void findMarks() {
    std::vector<bool> closesValue;  // It has an entry for each open bracket.
    bool followsValue = false;
    WordKind lastKind = WordKind::Unknown;
    for (std::size_t i = 0; i < chunks_.size(); ++i) {
      const Chunk& chunk = chunks_[i];
      const bool isCalled = textAt(i + 1) == "(";
      const WordKind kind = chunk.isDirective ? WordKind::Keyword
                            : chunk.isRun     ? splitRun(chunk, isCalled)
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
          marks_[chunks_[i - 1].end() + gap / 2] = {.isClear = !isSigned && (gap == 2 || isTight)};
      }
      followsValue = kind == WordKind::Value;
      if (chunk.text == "(" || chunk.text == "[") {
        const bool isOfStatement = lastKind == WordKind::Keyword && textAt(i - 1) != "return";
        const bool isCast =
            textAt(i + 2) == ")" && symbols_.kindOf(textAt(i + 1)) == WordKind::Type;  // Only HLSL has casts.
        closesValue.push_back(chunk.text == "(" ? !isOfStatement && !isCast
                                                : lastKind != WordKind::Type && !chunk.startsLine);
      } else if ((chunk.text == ")" || chunk.text == "]") && !closesValue.empty()) {
        followsValue = closesValue.back();
        closesValue.pop_back();
      }
      lastKind = kind;
    }
  }

  /// Marks the characters missing from a run such as "x10.0", and returns the kind of its last factor.
  WordKind splitRun(const Chunk& chunk, bool isCalled) {
    const std::string name = symbols_.withUnderscores(chunk.text.substr(0, chunk.text.find('.')));
    if (!name.empty()) {
      std::size_t at = chunk.start;
      for (const char c : name) {
        if (c == '_' && uncommented_[at] != '_') marks_[at] = {'_'};
        at += c == '_' ? 0 : 1;
      }
      return symbols_.kindOf(name);
    }
    if (chunk.text.ends_with(".length")) return WordKind::Unknown;
    const auto readings = symbols_.factorsOf(chunk.text, isCalled);
    if (readings.empty()) return WordKind::Unknown;
    if (readings.size() > 1) {
      addAmbiguity(
          chunk.start,
          fmt::format(
              "Markdown removed asterisks here, and '{}' may have been {} or {}. Put them back by hand.",
              chunk.text, fmt::join(readings[0], "*"), fmt::join(readings[1], "*")));
    }
    for (const std::string_view factor : std::span(readings[0]).subspan(1)) {
      const bool isDecimal = factor[0] <= '9' && factor.find('.') != std::string::npos;
      marks_[factor.data() - uncommented_.data()] = {.isClear = isDecimal};
    }
    const WordKind kind = symbols_.kindOf(readings[0].back());
    return kind == WordKind::Unknown ? WordKind::Value : kind;
  }

  [[nodiscard]] std::ptrdiff_t asterisksIn(std::size_t start, std::size_t end) const {
    return std::count_if(marks_.lower_bound(start), marks_.lower_bound(end),
                         [](const auto& mark) { return mark.second.character == '*'; });
  }

  /// Markdown removes asterisks in pairs within a paragraph, and some leave no trace, as when "*=" becomes
  /// "=". Such places are reported as ambiguous if one could pair with an unpaired asterisk or with one in a
  /// comment, or if two could pair with each other.
  void findTracelessLosses() {
    static const Pattern paragraph(R"((?:[ \t]*\S.*\n)+)");
    const std::string text = textOf(code_);
    for (const Match& lines : paragraph.findAll(text)) {
      const std::vector<std::size_t> candidates = candidatesIn(lines.start, lines.end);
      if (candidates.empty()) continue;
      const std::ptrdiff_t count = asterisksIn(lines.start, lines.end);
      const bool mayHideOne = count == 0 ? mayOpenAndClose(candidates)
                                         : count % 2 == 1 || candidates.size() > 1 ||
                                               hasCodeInComment(text, lines.start, lines.end);
      if (!mayHideOne) continue;
      for (const std::size_t at : candidates) {
        addAmbiguity(
            at,
            "Markdown removed asterisks, and some leave no trace: an '=' here may have been '*=', a '-' may "
            "have been '*-', or 2.0f may have been 2.0*f. Copy the code from its original source.");
      }
    }
  }

  /// A comment with only words is assumed to have had no asterisk.
  [[nodiscard]] bool hasCodeInComment(std::string_view text, std::size_t start, std::size_t end) const {
    constexpr std::string_view kSigns = "()=;0123456789";
    for (std::size_t at = start; at < end; ++at) {
      if (text[at] != uncommented_[at] && kSigns.find(text[at]) != std::string_view::npos) return true;
    }
    return false;
  }

  /// Markdown opens emphasis with the asterisk of "a *= ", and closes it with that of "b*= ".
  [[nodiscard]] bool mayOpenAndClose(const std::vector<std::size_t>& assignments) const {
    const auto isSpaced = [&](std::size_t pastSign) { return uncommented_[pastSign - 2] == ' '; };
    return !std::all_of(std::ranges::find_if(assignments, isSpaced), assignments.end(), isSpaced);
  }

  /// Finds where an asterisk may have been removed without leaving a syntax error. Unlikely places count only
  /// if the line or paragraph has an odd number of restored asterisks.
  [[nodiscard]] std::vector<std::size_t> candidatesIn(std::size_t start, std::size_t end) {
    static const Pattern silent(
        R"((?:^|[;{}),])[ \t]*(\w+)[\w.\[\]]*[ \t]*=[^=]|[\w.)]-[\w.(]|\.[xyzw]{2,}\.[xyzw]|\d\.\d*(f)\b)");
    const bool isOdd = asterisksIn(start, end) % 2 == 1;
    std::vector<std::size_t> candidates;
    std::size_t lineEnd = 0;
    bool isLineOdd = false;
    for (const Match& match : silent.findAll(std::string_view(uncommented_).substr(start, end - start))) {
      const std::size_t at = start + match.end - 1;
      if (at >= lineEnd) {
        lineEnd = uncommented_.find('\n', at);
        isLineOdd = asterisksIn(uncommented_.rfind('\n', at) + 1, lineEnd) % 2 == 1;
      }
      const std::string_view target = match[1];
      if (!match[2].empty() && symbols_.kindOf("f") != WordKind::Value) continue;
      if (!isOdd && !isLineOdd && (target.empty() || isReadFrom(at, target))) continue;
      if (target.empty() || isAssignedBefore(start + match.start, target)) candidates.push_back(at);
      if (candidates.size() == kMaxAmbiguities) break;
    }
    return candidates;
  }

  /// Whether the rest of the statement reads the variable, which is rare after "*=".
  [[nodiscard]] bool isReadFrom(std::size_t offset, std::string_view name) const {
    const std::string_view rest = std::string_view(uncommented_).substr(offset, kMaxStatementLength);
    const std::size_t end = offset + std::min(rest.find(';'), rest.size());
    const auto isBoundary = [&](std::size_t at, char outside) {
      return marks_.contains(at) || !isWordCharacter(outside);
    };
    for (std::size_t at = offset; at + name.size() <= end; ++at) {
      const std::size_t past = at + name.size();
      if (uncommented_.compare(at, name.size(), name) == 0 && isBoundary(at, uncommented_[at - 1]) &&
          isBoundary(past, uncommented_[past]))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool isAssignedBefore(std::size_t offset, std::string_view variable) {
    if (++searchCount_ > kMaxSearches) return true;
    const Pattern given(
        fmt::format(R"(\b{0}[.\w\[\]]*\s*[-+*/]?=[^=]|[(,]\s*(in\s+|inout\s+)?\w+\s+{0}\b)", variable));
    return given.isIn(std::string_view(uncommented_).substr(0, offset));
  }

  const Code& code_;
  std::string uncommented_;
  SymbolTable symbols_;
  std::vector<Chunk> chunks_;
  std::map<std::size_t, Mark> marks_;  // The key is the offset before which the mark is inserted.
  Diagnostics ambiguities_;
  int searchCount_ = 0;
};

}  // namespace

Restoration restoreAsterisks(const Code& code, std::string_view provided) {
  return MarkFinder(code, provided).restore();
}

}  // namespace mainimage
