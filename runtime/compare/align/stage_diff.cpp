#include "runtime/compare/align/stage_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "compat/base/text.h"
#include "compat/formats/port/reprint.h"
#include "runtime/compare/align/entry_shapes.h"
#include "runtime/compare/align/match_trees.h"
#include "runtime/compare/align/source_lines.h"
#include "runtime/compare/align/stray_words.h"
#include "runtime/compare/align/switches.h"

namespace mainimage::compare::align {
namespace {

// Numbers this close are the same constant with fewer digits, as 3.1416 is.
constexpr double kRoundedDigitsError = 1e-4;

bool areNearlyEqualNumbers(const glsl::Token& a, const glsl::Token& b) {
  const auto x = glsl::readLiteral(a.text);
  const auto y = glsl::readLiteral(b.text);
  return x && y && x->base == glsl::BaseType::Float && y->base == x->base &&
         std::abs(x->value - y->value) <= kRoundedDigitsError * std::abs(x->value);
}

/// Turns the hunks of a match into edits of the port's tokens.
class ChangeWriter {
 public:
  ChangeWriter(const SyntaxTree& original, const SyntaxTree& port, const TreeMatch& match,
               const SourceLines& originalLines, const SourceLines& portLines)
      : original_(original),
        port_(port),
        match_(match),
        originalLines_(originalLines),
        portLines_(portLines) {}

  [[nodiscard]] std::vector<Change> write() const {
    std::vector<Change> changes;
    std::multimap<int, int> declaring;  // From a symbol to the changes that declare it.
    for (const auto& entry : match_.declarations)
      declaring.emplace(entry.first, static_cast<int>(declaring.size()));
    const auto add = [&](const Hunk& hunk, ChangeKind kind, const std::string& text) {
      Change& change = changes.emplace_back(placed(hunk, kind, text));
      for (int word = hunk.original.begin; word < hunk.original.end; ++word) {
        const auto [first, last] = declaring.equal_range(original_.words[word].symbol);
        for (auto each = first; each != last; ++each) change.needs.push_back(each->second);
      }
    };
    for (const auto& [symbol, hunk] : match_.declarations)
      add(hunk, ChangeKind::Declaration, declarationOf(symbol, hunk.original));
    for (const Hunk& hunk : match_.hunks) add(hunk, kindOf(hunk), spell(hunk.original));
    for (const Hunk& guess : guessStrayWords(original_, port_, match_)) {
      if (kindOf(guess) != ChangeKind::OtherWord) continue;
      add(guess, ChangeKind::OtherWord, spell(guess.original));
      changes.back().isExclusive = true;
    }
    return changes;
  }

 private:
  [[nodiscard]] ChangeKind kindOf(const Hunk& hunk) const {
    if (hunk.original.size() == 1 && hunk.port.size() == 1) {
      // A name that only one side has stands for code that is written elsewhere.
      const int original = original_.words[hunk.original.begin].symbol;
      const int port = port_.words[hunk.port.begin].symbol;
      const bool isRewritten =
          (original != kNone && match_.names[original] == kNone) ||
          (port != kNone && std::ranges::count(match_.names, port) == 0) ||
          areNearlyEqualNumbers(original_.tokenOf(hunk.original.begin), port_.tokenOf(hunk.port.begin));
      return isRewritten ? ChangeKind::Rewritten : ChangeKind::OtherWord;
    }
    if (hunk.port.size() == 0 && (hunk.isWholeStatement || hunk.original.size() == 1))
      return ChangeKind::Missing;
    if (hunk.original.size() == 0 && (hunk.isWholeStatement || hunk.port.size() == 1))
      return ChangeKind::Extra;
    return ChangeKind::Rewritten;
  }

  [[nodiscard]] std::string spell(Range words) const {
    std::string text;
    for (int index = words.begin; index < words.end; ++index) {
      const glsl::Token& token = original_.tokenOf(index);
      const int symbol = original_.words[index].symbol;
      const bool isRenamed = symbol != kNone && match_.names[symbol] != kNone;
      if (index > words.begin && isApartFromPrevious(index)) text += ' ';
      text += isRenamed ? port_.symbols[match_.names[symbol]].name : token.text;
    }
    return text;
  }

