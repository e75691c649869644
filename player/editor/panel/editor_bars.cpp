// The bars of EditorPanel above and below the code, and its menu.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "player/editor/document/templates.h"
#include "player/editor/panel/editor_panel.h"

namespace mainimage {
namespace {

constexpr float kTabPadding = 10;
constexpr std::size_t kMaxTabTitleLength = 24;

/// Draws a button without a frame that fills the height of the tab bar, and moves `at` past it.
bool flatButton(const std::string& id, ImVec2& at, ImVec2 size) {
  ImGui::SetCursorScreenPos(at);
  const bool isPressed = ImGui::InvisibleButton(id.c_str(), size);
  if (ImGui::IsItemHovered())
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + size.x, at.y + size.y}, kHoverFill);
  at.x += size.x;
  return isPressed;
}

void labelLastItem(const std::string& text, ImU32 color) {
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  ImGui::GetWindowDrawList()->AddText({std::round(corner.x + (size.x - widthOf(text)) / 2),
                                       std::round(corner.y + (size.y - ImGui::GetFontSize()) / 2)},
                                      color, text.c_str());
}

std::string describeAge(std::filesystem::file_time_type time) {
  const auto minutes =
      std::chrono::duration_cast<std::chrono::minutes>(std::filesystem::file_time_type::clock::now() - time)
          .count();
  return minutes < 120       ? fmt::format("{} min ago", minutes)
         : minutes < 48 * 60 ? fmt::format("{} hours ago", minutes / 60)
                             : fmt::format("{} days ago", minutes / (24 * 60));
}

/// Draws a menu item whose label is untrusted.
bool textItem(GuiFrame& frame, int id, const std::string& label, const std::string& detail = "") {
  std::string shown = frame.gui.prepare(label, 60);
  std::erase(shown, '#');
  return ImGui::MenuItem(fmt::format("{}##{}", shown, id).c_str(), detail.c_str());
}

void showNotice(const std::string& text) {
  ImGui::Spacing();
  ImGui::PushTextWrapPos(ImGui::GetWindowWidth() - kPanelMargin);
  showText(text, kWarningColor);
  ImGui::PopTextWrapPos();
}

}  // namespace

void EditorPanel::performLater(GuiFrame& frame, EditorCommand command) {
  frame.actions.callbacks.emplace_back([this, command] { perform(command); });
}

