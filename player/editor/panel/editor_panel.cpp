// The layout of EditorPanel, and what the mouse does in the code.
#include "player/editor/panel/editor_panel.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace mainimage {
namespace {

constexpr const char* kColorPickerId = "colour picker";
constexpr float kColorPickerWidth = 220;
constexpr float kSplitterWidth = 4;
// A whole number changes more slowly, since each step does more.
constexpr double kPixelsPerIntegerStep = 6;

}  // namespace

EditorPanel::EditorPanel(Window& window, Workspace& workspace, Layout& layout)
    : window_(window),
      workspace_(workspace),
      layout_(layout),
      probe_(window.device()),
      live_(workspace),
      previews_(workspace),
      previewBar_(window, previews_, probe_),
      channels_(workspace, probe_, [this](int channel) { addPass(PassKind::Buffer, channel); }),
      compiler_(window) {}

const DocumentTab& EditorPanel::tab() const {
  return *std::ranges::find(document().tabs(), part_, &DocumentTab::part);
}

CodePlace EditorPanel::placeAt(std::size_t offset) const {
  CodePlace place{buffer(), offset};
  for (const DocumentTab& other : document().tabs()) {
    if (!other.pass && other.part != part_) place.included.push_back(&other.part->buffer);
  }
  return place;
}

DocumentPart* EditorPanel::partOf(const Diagnostic& problem) const {
  for (const DocumentTab& each : document().tabs()) {
    if (each.part->codeName == problem.location.file) return each.part;
  }
  return nullptr;
}

void EditorPanel::findTab() {
  if (std::exchange(documentNumber_, workspace_.documentNumber()) != workspace_.documentNumber()) {
    part_ = nullptr;
    views_.clear();
    jumps_.clear();
    prompt_.reset();
    field_ = Field::None;
    hide();
  }
  if (workspace_.document() == nullptr) return;
  const std::vector<DocumentTab>& tabs = document().tabs();
  if (std::ranges::count(tabs, part_, &DocumentTab::part) > 0) return;
  // An edited tab is where the user left off.
  showTab(*std::ranges::min(tabs, {}, [](const DocumentTab& each) {
             return std::tuple(!each.part->isEdited(), each.title != "Image", !each.pass);
           }).part);
}

void EditorPanel::showTab(DocumentPart& part) {
  part_ = &part;
  assist_.close();
  channels_.closePicker();
}

void EditorPanel::hide() {
  live_.end();
  draggedValue_.reset();
  assist_.close();
  previews_.hidePinned();
  closesPopups_ = hasPopup_;
}

bool EditorPanel::update(PlaybackSession* session) {
  findTab();
  const bool hasCompiled = compiler_.poll();
  live_.update(session, compiler_);
  if (part_ != nullptr)
    previews_.select(*part_, showsFind_ || !layout_.showsEditor ? TextRange() : buffer().selection());
  previews_.update(compiler_);
  // A preview is made from the text, so it can follow a drag only if that is compiled.
  workspace_.holdCompiling(live_.isLive() && previews_.isEmpty());
  return channels_.poll() || hasCompiled || (isMovingFocus() && layout_.showsEditor);
}