  /// Tokens that a macro has put side by side must not merge.
  [[nodiscard]] bool isApartFromPrevious(int word) const {
    const glsl::Token& token = original_.tokenOf(word);
    const glsl::Token& previous = original_.tokenOf(word - 1);
    const bool areWords = token.kind != TokenKind::Symbol && previous.kind != TokenKind::Symbol;
    const bool areSigns = (token.is("+") || token.is("-")) && previous.text.ends_with(token.text);
    return token.followsSpace || areWords || areSigns;
  }

  [[nodiscard]] std::string declarationOf(int symbol, Range words) const {
    const glsl::Variable* variable = original_.variableOf(symbol);
    if (variable == nullptr) return spell(words);
    return fmt::format("{}{} {};", variable->isConst ? "const " : "",
                       original_.program.describe(variable->listType), spell(words));
  }

  [[nodiscard]] Change placed(const Hunk& hunk, ChangeKind kind, const std::string& text) const {
    // Where the port has extra words within a statement, the original's word before them is on the right
    // line.
    const bool isWithin = hunk.original.size() == 0 && !hunk.isWholeStatement;
    const glsl::Token& source = original_.tokenOf(hunk.original.begin - (isWithin ? 1 : 0));
    Change change{.kind = kind,
                  .text = text,
                  .order = hunk.original.begin,
                  .statement = hunk.statement,
                  .isReachable = hunk.isReachable,
                  .originalLine = originalLines_.lineOf(source)};
    if (hunk.port.size() > 0) {
      change.tokens = {port_.words[hunk.port.begin].token, port_.words[hunk.port.end - 1].token};
    } else {
      chooseInsertionPoint(change, hunk);
    }
    const glsl::Token& anchor = port_.program.tokens[change.tokens.first];
    if (change.portLine.line == 0) change.portLine = portLines_.lineOf(anchor);
    change.portColumn = portLines_.columnOf(anchor);
    return change;
  }

  /// The text joins the neighbour that it is written with in the original: in one macro, or on one line.
  void chooseInsertionPoint(Change& change, const Hunk& hunk) const {
    const glsl::Token& first = original_.tokenOf(hunk.original.begin);
    const int previousToken = port_.words[hunk.port.begin - 1].token;
    // A statement goes before any qualifier of the next one.
    const int nextToken = hunk.isWholeStatement ? previousToken + 1 : port_.words[hunk.port.begin].token;
    const glsl::Token& previous = port_.program.tokens[previousToken];
    const glsl::Token& next = port_.program.tokens[nextToken];
    const bool isInMacro = originalLines_.isFromMacro(first) && hunk.isWholeStatement;
    const auto suits = [&](const glsl::Token& neighbor) {
      return neighbor.place.piece > 0 && portLines_.isFromMacro(neighbor) == isInMacro;
    };
    const int linesDown =
        change.kind == ChangeKind::Declaration || (hunk.isWholeStatement && first.place.line == 0)
            ? 1
            : first.place.line - original_.tokenOf(hunk.original.begin - 1).place.line;
    const bool needsSpaceAfter = isApartFromPrevious(hunk.original.end) && !next.followsSpace;
    const bool goesBefore = suits(previous) == suits(next) ? linesDown != 0 || needsSpaceAfter : suits(next);
    const glsl::Token& anchor = goesBefore ? next : previous;
    change.mode = goesBefore ? Change::Mode::InsertBefore : Change::Mode::InsertAfter;
    change.tokens.first = change.tokens.last = goesBefore ? nextToken : previousToken;

    const bool hasOwnLine = hunk.isWholeStatement && previous.place != next.place && linesDown != 0 &&
                            !portLines_.isFromMacro(anchor);
    const int joint = goesBefore ? hunk.original.end : hunk.original.begin;
    const std::string separator = hasOwnLine ? '\n' + portLines_.indentOf(anchor)
                                  : hunk.isWholeStatement || isApartFromPrevious(joint) ? " "
                                                                                        : "";
    change.text = goesBefore ? change.text + separator : separator + change.text;
    // Comments and empty lines may lie between the neighbours.
    if (hasOwnLine && previous.place.piece == next.place.piece && linesDown > 0)
      change.portLine = {next.place.piece, std::min(previous.place.line + linesDown, next.place.line)};
  }

