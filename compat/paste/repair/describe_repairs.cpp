#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "compat/paste/repair/repairs.h"

namespace mainimage {
namespace {

constexpr std::size_t kMaxNotesPerKind = 8;

/// Formats lines as "3, 5-9".
std::string formatRanges(std::span<const int> lines) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", lines[first]);
    if (last > first) text += fmt::format("-{}", lines[last]);
  }
  return text;
}

}  // namespace

Diagnostics describeRepairs(const std::vector<Repair>& repairs, const Code& code) {
  if (repairs.empty()) return {};
  std::map<int, const CodePiece*> pieceOfLine;
  for (const CodePiece& piece : code) {
    for (auto line = std::ranges::count(piece.text, '\n'); line >= 0; --line)
      pieceOfLine[piece.firstLine + line] = &piece;
  }
  std::map<std::string_view, std::set<int>> linesOfKind;
  for (const Repair& repair : repairs) {
    if (pieceOfLine.contains(repair.line)) linesOfKind[repair.what].insert(repair.line);
  }
  Diagnostics notes;
  for (const auto& [what, set] : linesOfKind) {
    const std::vector<int> lines(set.begin(), set.end());
    for (std::size_t i = 0; i < std::min(lines.size(), kMaxNotesPerKind); ++i) {
      const CodePiece& piece = *pieceOfLine[lines[i]];
      notes.push_back(
          {Severity::Note, "repair", std::string(what), "", locate(piece, lines[i] - piece.firstLine + 1)});
    }
    if (lines.size() > kMaxNotesPerKind)
      notes.back().message +=
          " The same was done on lines " + formatRanges(std::span(lines).subspan(kMaxNotesPerKind)) + ".";
  }
  std::ranges::stable_sort(notes, {}, [](const Diagnostic& note) { return note.location.line; });
  return notes;
}

}  // namespace mainimage