void EditorPanel::draw(GuiFrame& frame, bool hasFocus) {
  findTab();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::max(std::round(static_cast<float>(layout_.editorShare) * screen.x), 40.F);
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({width, screen.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("editor", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleColor(ImGuiCol_PopupBg, kPopupBackground);
  drawSplitter(width);
  if (part_ != nullptr) drawContents(frame, width, hasFocus);
  hasPopup_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  closesPopups_ = false;
  framesToFocus_ = std::max(framesToFocus_ - 1, 0);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  ImGui::End();
}

void EditorPanel::drawSplitter(float width) {
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos({width - kSplitterWidth, 0});
  ImGui::InvisibleButton("splitter", {kSplitterWidth, std::max(io.DisplaySize.y, 1.F)});
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::GetForegroundDrawList()->AddRectFilled({width - 2, 0}, {width, io.DisplaySize.y},
                                                withAlpha(kAccentColor));
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0))
    layout_.editorShare = std::clamp(io.MousePos.x / io.DisplaySize.x, 0.2F, 0.9F);
}

void EditorPanel::drawContents(GuiFrame& frame, float width, bool hasFocus) {
  const float height = ImGui::GetIO().DisplaySize.y;
  const float line = ImGui::GetFontSize() + 6;
  const bool isLow = height < 500;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // The height of the top bars is known only once they are drawn, so their background goes on a lower layer.
  list.ChannelsSplit(2);
  list.ChannelsSetCurrent(1);
  drawTabs(frame, width, hasFocus);
  ImGui::Indent(kPanelMargin);
  drawNotices(frame);
  if (showsFind_) drawFindBar();
  if (prompt_) drawPrompt();
  ImGui::Unindent(kPanelMargin);
  const float top = ImGui::GetCursorScreenPos().y;
  if (ImGui::IsMouseClicked(0) && ImGui::GetIO().MousePos.y > top) field_ = Field::None;

  const float channels = !tab().pass || layout_.isEditorOverImage ? 0 : isLow ? line + 6 : 2 * line + 4;
  const float problems =
      line * static_cast<float>(std::min<std::size_t>(workspace_.problems().size(), isLow ? 2 : 4));
  const float previews = previewBar_.height();
  const float bottom = std::max(height - line - channels - previews - problems, top + 2 * line);
  list.ChannelsSetCurrent(0);
  const ImU32 bars = layout_.isEditorOverImage ? kBarBackground & ~IM_COL32(0, 0, 0, 40) : kBarBackground;
  list.AddRectFilled({0, 0}, {width, top}, bars);
  if (!layout_.isEditorOverImage) list.AddRectFilled({0, top}, {width, bottom}, kCodeBackground);
  list.AddRectFilled({0, bottom}, {width, height}, bars);
  list.ChannelsMerge();

  ImGui::SetCursorScreenPos({0, top});
  drawCode(frame, {width - kSplitterWidth, bottom - top}, hasFocus);
  if (problems > 0) drawProblems(frame, {0, bottom}, {width - kSplitterWidth, problems});
  previewBar_.draw(frame, {0, bottom + problems}, width - kSplitterWidth);
  if (closesPopups_) channels_.closePicker();
  if (channels > 0)
    channels_.draw(frame, *tab().pass, {0, bottom + problems + previews}, {width - kSplitterWidth, channels});
  drawStatus(frame, {0, bottom + problems + previews + channels}, width, hasFocus);
}

void EditorPanel::drawCode(GuiFrame& frame, ImVec2 size, bool hasFocus) {
  const ImGuiIO& io = ImGui::GetIO();
  if (assistedVersion_ != document().version()) assist_.close();
  const bool isOverList = assist_.handlePointer(buffer());
  if (!isOverList && (ImGui::IsMouseClicked(0) || io.MouseWheel != 0)) assist_.close();
  if (io.KeyCtrl && io.MouseWheel != 0 && ImGui::IsWindowHovered())
    performLater(frame, io.MouseWheel > 0 ? EditorCommand::LargerText : EditorCommand::SmallerText);

  CodeMarks marks{.underlined = live_.adjusted() != nullptr ? live_.adjusted()->range : underlined_,
                  .showsCursor = hasFocus && field_ == Field::None};
  if (marks.underlined && marks.underlined->end > buffer().text().size()) marks.underlined.reset();
  for (const Diagnostic& problem : workspace_.problems()) {
    if (partOf(problem) == part_ && problem.location.line > 0) marks.problems.push_back(&problem);
  }
  if (showsFind_) marks.matches = findMatches(buffer(), search_);
  CodeView& view = views_[part_];
  const CodePointer pointer = view.draw(frame, buffer(), size, marks, !isOverList);
  assist_.draw(frame, buffer(), view);
  if (marks.showsCursor) {
    // An input method shows its candidates there.
    const ImVec2 cursor = view.positionOf(buffer(), buffer().cursor());
    const float scale = static_cast<float>(window_.logicalSize().width) / io.DisplaySize.x;
    SDL_Rect place = {static_cast<int>(cursor.x * scale), static_cast<int>(cursor.y * scale), 1,
                      static_cast<int>(CodeFont(frame).lineHeight * scale)};
    if (!SDL_RectEquals(&place, &inputPlace_)) SDL_SetTextInputRect(&(inputPlace_ = place));
  }
  // The text changes after it is drawn, so that it appears in the same frame as the image that it gives.
  handlePointer(frame, pointer);
  drawColorPicker();
}

void EditorPanel::handlePointer(GuiFrame& frame, const CodePointer& pointer) {
  const ImGuiIO& io = ImGui::GetIO();
  underlined_.reset();
  hint_ = "";
  if (const AdjustableLiteral* number = live_.adjusted(); number != nullptr && draggedValue_) {
    const double step = number->step() / (io.KeyShift && !number->isInteger ? 10 : 1);
    const double before = *draggedValue_;
    *draggedValue_ += io.MouseDelta.x * step / (number->isInteger ? kPixelsPerIntegerStep : 1);
    if (*draggedValue_ != before) live_.set({*draggedValue_}, step);
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    hint_ = "Hold Shift for finer steps.";
    if (!io.MouseDown[0]) live_.end();
    return;
  }
  draggedValue_.reset();
  if (pointer.problem != nullptr) showTooltip(frame.gui.prepare(pointer.problem->message, 600));
  const TextRange word = pointer.character ? wordAt(buffer(), *pointer.character) : TextRange();
  const bool isOnWord = pointer.character && *pointer.character < word.end;
  const std::optional<std::size_t> constructor = pointer.swatch                    ? pointer.swatch
                                                 : isOnWord && pointer.hasModifier ? std::optional(word.begin)
                                                                                   : std::nullopt;
  if (const std::optional<AdjustableLiteral> color =
          constructor ? findColorAt(buffer(), *constructor) : std::nullopt) {
    live_.aimAt(*part_, *color);
    underlined_ = color->range;
    hint_ = "Click to pick a colour.";
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (!pointer.isClicked) return;
    std::ranges::transform(color->values, pickedColor_.begin(),
                           [&](double value) { return static_cast<float>(value / color->white); });
    live_.begin();
    ImGui::OpenPopup(kColorPickerId);
    // The picker leaves the line and the image in sight.
    const bool isBelow = io.MousePos.y < io.DisplaySize.y / 2;
    const float right = std::max(std::min(io.MousePos.x + kColorPickerWidth / 2, ImGui::GetWindowWidth()),
                                 kColorPickerWidth + 20);
    const float gap = CodeFont(frame).lineHeight;
    return ImGui::SetNextWindowPos({right, io.MousePos.y + (isBelow ? gap : -gap)}, ImGuiCond_Always,
                                   {1, isBelow ? 0.F : 1.F});
  }
  if (!isOnWord) return;
  if (const std::optional<AdjustableLiteral> number = findNumberAt(buffer(), word.begin + 1);
      number && number->range.end == word.end) {
    live_.aimAt(*part_, *number);
    underlined_ = number->range;
    hint_ = "Ctrl+drag to change the number.";
    if (pointer.hasModifier) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!pointer.hasModifier || !pointer.isClicked) return;
    draggedValue_ = number->values[0];
    return live_.begin();
  }
  const std::optional<CodeSymbol> symbol =
      pointer.hasModifier ? findDefinition(placeAt(word.begin)) : std::nullopt;
  if (!symbol || symbol->signature.empty()) return;
  showTooltip(frame.gui.prepare(symbol->signature, 200));
  if (symbol->buffer == nullptr) return;
  underlined_ = word;
  ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (pointer.isClicked) frame.actions.callbacks.emplace_back([this, word] { goToDefinition(word.begin); });
}

void EditorPanel::drawColorPicker() {
  const AdjustableLiteral* color = live_.adjusted();
  if (!ImGui::BeginPopup(kColorPickerId, ImGuiWindowFlags_NoMove)) {
    if (color != nullptr && color->isColor()) live_.end();
    return;
  }
  if (color == nullptr || closesPopups_) {
    ImGui::CloseCurrentPopup();
  } else {
    ImGui::SetNextItemWidth(std::min(ImGui::GetIO().DisplaySize.y / 2.3F, kColorPickerWidth));
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview |
        ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_NoOptions |
        (color->count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    if (ImGui::ColorPicker4("##colour", pickedColor_.data(), flags)) {
      std::array<double, 4> values{};
      std::ranges::transform(pickedColor_, values.begin(), [&](float value) { return value * color->white; });
      live_.set(values, color->step());
    }
  }
  ImGui::EndPopup();
}

}  // namespace mainimage