  const SyntaxTree& original_;
  const SyntaxTree& port_;
  const TreeMatch& match_;
  const SourceLines& originalLines_;
  const SourceLines& portLines_;
};

int wordCountOf(const SyntaxTree& tree) {
  int count = 0;
  for (const Node& global : tree.globals) count += global.words.size();
  return count;
}

std::vector<std::string> withLineChanged(std::vector<std::string> pieces, const Change& change) {
  std::string& text = pieces[change.portLine.piece];
  const std::string_view line = splitLines(text)[change.portLine.line - 1];
  const bool inserts = change.mode == Change::Mode::InsertLine;
  text.replace(line.data() - text.data(), inserts ? 0 : line.size(),
               inserts ? change.text + '\n' : change.text);
  return pieces;
}

}  // namespace

StageDiff diffStages(TracedStage original, TracedStage port, PassKind kind) {
  const SyntaxTree portTree(port.parsed.program, port.parsed.entry);
  const SourceLines originalLines(original.parsed.trace);
  const SourceLines portLines(port.parsed.trace);
  StageDiff best;
  const auto consider = [&](const ParsedStage& shape) {
    const SyntaxTree tree(shape.program, shape.entry);
    const TreeMatch match = matchTrees({tree, original.uniforms}, {portTree, port.uniforms});
    const auto matched =
        static_cast<double>(std::count(match.isMatchedInPort.begin(), match.isMatchedInPort.end(), true));
    const double similarity = 2 * matched / (wordCountOf(tree) + wordCountOf(portTree));
    if (similarity <= best.similarity) return;
    best = {ChangeWriter(tree, portTree, match, originalLines, portLines).write(), {}, similarity};
    for (int word = 0; word < std::ssize(portTree.words); ++word) {
      const glsl::Token& token = portTree.tokenOf(word);
      if (!match.isMatchedInPort[word] && token.kind != TokenKind::Symbol)
        best.unmatchedLines.push_back(token.place);
    }
  };
  const std::string& portEntry = port.parsed.program.functions[port.parsed.entry].name;
  const std::vector<ParsedStage> shapes = entryShapesOf(original.parsed, kind, portEntry);
  if (shapes.empty() || portEntry != "main") consider(original.parsed);
  for (const ParsedStage& shape : shapes) consider(shape);
  std::ranges::move(diffSwitches(original.parsed.trace, port.parsed.trace), std::back_inserter(best.changes));
  return best;
}

std::vector<std::string> applyChanges(const ParsedStage& port, const std::vector<Change>& changes,
                                      const std::set<int>& chosen) {
  if (const Change& first = changes[*chosen.begin()]; first.kind == ChangeKind::Switch)
    return withLineChanged(port.trace.pieces, first);
  std::vector<int> ordered(chosen.begin(), chosen.end());
  std::ranges::stable_sort(ordered, {}, [&](int index) { return changes[index].order; });

  std::map<int, glsl::TokenEdit> edited;
  const auto editOf = [&](int token) -> glsl::TokenEdit& {
    return edited.try_emplace(token, glsl::TokenEdit{.text = port.program.tokens[token].text}).first->second;
  };
  for (const int index : ordered) {
    const Change& change = changes[index];
    if (change.mode == Change::Mode::InsertBefore) editOf(change.tokens.first).before += change.text;
    if (change.mode == Change::Mode::InsertAfter) editOf(change.tokens.first).after += change.text;
    for (int token = change.tokens.first; change.mode == Change::Mode::Replace && token <= change.tokens.last;
         ++token)
      editOf(token).text = token == change.tokens.first ? change.text : "";
  }

  std::vector<glsl::TokenEdit> traced;
  for (const auto& step : port.trace.steps) {
    for (const glsl::Token& token : step.made) traced.push_back({.text = token.text});
  }
  const std::vector<int> positions = porting::positionsInTrace(port.trace, port.program.tokens);
  for (const auto& [token, edit] : edited) {
    // The insertions bring their own spacing.
    if (positions[token] != kNone) traced[positions[token]].text = edit.before + edit.text + edit.after;
  }
  return porting::Reprinter(port.trace, traced).print(porting::MacroHandling::Edited);
}

}  // namespace mainimage::compare::align
