#include "player/editor/panel/code_view.h"

#include <utf8.h>

#include <cmath>

#include "player/editor/text/literals.h"
#include "player/editor/text/text_commands.h"

namespace mainimage {
namespace {

constexpr float kScrollbarWidth = 10;
constexpr float kCodeTopMargin = 6;
constexpr float kLinesPerNotch = 3;
constexpr std::size_t kMaxSwatches = 4;
constexpr std::size_t kMaxSwatchColumn = 400;
constexpr ImU32 kMatchFill = IM_COL32(255, 200, 80, 70);
constexpr ImU32 kBracketFill = IM_COL32(255, 255, 255, 50);
constexpr ImU32 kBackingOverImage = IM_COL32(8, 8, 12, 205);

const Diagnostic* problemOnLine(const CodeMarks& marks, int line) {
  const auto found =
      std::ranges::find(marks.problems, line + 1, [](const Diagnostic* each) { return each->location.line; });
  return found == marks.problems.end() ? nullptr : *found;
}

bool isPointerIn(ImVec2 from, ImVec2 to) {
  return ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(from, to);
}

}  // namespace

ImVec2 CodeView::positionOf(const TextBuffer& buffer, std::size_t offset) const {
  return {origin_.x - scrolled_.x + static_cast<float>(buffer.columnAt(offset)) * cell_.x,
          origin_.y + kCodeTopMargin - std::round(scrolled_.y) +
              static_cast<float>(buffer.lineAt(offset)) * cell_.y};
}

int CodeView::turnPage(int direction) {
  const int lines = direction * std::max(static_cast<int>(size_.y / cell_.y) - 1, 1);
  scrolled_.y += static_cast<float>(lines) * cell_.y;
  return lines;
}

CodePointer CodeView::draw(GuiFrame& frame, TextBuffer& buffer, ImVec2 size, const CodeMarks& marks,
                           bool takesClicks) {
  const CodeFont font(frame);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float gutter = std::round(
      font.advance *
      (static_cast<float>(std::max<std::size_t>(std::to_string(buffer.lineCount()).size(), 2)) + 2.5F));
  // The cursor stays in sight when a bar appears below it.
  if (size.y < size_.y && showedCursor_) revealCursor();
  scrolled_.y *= font.lineHeight / cell_.y;
  origin_ = {corner.x + gutter, corner.y};
  size_ = {size.x - gutter, size.y};
  cell_ = {font.advance, font.lineHeight};

  ImGui::InvisibleButton("code", {size.x - kScrollbarWidth, size.y - kScrollbarWidth});
  CodePointer pointer;
  select(buffer, pointer, takesClicks);
  scroll(buffer);
  const int cursorLine = buffer.lineAt(buffer.cursor());
  showedCursor_ = cursorLine >= firstLine_ && cursorLine < endLine_;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
  float widest = 0;
  for (int line = firstLine_; line < endLine_; ++line) {
    const TextRange range = buffer.rangeOfLine(line);
    const ImVec2 end = positionOf(buffer, range.end);
    widest = std::max(widest, end.x + scrolled_.x - origin_.x);
    const auto fill = [&](float right, ImU32 color) {
      list.AddRectFilled({corner.x, end.y}, {right, end.y + cell_.y}, color);
    };
    if (frame.layout.isEditorOverImage)
      fill(range.empty() ? origin_.x : std::max(end.x + cell_.x, origin_.x), kBackingOverImage);
    if (const Diagnostic* problem = problemOnLine(marks, line))
      fill(corner.x + size.x, withAlpha(colorOf(problem->severity), 0.13F));
    if (line == cursorLine && buffer.selection().empty()) fill(corner.x + size.x, kFaintFill);
  }
  drawGutter(font, buffer, marks, corner.x);

  list.PushClipRect({origin_.x - 2, corner.y}, {corner.x + size.x, corner.y + size.y}, true);
  for (const TextRange& match : marks.matches) fillRange(buffer, match, kMatchFill);
  fillRange(buffer, buffer.selection(), kSelectionFill);
  if (const auto pair =
          marks.showsCursor && showedCursor_ ? findBracketPair(buffer, buffer.cursor()) : std::nullopt) {
    for (const std::size_t bracket : {pair->first, pair->second})
      fillRange(buffer, {bracket, bracket + 1}, kBracketFill);
  }
  for (int line = firstLine_; line < endLine_; ++line) {
    drawText(frame, font, buffer, line);
    drawLineEnd(frame, font, buffer, line, marks, pointer);
  }
  if (marks.underlined) {
    const ImVec2 from = positionOf(buffer, marks.underlined->begin);
    list.AddRectFilled({from.x, from.y + cell_.y - 2},
                       {positionOf(buffer, marks.underlined->end).x, from.y + cell_.y},
                       withAlpha(kAccentColor));
  }
  // The cursor does not blink, so that an idle window draws nothing.
  const ImVec2 cursor = positionOf(buffer, buffer.cursor());
  if (marks.showsCursor)
    list.AddRectFilled({std::round(cursor.x) - 1, cursor.y}, {std::round(cursor.x) + 1, cursor.y + cell_.y},
                       withAlpha(kAccentColor));
  list.PopClipRect();
  list.PopClipRect();

  const float height =
      static_cast<float>(buffer.lineCount() - 1) * cell_.y + size_.y - kCodeTopMargin - cell_.y;
  drawScrollbar(
      true, static_cast<float>(buffer.lineCount() + 1) * cell_.y > size_.y || scrolled_.y > 0 ? height : 0);
  for (const Diagnostic* problem : marks.problems) {
    const float y = origin_.y + size_.y * static_cast<float>(problem->location.line - 1) * cell_.y /
                                    std::max(height, size_.y);
    list.AddRectFilled({origin_.x + size_.x - kScrollbarWidth, y}, {origin_.x + size_.x, y + 3},
                       withAlpha(colorOf(problem->severity)));
  }
  drawScrollbar(false, std::max(widest + 4 * cell_.x, scrolled_.x > 0 ? scrolled_.x + size_.x : 0));
  return pointer;
}

void CodeView::select(TextBuffer& buffer, CodePointer& pointer, bool takesClicks) {
  const ImGuiIO& io = ImGui::GetIO();
  pointer.hasModifier = io.KeyCtrl || io.KeyAlt;
  isSelecting_ = isSelecting_ && ImGui::IsItemActive();
  if (!takesClicks || (!ImGui::IsItemHovered() && !isSelecting_)) return;
  const ImVec2 start = positionOf(buffer, 0);
  const auto line = static_cast<int>(std::floor((io.MousePos.y - start.y) / cell_.y));
  const float column = (io.MousePos.x - start.x) / cell_.x;
  const std::size_t nearest =
      line >= buffer.lineCount() ? buffer.text().size() : buffer.offsetAt(line, column);
  const TextRange range = buffer.rangeOfLine(line);
  const bool isInGutter = io.MousePos.x < origin_.x - cell_.x;
  if (const std::size_t under = buffer.offsetAt(line, column - 0.5);
      line >= 0 && line < buffer.lineCount() && under < range.end && !isInGutter)
    pointer.character = under;
  if (!isInGutter) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);

