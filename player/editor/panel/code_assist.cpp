#include "player/editor/panel/code_assist.h"

#include <cmath>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr int kMaxCompletionRows = 7;
constexpr std::size_t kMaxSignatureRows = 4;
constexpr std::size_t kMaxAssistColumns = 80;
constexpr float kAssistPadding = 6;

/// Moves a box into the window, draws it, and returns its corner.
ImVec2 drawAssistBox(ImVec2 corner, ImVec2 size) {
  corner.x = std::round(std::max(std::min(corner.x, ImGui::GetIO().DisplaySize.x - size.x), 0.F));
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, kPopupBackground, 4);
  list.AddRect(corner, {corner.x + size.x, corner.y + size.y}, kHoverFill, 4);
  return corner;
}

/// Draws the signature dimmed, except for `emphasized`.
void drawSignature(const CodeFont& font, ImVec2 at, const std::string& text, TextRange emphasized,
                   ImU32 color) {
  const std::size_t begin = std::min(emphasized.begin, text.size());
  const std::size_t end = std::min(emphasized.end, text.size());
  for (const TextRange part : {TextRange{0, begin}, TextRange{begin, end}, TextRange{end, text.size()}}) {
    font.draw(*ImGui::GetForegroundDrawList(), {at.x + static_cast<float>(part.begin) * font.advance, at.y},
              part.begin == begin && part.end == end ? color : colorOf(TokenStyle::Symbol),
              std::string_view(text).substr(part.begin, part.size()));
  }
}

ImU32 colorOfSymbol(SymbolKind kind) {
  return kind == SymbolKind::Function                               ? kFunctionCode
         : kind == SymbolKind::Type                                 ? colorOf(TokenStyle::Type)
         : kind == SymbolKind::Keyword || kind == SymbolKind::Macro ? colorOf(TokenStyle::Keyword)
                                                                    : IM_COL32_WHITE;
}

}  // namespace

void CodeAssist::update(const CodePlace& place, bool isRequested) {
  const bool wasOpen = !completions_.symbols.empty();
  call_ = findCallHelp(place);
  completions_ = findCompletions(place);
  const std::string_view typed = place.buffer.textOf(completions_.typed);
  const bool isComplete = completions_.symbols.size() == 1 && completions_.symbols.front().name == typed;
  if (!isRequested && (isComplete || typed.size() < (wasOpen ? 1 : 2))) completions_ = {};
  chosen_ = firstShown_ = 0;
  wasNavigated_ = isRequested;
}

bool CodeAssist::close() {
  const bool wasShown = isShown();
  completions_ = {};
  call_.reset();
  return wasShown;
}

void CodeAssist::accept(TextBuffer& buffer) {
  const Completions accepted = std::exchange(completions_, {});
  buffer.replace(accepted.typed, accepted.symbols.at(chosen_).name);
}

bool CodeAssist::handleKey(SDL_Keycode key, TextBuffer& buffer) {
  const auto count = static_cast<int>(completions_.symbols.size());
  if (count == 0) return false;
  if (key == SDLK_UP || key == SDLK_DOWN) {
    chosen_ = (chosen_ + (key == SDLK_UP ? count - 1 : 1)) % count;
    firstShown_ = std::clamp(firstShown_, chosen_ - kMaxCompletionRows + 1, chosen_);
    wasNavigated_ = true;
    return true;
  }
  if (key != SDLK_TAB && (key != SDLK_RETURN || !wasNavigated_)) return false;
  accept(buffer);
  return true;
}

bool CodeAssist::handlePointer(TextBuffer& buffer) {
  if (completions_.symbols.empty() || !ImGui::IsMouseHoveringRect(listFrom_, listTo_, false)) return false;
  if (!ImGui::IsMouseClicked(0)) return true;
  const int row = firstShown_ + static_cast<int>((ImGui::GetIO().MousePos.y - listFrom_.y) / rowHeight_);
  chosen_ = std::min(row, static_cast<int>(completions_.symbols.size()) - 1);
  accept(buffer);
  return true;
}

void CodeAssist::draw(GuiFrame& frame, const TextBuffer& buffer, const CodeView& view) {
  const CodeFont font(frame);
  if (!completions_.symbols.empty()) drawCompletions(font, view.positionOf(buffer, completions_.typed.begin));
  const float y = view.positionOf(buffer, buffer.cursor()).y;
  if (call_ && (completions_.symbols.empty() || listFrom_.y > y))
    drawSignatures(font, {view.positionOf(buffer, call_->nameOffset).x, y});
}

void CodeAssist::drawCompletions(const CodeFont& font, ImVec2 word) {
  const int rows = std::min(static_cast<int>(completions_.symbols.size()), kMaxCompletionRows);
  const auto textOf = [](const CodeSymbol& symbol) {
    return printable(symbol.signature.empty() ? symbol.name : symbol.signature, kMaxAssistColumns);
  };
  std::size_t columns = 0;
  for (int row = 0; row < rows; ++row)
    columns = std::max(columns, textOf(completions_.symbols[firstShown_ + row]).size());
  rowHeight_ = font.lineHeight + 2;
  const ImVec2 size = {static_cast<float>(columns) * font.advance + 2 * kAssistPadding,
                       static_cast<float>(rows) * rowHeight_};
  const bool fitsBelow = word.y + rowHeight_ + size.y < ImGui::GetIO().DisplaySize.y;
  listFrom_ =
      drawAssistBox({word.x - kAssistPadding, fitsBelow ? word.y + rowHeight_ : word.y - size.y - 2}, size);
  listTo_ = {listFrom_.x + size.x, listFrom_.y + size.y};
  for (int row = 0; row < rows; ++row) {
    const CodeSymbol& symbol = completions_.symbols[firstShown_ + row];
    const float y = listFrom_.y + static_cast<float>(row) * rowHeight_;
    if (firstShown_ + row == chosen_)
      ImGui::GetForegroundDrawList()->AddRectFilled({listFrom_.x, y}, {listTo_.x, y + rowHeight_},
                                                    kSelectionFill, 4);
    const std::size_t name = symbol.signature.find(' ') + 1;
    drawSignature(font, {listFrom_.x + kAssistPadding, y + 1}, textOf(symbol),
                  {name, name + symbol.name.size()}, colorOfSymbol(symbol.kind));
  }
}

void CodeAssist::drawSignatures(const CodeFont& font, ImVec2 corner) const {
  std::vector<std::string> rows;
  std::size_t columns = 0;
  for (const std::string& signature : call_->signatures) {
    if (rows.size() < kMaxSignatureRows)
      columns = std::max(columns, rows.emplace_back(printable(signature, kMaxAssistColumns)).size());
  }
  const ImVec2 size = {static_cast<float>(columns) * font.advance + 2 * kAssistPadding,
                       static_cast<float>(rows.size()) * font.lineHeight + 4};
  corner = drawAssistBox({corner.x - kAssistPadding, std::max(corner.y - size.y - 2, 0.F)}, size);
  for (const std::string& row : rows) {
    drawSignature(font, {corner.x + kAssistPadding, corner.y + 2}, row, findParameter(row, call_->argument),
                  withAlpha(kAccentColor));
    corner.y += font.lineHeight;
  }
}

}  // namespace mainimage