void EditorPanel::drawTabs(GuiFrame& frame, float width, bool hasFocus) {
  const std::vector<DocumentTab>& tabs = document().tabs();
  const float height = ImGui::GetFrameHeight() + 8;
  const ImVec2 square = {height - 3, height};
  const bool needsSaving = document().isEdited() || !document().source().isOnDisk;
  const float saveWidth = widthOf("Save") + 2 * kTabPadding;
  const float room = width - 4 - 3 * square.x - saveWidth;
  const auto titleOfTab = [&](const DocumentTab& each) {
    return frame.gui.prepare(each.title, kMaxTabTitleLength);
  };
  const auto widthOfTab = [&](const DocumentTab& each) {
    return widthOf(titleOfTab(each)) + 2 * kTabPadding;
  };
  // If not all tabs fit, the row starts late enough to show the present one.
  auto first = std::ranges::find(tabs, part_, &DocumentTab::part);
  for (float used = widthOfTab(*first); first != tabs.begin() && (used += widthOfTab(first[-1])) <= room;)
    --first;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  ImVec2 at;
  auto shown = first;
  for (; shown != tabs.end() && (shown == first || at.x + widthOfTab(*shown) <= room); ++shown) {
    const float left = at.x;
    if (flatButton(fmt::format("tab {}", shown - tabs.begin()), at, {widthOfTab(*shown), height}))
      frame.actions.callbacks.emplace_back([this, part = shown->part] { showTab(*part); });
    if (shown->title != shown->part->name) showHint(frame.gui.prepare(shown->part->name, 200));
    const auto problem = std::ranges::find(workspace_.problems(), shown->part,
                                           [&](const Diagnostic& each) { return partOf(each); });
    const bool hasError = problem != workspace_.problems().end() && problem->severity == Severity::Error;
    if (shown->part == part_)
      list.AddRectFilled({left, height - 2}, {at.x, height}, hasFocus ? withAlpha(kAccentColor) : kDimCode);
    labelLastItem(titleOfTab(*shown), hasError               ? withAlpha(kErrorColor)
                                      : shown->part == part_ ? IM_COL32_WHITE
                                                             : colorOf(TokenStyle::Symbol));
    if (shown->part->isEdited()) list.AddCircleFilled({at.x - 5, 9}, 2.5F, withAlpha(kAccentColor));
  }
  if (first != tabs.begin() || shown != tabs.end()) {
    if (flatButton("all tabs", at, square)) ImGui::OpenPopup("tabs");
    labelLastItem("...", kPlainCode);
    showHint("All tabs");
  }
  if (document().storesPasses()) {
    if (flatButton("add", at, square)) ImGui::OpenPopup("passes");
    labelLastItem("+", kPlainCode);
    showHint("Add a pass");
  }
  at.x = width - 4 - square.x - saveWidth;
  if (flatButton("save", at, {saveWidth, height})) performLater(frame, EditorCommand::Save);
  labelLastItem("Save", needsSaving ? withAlpha(kAccentColor) : kDimCode);
  showHint(fmt::format("{} {}",
                       document().source().savesAsCopy
                           ? "Save as a new file."
                           : frame.gui.prepare(document().source().file.string(), 200),
                       keysOf(EditorCommand::Save)));
  if (flatButton("open menu", at, square)) ImGui::OpenPopup("menu");
  for (const float offset : {-5.F, 0.F, 5.F}) {
    const float y = std::round(height / 2) + offset;
    list.AddRectFilled({at.x - square.x / 2 - 7, y - 1}, {at.x - square.x / 2 + 7, y + 1}, kPlainCode);
  }
  if (!workspace_.otherDrafts().empty()) list.AddCircleFilled({at.x - 5, 7}, 2.5F, withAlpha(kWarningColor));

  const auto popup = [&](const char* id, const std::function<void()>& drawItems) {
    if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove)) return;
    drawItems();
    if (closesPopups_) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  };
  popup("menu", [&] { drawMenu(frame); });
  popup("passes", [&] { drawMenuItems(frame, kPassesMenu); });
  popup("tabs", [&] {
    for (const DocumentTab& each : tabs) {
      if (textItem(frame, static_cast<int>(&each - tabs.data()), each.title))
        frame.actions.callbacks.emplace_back([this, part = each.part] { showTab(*part); });
    }
  });
  ImGui::SetCursorScreenPos({0, height - ImGui::GetStyle().ItemSpacing.y});
  ImGui::Dummy({0, 0});
}

void EditorPanel::drawMenuItems(GuiFrame& frame, std::string_view menu) {
  for (const EditorCommandEntry& entry : editorCommands()) {
    if (entry.menu != menu || entry.name == nullptr) continue;
    const bool isChecked = entry.command == EditorCommand::ToggleOverImage && layout_.isEditorOverImage;
    if (ImGui::MenuItem(entry.name, keysOf(entry.command).c_str(), isChecked, isAvailable(entry.command)))
      performLater(frame, entry.command);
  }
}

