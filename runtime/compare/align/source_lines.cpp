#include "runtime/compare/align/source_lines.h"

#include <algorithm>
#include <iterator>

#include "compat/base/text.h"

namespace mainimage::compare::align {

SourceLines::SourceLines(const glsl::PreprocessorTrace& trace) {
  int start = 0;
  for (int piece = 0; piece < std::ssize(trace.pieces); ++piece) {
    const std::string& text = trace.pieces[piece];
    int number = 0;
    for (const std::string_view line : splitLines(text))
      lines_.push_back({start + static_cast<int>(line.data() - text.data()), {piece, ++number}, line});
    start += static_cast<int>(text.size()) + 1;
  }
}

const SourceLines::Line& SourceLines::find(const glsl::Token& token) const {
  return *std::prev(std::ranges::upper_bound(lines_, std::max(token.offset, 0), {}, &Line::offset));
}

glsl::SourceLine SourceLines::lineOf(const glsl::Token& token) const {
  return token.offset == glsl::kNoOffset ? token.place : find(token).place;
}

int SourceLines::columnOf(const glsl::Token& token) const {
  return token.offset - find(token).offset;
}

std::string SourceLines::indentOf(const glsl::Token& token) const {
  const std::string_view text = find(token).text;
  return std::string(text.substr(0, text.find_first_not_of(" \t")));
}

}  // namespace mainimage::compare::align
