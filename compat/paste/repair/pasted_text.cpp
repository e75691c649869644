#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/paste/repair/unwrap.h"

namespace mainimage {

PastedText::PastedText(std::string_view original) {
  setText(fmt::to_string(fmt::join(splitLines(original), "\n")));
  originalLines_.resize(lineStarts_.size());
  std::iota(originalLines_.begin(), originalLines_.end(), 1);
}

void PastedText::replace(const Pattern& pattern, std::string_view what,
                         const std::function<std::string(const Match&)>& replacement) {
  if (!pattern.isIn(text_)) return;
  const std::string bare = withoutComments(text_);
  std::vector<int> lines = {originalLines_.front()};
  std::size_t line = 0;
  const auto advanceTo = [&](std::size_t offset, bool keepsLines) {
    while (line + 1 < lineStarts_.size() && lineStarts_[line + 1] <= offset) {
      ++line;
      if (keepsLines) lines.push_back(originalLines_[line]);
    }
  };
  std::string text = pattern.replace(text_, [&](const Match& match) {
    std::string result = replacement(match);
    advanceTo(match.start, true);
    if (result == match[0]) return result;
    const Repair repair = {what, originalLines_[line]};
    if (bare[match.start] == text_[match.start] && (repairs_.empty() || repairs_.back() != repair))
      repairs_.push_back(repair);
    advanceTo(match.end, false);
    lines.insert(lines.end(), std::ranges::count(result, '\n'), originalLines_[line]);
    return result;
  });
  advanceTo(text_.size(), true);
  originalLines_ = std::move(lines);
  setText(std::move(text));
}

void PastedText::editLines(std::string_view what,
                           const std::function<void(std::vector<std::string>&)>& edit) {
  const std::vector<std::string_view> before = splitLines(text_);
  std::vector<std::string> lines(before.begin(), before.end());
  edit(lines);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] != before[i]) repairs_.push_back({what, originalLines_[i]});
  }
  setText(fmt::to_string(fmt::join(lines, "\n")));
}

CodePiece PastedText::piece(const std::string& file, std::size_t start, std::size_t end) const {
  return {file, text_.substr(start, end - start), originalLineAt(start)};
}

int PastedText::originalLineAt(std::size_t offset) const {
  return originalLines_[std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin() - 1];
}

void PastedText::setText(std::string text) {
  text_ = std::move(text);
  std::ranges::replace(text_, '\r', ' ');  // An entity can give a CR, which other code would count as a line.
  lineStarts_ = {0};
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1))
    lineStarts_.push_back(at + 1);
}

}  // namespace mainimage