  pointer.isClicked = ImGui::IsItemActivated();
  if (pointer.isClicked && !pointer.hasModifier) {
    if (isInGutter || ImGui::GetTime() < lastDoubleClick_ + io.MouseDoubleClickTime) {
      buffer.select(range.begin, range.end + 1);
    } else if (ImGui::IsMouseDoubleClicked(0)) {
      const TextRange word = wordAt(buffer, pointer.character.value_or(nearest));
      buffer.select(word.begin, word.end);
      lastDoubleClick_ = ImGui::GetTime();
    } else {
      buffer.select(io.KeyShift ? buffer.anchor() : nearest, nearest);
      isSelecting_ = true;
    }
  } else if (isSelecting_ && nearest != buffer.cursor()) {
    buffer.select(buffer.anchor(), nearest);
    revealCursor();
  }
}

void CodeView::scroll(const TextBuffer& buffer) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemHovered() && !io.KeyCtrl)
    (io.KeyShift ? scrolled_.x : scrolled_.y) -= io.MouseWheel * kLinesPerNotch * cell_.y;
  if (const Reveal reveal = std::exchange(reveal_, Reveal::No); reveal != Reveal::No) {
    const float x = static_cast<float>(buffer.columnAt(buffer.cursor())) * cell_.x;
    const float y = static_cast<float>(buffer.lineAt(buffer.cursor())) * cell_.y;
    const float margin = isSelecting_ ? 0 : std::min(cell_.y, size_.y / 4);
    const float nearest =
        std::min(std::max(scrolled_.y, y + cell_.y + kCodeTopMargin + margin - size_.y), y - margin);
    scrolled_.y = reveal == Reveal::Middle && nearest != scrolled_.y
                      ? y - std::floor(size_.y / 3 / cell_.y) * cell_.y
                      : nearest;
    // The start of the lines comes back into view as soon as the cursor allows it.
    const float least = x + 4 * cell_.x - size_.x;
    scrolled_.x = least < 0 && !isSelecting_ ? 0 : std::min(std::max(scrolled_.x, least), x - 4 * cell_.x);
  }
  scrolled_ = {
      std::max(scrolled_.x, 0.F),
      std::clamp(scrolled_.y, 0.F, static_cast<float>(std::max(buffer.lineCount() - 2, 0)) * cell_.y)};
  firstLine_ = std::max(static_cast<int>((scrolled_.y - kCodeTopMargin) / cell_.y), 0);
  endLine_ =
      std::min(static_cast<int>((scrolled_.y + size_.y - kCodeTopMargin) / cell_.y) + 1, buffer.lineCount());
}