void EditorPanel::drawMenu(GuiFrame& frame) {
  const auto leaveFor = [&](std::function<void()> next) {
    frame.actions.callbacks.emplace_back([this, next = std::move(next)] {
      if (workspace_.prepareToLeave()) next();
    });
  };
  if (ImGui::BeginMenu("New")) {
    for (const ShaderTemplate& each : shaderTemplates()) {
      if (ImGui::MenuItem(each.name,
                          &each == shaderTemplates().data() ? keysOf(PlayerCommand::New).c_str() : nullptr))
        leaveFor([this, code = each.code] { workspace_.startNew(code); });
    }
    ImGui::EndMenu();
  }
  if (ImGui::MenuItem("Open...", keysOf(PlayerCommand::Gallery).c_str()))
    frame.actions.commands.push_back(PlayerCommand::Gallery);
  const std::vector<DraftInfo>& drafts = workspace_.otherDrafts();
  if (ImGui::BeginMenu("Unsaved edits", !drafts.empty())) {
    for (const DraftInfo& draft : drafts) {
      if (textItem(frame, static_cast<int>(&draft - drafts.data()), draft.title,
                   describeAge(draft.writtenAt)))
        leaveFor([this, file = draft.file] { workspace_.restore(file); });
      showHint(frame.gui.prepare(draft.source, 200));
    }
    ImGui::EndMenu();
  }
  drawMenuItems(frame, "");
  ImGui::Separator();
  for (const std::string_view menu :
       {std::string_view("Edit"), std::string_view("Go"), kPassesMenu, std::string_view("View")}) {
    if (!ImGui::BeginMenu(std::string(menu).c_str())) continue;
    drawMenuItems(frame, menu);
    ImGui::EndMenu();
  }
  ImGui::Separator();
  if (ImGui::MenuItem("Close the editor", keysOf(PlayerCommand::Edit).c_str()))
    frame.actions.commands.push_back(PlayerCommand::Edit);
}

void EditorPanel::drawNotices(GuiFrame& frame) {
  const auto later = [&](std::function<void()> action) {
    frame.actions.callbacks.push_back(std::move(action));
  };
  const auto conflict = std::ranges::find_if(document().parts(), &DocumentPart::hasConflict);
  if (conflict != document().parts().end()) {
    const std::string name =
        conflict->name.empty() ? document().source().file.filename().string() : conflict->name;
    showNotice(frame.gui.prepare(name, 60) + " has changed on the disk, and you have edited it here.");
    if (ImGui::Button("Keep mine"))
      later([this, part = &*conflict] { document().resolveConflict(*part, true); });
    showHint("The next save overwrites the file.");
    continueRow(buttonWidthOf("Load the file"));
    if (ImGui::Button("Load the file"))
      later([this, part = &*conflict] { document().resolveConflict(*part, false); });
    showHint(conflict->name.empty() ? "" : "Undo brings your edits back.");
    continueRow(buttonWidthOf("Save a copy"));
    if (ImGui::Button("Save a copy")) performLater(frame, EditorCommand::SaveCopy);
  } else if (workspace_.restored() != Workspace::Restored::No) {
    const bool isHeld = workspace_.restored() == Workspace::Restored::ButHeld;
    showNotice(isHeld ? "These edits were recovered after a crash. They have not been run yet."
                      : "Your unsaved edits are back.");
    if (ImGui::Button(isHeld ? "Run them" : "OK")) workspace_.acceptRestored();
    continueRow(buttonWidthOf("Discard them"));
    if (ImGui::Button("Discard them")) performLater(frame, EditorCommand::DiscardEdits);
  }
}

void EditorPanel::drawField(Field field, std::string& text, const char* hint, float width) {
  if (field_ == field && framesToFocus_ == kFramesToFocus) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(std::max(width, 40.F));
  editText(fmt::format("##field {} {}", static_cast<int>(field), fieldGeneration_).c_str(), text, hint);
  if (ImGui::IsItemClicked()) field_ = field;
}

void EditorPanel::drawFindBar() {
  const TextSearch before = search_;
  const float buttons =
      buttonWidthOf("Aa") + buttonWidthOf("Word") + widthOf("000 of 000") + 4 * kPanelMargin;
  const float width = ImGui::GetContentRegionAvail().x - buttons;
  ImGui::Spacing();
  drawField(Field::Find, search_.text, "Find", width);
  const auto toggle = [](const char* label, bool& isOn, const char* hint) {
    ImGui::SameLine();
    if (isOn ? accentButton(label) : ImGui::Button(label)) isOn = !isOn;
    showHint(hint);
  };
  toggle("Aa", search_.matchesCase, "Match the case");
  toggle("Word", search_.matchesWholeWords, "Match whole words only");
  if (search_ != before) {
    selectMatch(buffer(), search_, buffer().selection().begin);
    views_[part_].revealCursor(true);
  }
  const std::vector<TextRange> matches = findMatches(buffer(), search_);
  const auto selected = std::ranges::find(matches, buffer().selection());
  ImGui::SameLine();
  showDimText(selected != matches.end()
                  ? fmt::format("{} of {}", selected - matches.begin() + 1, matches.size())
                  : fmt::format("{} found", matches.size()));
  if (!showsReplacement_) return;
  drawField(Field::Replacement, replacement_, "Replace with", width);
  ImGui::SameLine();
  if (ImGui::Button("Replace")) {
    replaceMatch(buffer(), search_, replacement_);
    views_[part_].revealCursor(true);
  }
  showHint("Enter");
  ImGui::SameLine();
  if (ImGui::Button("All")) replaceAllMatches(buffer(), search_, replacement_);
  showHint("Ctrl+Enter");
}

