#include "player/editor/text/text_buffer.h"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <utility>

namespace mainimage {
namespace {

using CodePointRange = std::pair<char32_t, char32_t>;

// Combining marks of Latin, Cyrillic, Hebrew and Arabic, joiners, and variation selectors.
constexpr auto kZeroWidth = std::to_array<CodePointRange>({{0x300, 0x36F},
                                                           {0x483, 0x489},
                                                           {0x591, 0x5BD},
                                                           {0x64B, 0x65F},
                                                           {0x200C, 0x200D},
                                                           {0x20D0, 0x20FF},
                                                           {0x3099, 0x309A},
                                                           {0xFE00, 0xFE0F}});
// Chinese, Japanese, Korean and emoji.
constexpr auto kDoubleWidth = std::to_array<CodePointRange>({{0x1100, 0x115F},
                                                             {0x2E80, 0xA4CF},
                                                             {0xAC00, 0xD7A3},
                                                             {0xF900, 0xFAFF},
                                                             {0xFE30, 0xFE6F},
                                                             {0xFF00, 0xFF60},
                                                             {0x1F300, 0x1FAFF},
                                                             {0x20000, 0x3FFFD}});

bool isAmong(std::span<const CodePointRange> ranges, char32_t character) {
  return std::ranges::any_of(ranges, [&](const CodePointRange& range) {
    return character >= range.first && character <= range.second;
  });
}

/// Returns the code point that the text starts with, and its length. That is 0 for ASCII and invalid bytes.
std::pair<char32_t, std::size_t> leadingCodePoint(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text.front()) < 0x80) return {};
  const std::string_view start = text.substr(0, 4);
  if (utf8::find_invalid(start.begin(), start.end()) == start.begin()) return {};
  auto end = start.begin();
  const char32_t character = utf8::next(end, start.end());
  return {character, end - start.begin()};
}

}  // namespace

TextCell cellAt(std::string_view text, int column) {
  if (text.front() == '\t') return {1, kTabWidth - column % kTabWidth};
  const auto [character, length] = leadingCodePoint(text);
  TextCell cell = {std::max<std::size_t>(length, 1), length > 0 && isAmong(kDoubleWidth, character) ? 2 : 1};
  for (;;) {
    const auto [mark, markLength] = leadingCodePoint(text.substr(cell.length));
    if (markLength == 0 || !isAmong(kZeroWidth, mark)) return cell;
    cell.length += markLength;
  }
}

TextBuffer::TextBuffer(std::string text) : text_(std::move(text)) {
  findLines();
}

void TextBuffer::findLines() {
  lineStarts_.assign(1, 0);
  for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) lineStarts_.push_back(++at);
}

int TextBuffer::lineAt(std::size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin()) - 1;
}

TextRange TextBuffer::rangeOfLine(int line) const {
  line = std::clamp(line, 0, lineCount() - 1);
  return {lineStarts_[line], line + 1 < lineCount() ? lineStarts_[line + 1] - 1 : text_.size()};
}

int TextBuffer::columnAt(std::size_t offset) const {
  int column = 0;
  for (TextRange rest = rangeOfLine(lineAt(offset)); rest.begin < std::min(offset, rest.end);) {
    const TextCell cell = cellAt(textOf(rest), column);
    rest.begin += cell.length;
    column += cell.columns;
  }
  return column;
}

std::size_t TextBuffer::offsetAt(int line, double column) const {
  TextRange rest = rangeOfLine(line);
  for (int reached = 0; !rest.empty();) {
    const TextCell cell = cellAt(textOf(rest), reached);
    if (column <= reached + cell.columns / 2.0) break;
    rest.begin += cell.length;
    reached += cell.columns;
  }
  return rest.begin;
}

void TextBuffer::select(std::size_t anchor, std::size_t cursor) {
  anchor_ = std::min(anchor, text_.size());
  cursor_ = std::min(cursor, text_.size());
  wantedColumn_.reset();
  endUndoStep();
}

void TextBuffer::moveByLines(int lines, bool extendsSelection) {
  const int column = wantedColumn_.value_or(columnAt(cursor_));
  const int line = lineAt(cursor_) + lines;
  const std::size_t offset = line < 0 ? 0 : line >= lineCount() ? text_.size() : offsetAt(line, column);
  select(extendsSelection ? anchor_ : offset, offset);
  wantedColumn_ = column;
}

void TextBuffer::replace(TextRange range, std::string_view text, EditKind kind) {
  change(range, text, kind);
  anchor_ = cursor_ = range.begin + text.size();
}

void TextBuffer::change(TextRange range, std::string_view text, EditKind kind) {
  // Only what differs is replaced, so that the cursor and tracked ranges in the rest stay where they are.
  if (range.begin != range.end) {
    const std::size_t same = std::ranges::mismatch(textOf(range), text).in2 - text.begin();
    range.begin += same;
    text.remove_prefix(same);
    for (; !range.empty() && text.ends_with(text_[range.end - 1]); --range.end) text.remove_suffix(1);
  }
  if (range.empty() && text.empty()) return;
  if (kind == EditKind::Single || kind != openKind_) done_.emplace_back();
  openKind_ = kind;
  done_.back().push_back(apply(range, text));
  undone_.clear();
}

TextBuffer::Edit TextBuffer::apply(TextRange range, std::string_view text) {
  Edit edit{range.begin, std::string(textOf(range)), text.size(), anchor_, cursor_};
  tokens_.forgetFrom(lineStarts_[lineAt(range.begin)]);
  text_.replace(range.begin, range.size(), text);
  findLines();
  ++version_;
  wantedColumn_.reset();

  const std::size_t newEnd = range.begin + edit.insertedLength;
  const auto follow = [&](std::size_t& offset) {
    if (offset > range.begin) offset = offset < range.end ? newEnd : offset - range.end + newEnd;
  };
  follow(anchor_);
  follow(cursor_);
  std::erase_if(tracked_, [](const std::weak_ptr<TextRange>& each) { return each.expired(); });
  for (const std::weak_ptr<TextRange>& each : tracked_) {
    TextRange& tracked = *each.lock();
    const bool isInsertedBefore = range.empty() && tracked.begin == range.begin && !tracked.empty();
    follow(tracked.begin);
    follow(tracked.end);
    if (isInsertedBefore) tracked.begin = newEnd;
  }
  return edit;
}

void TextBuffer::revert(std::vector<UndoStep>& to, std::vector<UndoStep>& from) {
  if (from.empty()) return;
  UndoStep& reverse = to.emplace_back();
  for (UndoStep& edits = from.back(); !edits.empty(); edits.pop_back()) {
    const Edit& edit = edits.back();
    reverse.push_back(apply({edit.offset, edit.offset + edit.insertedLength}, edit.removed));
    select(edit.anchor, edit.cursor);
  }
  from.pop_back();
}

std::shared_ptr<const TextRange> TextBuffer::track(TextRange range) {
  auto tracked = std::make_shared<TextRange>(range);
  tracked_.emplace_back(tracked);
  return tracked;
}

}  // namespace mainimage