void CodeView::drawScrollbar(bool isVertical, float contentSize) {
  const float length = isVertical ? size_.y : size_.x - kScrollbarWidth;
  const float visible = isVertical ? size_.y : size_.x;
  if (contentSize <= visible || length <= 0) return;
  float& scrolled = isVertical ? scrolled_.y : scrolled_.x;
  const ImVec2 corner = isVertical ? ImVec2(origin_.x + size_.x - kScrollbarWidth, origin_.y)
                                   : ImVec2(origin_.x, origin_.y + size_.y - kScrollbarWidth);
  const auto along = [&](float distance, float across) {
    return isVertical ? ImVec2(corner.x + across, corner.y + distance)
                      : ImVec2(corner.x + distance, corner.y + across);
  };
  const float thumb = std::min(std::max(length * visible / contentSize, 3 * kScrollbarWidth), length / 1.1F);
  const float ratio = (contentSize - visible) / (length - thumb);
  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton(isVertical ? "vertical" : "horizontal",
                         isVertical ? ImVec2(kScrollbarWidth, length) : ImVec2(length, kScrollbarWidth));
  const ImGuiIO& io = ImGui::GetIO();
  const float pointer = isVertical ? io.MousePos.y - corner.y : io.MousePos.x - corner.x;
  if (ImGui::IsItemActivated()) {
    if (std::abs(pointer - thumb / 2 - scrolled / ratio) > thumb / 2)
      scrolled = (pointer - thumb / 2) * ratio;
  } else if (ImGui::IsItemActive()) {
    scrolled += (isVertical ? io.MouseDelta.y : io.MouseDelta.x) * ratio;
  }
  scrolled = std::clamp(scrolled, 0.F, contentSize - visible);
  ImGui::GetWindowDrawList()->AddRectFilled(
      along(scrolled / ratio, 3), along(scrolled / ratio + thumb, kScrollbarWidth - 2),
      ImGui::IsItemHovered() || ImGui::IsItemActive() ? kDimCode : kBracketFill, 2);
}

void CodeView::fillRange(const TextBuffer& buffer, TextRange range, ImU32 color) const {
  if (range.empty()) return;
  for (int line = std::max(buffer.lineAt(range.begin), firstLine_);
       line < std::min(buffer.lineAt(range.end) + 1, endLine_); ++line) {
    const TextRange whole = buffer.rangeOfLine(line);
    const ImVec2 from = positionOf(buffer, std::max(range.begin, whole.begin));
    const float to =
        positionOf(buffer, std::min(range.end, whole.end)).x + (range.end > whole.end ? cell_.x / 2 : 0);
    ImGui::GetWindowDrawList()->AddRectFilled({std::round(from.x), from.y},
                                              {std::round(to), from.y + cell_.y}, color);
  }
}

void CodeView::drawGutter(const CodeFont& font, const TextBuffer& buffer, const CodeMarks& marks,
                          float left) const {
  constexpr ImU32 kLineNumberColor = IM_COL32(95, 101, 120, 255);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int line = firstLine_; line < endLine_; ++line) {
    const std::string number = std::to_string(line + 1);
    const float y = positionOf(buffer, buffer.rangeOfLine(line).begin).y;
    const Diagnostic* problem = problemOnLine(marks, line);
    const ImU32 color = problem != nullptr                       ? withAlpha(colorOf(problem->severity))
                        : line == buffer.lineAt(buffer.cursor()) ? kPlainCode
                                                                 : kLineNumberColor;
    if (problem != nullptr) list.AddRectFilled({left, y}, {left + 3, y + cell_.y}, color);
    font.draw(list, {origin_.x - (static_cast<float>(number.size()) + 1.5F) * cell_.x, y}, color, number);
  }
}