void EditorPanel::drawPrompt() {
  ImGui::Spacing();
  ImGui::AlignTextToFramePadding();
  showText(prompt_->label);
  ImGui::SameLine();
  drawField(Field::Prompt, prompt_->text, "",
            ImGui::GetContentRegionAvail().x - widthOf("Enter") - 3 * kPanelMargin);
  ImGui::SameLine();
  showDimText("Enter");
}

void EditorPanel::drawProblems(GuiFrame& frame, ImVec2 corner, ImVec2 size) {
  const Diagnostics& problems = workspace_.problems();
  const float line = ImGui::GetFontSize() + 6;
  ImGui::SetCursorScreenPos(corner);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  ImGui::BeginChild("problems", size);
  ImGui::PopStyleVar();
  for (std::size_t index = 0; index < problems.size(); ++index) {
    const Diagnostic& problem = problems[index];
    ImVec2 at = {corner.x, corner.y - ImGui::GetScrollY() + static_cast<float>(index) * line};
    const ImVec2 text = {at.x + kPanelMargin, at.y + 3};
    if (flatButton(std::to_string(index), at, {size.x, line}))
      frame.actions.callbacks.emplace_back([this, problem] { goToProblem(problem); });
    if (!ImGui::IsItemVisible()) continue;
    const auto owner = std::ranges::find(document().tabs(), partOf(problem), &DocumentTab::part);
    std::string place =
        frame.gui.prepare(owner != document().tabs().end() ? owner->title : problem.pass, kMaxTabTitleLength);
    if (problem.location.line > 0) place += fmt::format(":{}", problem.location.line);
    const float indent = place.empty() ? 0 : widthOf(place) + kPanelMargin;
    drawLabel(frame, text, size.x, colorOf(TokenStyle::Symbol), place);
    drawLabel(frame, {text.x + indent, text.y}, size.x - indent - 3 * kPanelMargin,
              withAlpha(colorOf(problem.severity)), problem.message);
    showHint(frame.gui.prepare(problem.message, 600));
  }
  ImGui::EndChild();
}

void EditorPanel::drawStatus(GuiFrame& frame, ImVec2 corner, float width, bool hasFocus) {
  const TextBuffer& text = buffer();
  const auto errors = std::ranges::count(workspace_.problems(), Severity::Error, &Diagnostic::severity);
  const std::string place =
      fmt::format("{}:{}", text.lineAt(text.cursor()) + 1, text.columnAt(text.cursor()) + 1);
  const std::string message =
      *hint_ != '\0' ? hint_
      : !hasFocus    ? "Click the code to type. The keys now go to the player."
      : errors > 0   ? fmt::format("{} {}. F8 goes to the next.", errors, errors == 1 ? "error" : "errors")
      : previews_.shown() != nullptr ? "Point at the image to read the values. Esc ends the preview."
                                     : "Select an expression to see it. Ctrl+drag a number to change it.";
  const float placeWidth = widthOf(place) + 2 * kPanelMargin;
  drawLabel(frame, {corner.x + kPanelMargin, corner.y + 2}, width - placeWidth - kPanelMargin,
            *hint_ != '\0' ? kPlainCode : kDimCode, message);
  drawLabel(frame, {corner.x + width - placeWidth + kPanelMargin, corner.y + 2}, placeWidth, kDimCode, place);
}

}  // namespace mainimage
