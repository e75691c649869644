#include "runtime/compare/align/code_diff.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>

#include "compat/base/text.h"
#include "compat/glsl/emit/translate.h"
#include "runtime/compare/align/sequence.h"

namespace mainimage::compare::align {
namespace {

constexpr double kMinSimilarity = 0.25;

/// Returns the original's pass of the same name, or else the one of the same kind in the same position.
const Pass* counterpartOf(const Shader& original, const Shader& port, std::size_t index) {
  const Pass& pass = port.passes[index];
  const auto named =
      std::ranges::find_if(original.passes, [&](const Pass& each) { return nameOf(each) == nameOf(pass); });
  if (named != original.passes.end()) return &*named;
  return index < original.passes.size() && original.passes[index].kind == pass.kind ? &original.passes[index]
                                                                                    : nullptr;
}

/// Returns the runs of lines that differ, without their `pass` and `original`.
std::vector<Edit> diffLines(const CodePiece& piece, std::string_view changed) {
  const std::vector<std::string_view> before = splitLines(piece.text);
  const std::vector<std::string_view> after = splitLines(changed);
  const auto areEqual = [&](int i, int j) { return before[i] == after[j]; };
  IndexPairs pairs = alignSequences(static_cast<int>(before.size()), static_cast<int>(after.size()), areEqual,
                                    [&](int i, int j) { return areEqual(i, j) ? 1.0 : 0.0; });
  pairs.emplace_back(before.size(), after.size());
  std::vector<Edit> edits;
  int nextBefore = 0;
  int nextAfter = 0;
  for (const auto& [i, j] : pairs) {
    if (i > nextBefore || j > nextAfter) {
      edits.push_back({.port = locate(piece, nextBefore + 1),
                       .removed = {before.begin() + nextBefore, before.begin() + i},
                       .added = {after.begin() + nextAfter, after.begin() + j}});
    }
    nextBefore = i + 1;
    nextAfter = j + 1;
  }
  return edits;
}

}  // namespace

CodeDiff::CodeDiff(const Shader& original, const Shader& port, const std::set<std::string>& passes)
    : original_(original), port_(port) {
  if (original.traits.isCrossCompiled || port.traits.isCrossCompiled) return;
  for (std::size_t index = 0; index < port.passes.size(); ++index) {
    const Pass* counterpart = counterpartOf(original, port, index);
    if (counterpart == nullptr || !passes.contains(nameOf(port.passes[index]))) continue;
    const std::vector<ParsedStage> expected = parseStages(original, *counterpart, true);
    std::vector<ParsedStage> actual = parseStages(port, port.passes[index], true);
    for (std::size_t i = 0; i < std::min(expected.size(), actual.size()); ++i) {
      StageDiff diff =
          diffStages({expected[i], original.uniforms}, {actual[i], port.uniforms}, counterpart->kind);
      if (diff.similarity >= kMinSimilarity)
        stages_.push_back({counterpart, index, std::move(actual[i]), std::move(diff), {}});
    }
  }
  listDifferences();
}

void CodeDiff::listDifferences() {
  std::map<std::tuple<std::string, int, int, Change::Mode, int>, int> byPlace;
  std::set<DifferenceSet> statements;
  for (Stage& stage : stages_) {
    const std::vector<const CodePiece*> pieces = piecesOf(port_, port_.passes[stage.pass]);
    std::map<int, DifferenceSet> byStatement;
    std::map<std::pair<int, Change::Mode>, int> countAtToken;
    for (const Change& change : stage.diff.changes) {
      const auto [piece, line] = change.portLine;
      if (change.kind == ChangeKind::Declaration || piece == 0 || piece > std::ssize(pieces)) {
        stage.differences.push_back(glsl::kNone);
        continue;
      }
      const auto [entry, isNew] = byPlace.try_emplace(
          {pieces[piece - 1]->file, pieces[piece - 1]->firstLine + line, change.portColumn, change.mode,
           countAtToken[{change.tokens.first, change.mode}]++},
          static_cast<int>(kinds_.size()));
      if (isNew) kinds_.push_back(change.kind);
      stage.differences.push_back(entry->second);
      if (change.isReachable)
        (change.isExclusive ? alternatives_ : byStatement[change.statement]).insert(entry->second);
    }
    for (const auto& entry : byStatement) statements.insert(entry.second);
  }
  statements_.assign(statements.begin(), statements.end());
  std::ranges::stable_sort(statements_, {}, [&](const DifferenceSet& differences) {
    ChangeKind likeliest = ChangeKind::Rewritten;
    for (const int difference : differences) likeliest = std::min(likeliest, kinds_[difference]);
    return likeliest;
  });
}

bool CodeDiff::isTypo(const DifferenceSet& differences) const {
  return differences.size() == 1 && kinds_[*differences.begin()] < ChangeKind::Rewritten;
}

bool CodeDiff::isOneWord(const DifferenceSet& differences) const {
  return differences.size() == 1 && kinds_[*differences.begin()] == ChangeKind::OtherWord;
}

bool CodeDiff::differsAt(const Location& inPort) const {
  bool isAligned = false;
  for (const Stage& stage : stages_) {
    const std::vector<const CodePiece*> pieces = piecesOf(port_, port_.passes[stage.pass]);
    const auto isAt = [&](glsl::SourceLine place) {
      return place.piece > 0 && place.piece <= std::ssize(pieces) &&
             pieces[place.piece - 1]->file == inPort.file &&
             pieces[place.piece - 1]->firstLine + place.line - 1 == inPort.line;
    };
    if (std::ranges::any_of(stage.diff.unmatchedLines, isAt) ||
        std::ranges::any_of(stage.diff.changes, isAt, &Change::portLine))
      return true;
    isAligned |= std::ranges::any_of(stage.parsed.program.tokens, isAt, &glsl::Token::place);
  }
  return !isAligned;
}

std::set<int> CodeDiff::Stage::changesOf(const DifferenceSet& chosen) const {
  std::vector<int> pending;
  for (int change = 0; change < std::ssize(differences); ++change) {
    if (chosen.contains(differences[change])) pending.push_back(change);
  }
  std::set<int> changes;
  while (!pending.empty()) {
    const int next = pending.back();
    pending.pop_back();
    const std::vector<int>& needs = diff.changes[next].needs;
    if (changes.insert(next).second) pending.insert(pending.end(), needs.begin(), needs.end());
  }
  return changes;
}

Shader CodeDiff::undo(const DifferenceSet& differences) const {
  // Each pass gets its own copy of Common, since the edits of a macro depend on how the pass uses it.
  Shader undone = port_;
  for (Pass& pass : undone.passes)
    pass.code.insert(pass.code.begin(), port_.common.begin(), port_.common.end());
  undone.common.clear();
  for (const Stage& stage : stages_) {
    const std::set<int> changes = stage.changesOf(differences);
    if (changes.empty()) continue;
    std::vector<std::string> texts = applyChanges(stage.parsed, stage.diff.changes, changes);
    Pass& pass = undone.passes[stage.pass];
    const std::size_t count = std::min(texts.size() - 1, piecesOf(undone, pass).size());
    for (std::size_t i = 0; i < count; ++i) {
      if (texts[i + 1] == stage.parsed.trace.pieces[i + 1]) continue;
      CodePiece& piece = i < pass.code.size() ? pass.code[i] : pass.host->vertex[i - pass.code.size()];
      piece.text = std::move(texts[i + 1]);
    }
  }
  return undone;
}

std::vector<Edit> CodeDiff::editsOf(const DifferenceSet& differences) const {
  std::vector<Edit> edits;
  for (const Stage& stage : stages_) {
    const std::set<int> changes = stage.changesOf(differences);
    if (changes.empty()) continue;
    const Pass& pass = port_.passes[stage.pass];
    const std::vector<const CodePiece*> pieces = piecesOf(port_, pass);
    const std::vector<std::string> texts = applyChanges(stage.parsed, stage.diff.changes, changes);
    for (int piece = 1; piece < std::ssize(texts) && piece <= std::ssize(pieces); ++piece) {
      if (texts[piece] == stage.parsed.trace.pieces[piece]) continue;
      const CodePiece& code = *pieces[piece - 1];
      for (Edit& edit : diffLines(code, texts[piece])) {
        const auto linesAway = [&](int change) {
          const glsl::SourceLine place = stage.diff.changes[change].portLine;
          return std::pair(place.piece != piece, std::abs(code.firstLine + place.line - 1 - edit.port.line));
        };
        const Change& nearest = stage.diff.changes[std::ranges::min(changes, {}, linesAway)];
        if (edit.removed.empty() && nearest.mode != Change::Mode::Replace && nearest.portLine.piece == piece)
          edit.port = locate(code, nearest.portLine.line);
        if (nearest.originalLine.line > 0)
          edit.original = locate(original_, *stage.original, nearest.originalLine);
        if (piece > std::ssize(port_.common)) edit.pass = nameOf(pass);
        const bool isListed = std::ranges::any_of(
            edits, [&](const Edit& other) { return other.port == edit.port && other.added == edit.added; });
        if (!isListed) edits.push_back(std::move(edit));
      }
    }
  }
  return edits;
}

}  // namespace mainimage::compare::align