void CodeView::drawText(GuiFrame& frame, const CodeFont& font, const TextBuffer& buffer, int line) const {
  TextRange rest = buffer.rangeOfLine(line);
  const std::span<const CodeToken> tokens = buffer.tokensUpTo(rest.end);
  auto token = std::ranges::upper_bound(tokens, rest.begin, {}, &CodeToken::end);
  const ImVec2 start = positionOf(buffer, rest.begin);
  for (int column = 0; !rest.empty();) {
    const float x = start.x + static_cast<float>(column) * cell_.x;
    if (x > origin_.x + size_.x) break;
    const TextCell cell = cellAt(buffer.textOf(rest), column);
    std::string_view character = buffer.textOf({rest.begin, rest.begin + cell.length});
    while (token != tokens.end() && token->end <= rest.begin) ++token;
    rest.begin += cell.length;
    column += cell.columns;
    if (character == " " || character == "\t" || x < origin_.x - 2 * cell_.x || token == tokens.end())
      continue;
    if (character.size() > 1 || character.front() < ' ' || character.front() > '~') {
      if (character.size() == 1 || !utf8::is_valid(character.begin(), character.end())) character = "\uFFFD";
      frame.gui.prepareCode(character);
    }
    const bool isCall = token->style == TokenStyle::Name && buffer.text()[token->end] == '(';
    font.draw(*ImGui::GetWindowDrawList(), {x, start.y}, isCall ? kFunctionCode : colorOf(token->style),
              character);
  }
}

void CodeView::drawLineEnd(GuiFrame& frame, const CodeFont& font, const TextBuffer& buffer, int line,
                           const CodeMarks& marks, CodePointer& pointer) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const TextRange range = buffer.rangeOfLine(line);
  ImVec2 at = positionOf(buffer, range.end);
  at.x = std::round(at.x + 1.5F * cell_.x);
  const std::string_view text = buffer.textOf(range);
  std::vector<std::pair<std::size_t, AdjustableLiteral>> colors;
  for (std::size_t found = 0;
       colors.size() < kMaxSwatches && (found = text.find("vec", found)) < kMaxSwatchColumn; ++found) {
    if (const auto color = findColorAt(buffer, range.begin + found))
      colors.emplace_back(range.begin + found, *color);
  }
  // The swatches of a long line stay in sight.
  const float latest =
      origin_.x + size_.x - kScrollbarWidth - static_cast<float>(colors.size()) * (cell_.y - 1);
  if (!colors.empty() && at.x > latest) {
    at.x = latest;
    list.AddRectFilled({at.x - 5, at.y}, {origin_.x + size_.x, at.y + cell_.y}, kCodeBackground);
  }
  for (const auto& [constructor, color] : colors) {
    const auto channel = [&rgb = color](int index) {
      return static_cast<float>(rgb.values.at(index) / rgb.white);
    };
    const ImVec2 from = {at.x, at.y + 3};
    const ImVec2 to = {at.x + cell_.y - 6, at.y + cell_.y - 3};
    if (isPointerIn({from.x - 2, at.y}, {to.x + 2, at.y + cell_.y})) pointer.swatch = constructor;
    list.AddRectFilled(from, to, withAlpha({channel(0), channel(1), channel(2), 1}), 3);
    list.AddRect(from, to, pointer.swatch == constructor ? kPlainCode : kBracketFill, 3);
    at.x = to.x + 5;
  }
  const Diagnostic* problem = problemOnLine(marks, line);
  if (problem == nullptr) return;
  const std::string message = frame.gui.prepare(problem->message, 200);
  const ImVec2 start = {at.x + cell_.x, at.y + std::round((font.lineHeight - ImGui::GetFontSize()) / 2)};
  if (frame.layout.isEditorOverImage)
    list.AddRectFilled({start.x - 4, at.y}, {start.x + widthOf(message) + 4, at.y + cell_.y},
                       kBackingOverImage);
  list.AddText(start, withAlpha(colorOf(problem->severity), 0.9F), message.c_str());
  if (ImGui::IsItemHovered() && ImGui::GetIO().MousePos.y >= at.y &&
      ImGui::GetIO().MousePos.y < at.y + cell_.y && !pointer.character && !pointer.swatch)
    pointer.problem = problem;
}

}  // namespace mainimage
