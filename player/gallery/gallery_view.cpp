// The part of Gallery that draws it and takes the clicks.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/base/text.h"
#include "player/gallery/gallery.h"
#include "player/ui/widgets.h"

namespace mainimage {
namespace {

constexpr float kGalleryMargin = 12;
constexpr float kTileGap = 10;
constexpr float kMinTileWidth = 185;
constexpr float kTilesInWideWindow = 7;
constexpr float kTileRounding = 6;
constexpr float kTilePadding = 7;
constexpr float kCaptionHeight = 43;
constexpr float kSmallTextHeight = 13;
constexpr float kCheckRadius = 9;
constexpr float kMaxSearchWidth = 420;
constexpr std::size_t kMaxTabLength = 16;
constexpr std::size_t kMaxLabelLength = 80;
constexpr std::size_t kMaxFooterLength = 300;
constexpr ImU32 kTileColor = IM_COL32(34, 34, 41, 255);
constexpr ImU32 kHoveredTileColor = IM_COL32(54, 54, 64, 255);
constexpr ImU32 kEmptyThumbnailColor = IM_COL32(25, 25, 31, 255);

float thumbnailHeightFor(float width) {
  return std::floor(width * kGalleryThumbnailSize.height / kGalleryThumbnailSize.width);
}

std::string labelOf(const Place& place) {
  switch (place.kind) {
    case Place::Kind::Opened:
      return place.source.path.empty() ? "Pasted"
                                       : std::filesystem::path(place.source.path).filename().string();
    case Place::Kind::Recent: return "Recent";
    case Place::Kind::Samples: return "Samples";
    case Place::Kind::Fetched: return "Fetched";
    default: return "Folders";
  }
}

const char* textForEmpty(Place::Kind kind) {
  switch (kind) {
    case Place::Kind::Recent: return "The files that you play will be listed here.";
    case Place::Kind::Samples: return "The samples are not installed.";
    case Place::Kind::Fetched:
      return "Shaders that you open by their Shadertoy URL or id will be listed here.";
    default: return "There is no shader in this folder.";
  }
}

/// Draws a button without a background. Its label may be untrusted.
bool flatButton(const std::string& label, ImVec4 color, float indent = 0) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushStyleColor(ImGuiCol_Button, indent > 0 ? kTileColor : 0);
  const bool isPressed = ImGui::Button("##flat", {widthOf(label) + indent + 2 * padding.x, 0});
  ImGui::PopStyleColor();
  ImGui::GetWindowDrawList()->AddText({corner.x + padding.x + indent, corner.y + padding.y},
                                      ImGui::GetColorU32(color), label.c_str());
  return isPressed;
}

void drawCheckMark(ImVec2 centre, bool isChecked) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddCircleFilled(centre, kCheckRadius,
                       isChecked ? ImGui::GetColorU32(kAccentColor) : IM_COL32(0, 0, 0, 130));
  if (!isChecked) return list.AddCircle(centre, kCheckRadius - 1, IM_COL32_WHITE, 0, 1.5F);
  list.PathLineTo({centre.x - 4.5F, centre.y});
  list.PathLineTo({centre.x - 1.5F, centre.y + 3.5F});
  list.PathLineTo({centre.x + 4.5F, centre.y - 3.5F});
  list.PathStroke(IM_COL32_BLACK, ImDrawFlags_None, 2.F);
}

void drawCaption(Gui& gui, const ShaderSummary& summary, ImVec2 corner, float width) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(corner, IM_COL32_WHITE,
               shortened(gui.prepare(summary.info.title, kMaxLabelLength), width).c_str());
  ImFont* small = gui.headingFont(kSmallTextHeight);
  const float scale = kSmallTextHeight / ImGui::GetFontSize();
  const std::string licence = shortened(summary.licence, 0.64F * width / scale);
  const float licenceWidth = small->CalcTextSizeA(kSmallTextHeight, FLT_MAX, 0, licence.c_str()).x;
  const std::string_view byline =
      summary.info.author.empty() ? splitLines(summary.info.description).front() : summary.info.author;
  const std::string author =
      shortened(gui.prepare(byline, kMaxLabelLength), (width - licenceWidth - kTilePadding) / scale);
  const float y = corner.y + ImGui::GetFontSize() + 3;
  list.AddText(small, kSmallTextHeight, {corner.x, y}, IM_COL32(190, 190, 200, 255), author.c_str());
  list.AddText(small, kSmallTextHeight, {corner.x + width - licenceWidth, y}, IM_COL32(140, 140, 152, 255),
               licence.c_str());
}

}  // namespace

void Gallery::draw(GuiFrame& frame) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x, frame.freeTo.y + kPanelMargin});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {kGalleryMargin, kPanelMargin});
  ImGui::Begin("gallery", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                   ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  drawHeader(frame);
  // A key that acts on the results waits for all of them.
  while (!keys_.empty() && !frame.gui.needsAnotherFrame() &&
         (contents_->isComplete || keys_.front() < KeyAction::Play || keys_.front() > KeyAction::Save)) {
    perform(keys_.front(), frame);
    keys_.pop_front();
    wantsAnotherFrame_ = true;
  }
  if (place_->kind == Place::Kind::Folder) drawPath(frame);
  hovered_.reset();
  ImGui::BeginChild("grid", {0, -ImGui::GetFrameHeightWithSpacing()}, 0, ImGuiWindowFlags_NoScrollWithMouse);
  drawFolders(frame);
  drawGrid(frame);
  ImGui::EndChild();
  drawFooter(frame);
  ImGui::End();
  // Reading comes first, so that a large folder can soon be searched.
  thumbnails_->endFrame(contents_->isComplete);
}

void Gallery::drawHeader(GuiFrame& frame) {
  for (const Place& place : places()) {
    const bool isCurrent = place.kind == place_->kind;
    ImGui::PushID(static_cast<int>(place.kind));
    if (flatButton(frame.gui.prepare(labelOf(place), kMaxTabLength),
                   isCurrent ? kTextColor : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)))
      goTo(place);
    ImGui::PopID();
    const ImVec2 end = ImGui::GetItemRectMax();
    if (isCurrent)
      ImGui::GetWindowDrawList()->AddRectFilled({ImGui::GetItemRectMin().x + 4, end.y},
                                                {end.x - 4, end.y + 2}, ImGui::GetColorU32(kAccentColor));
    ImGui::SameLine();
  }
  const float room =
      ImGui::GetContentRegionAvail().x - buttonWidthOf("Close") - ImGui::GetStyle().ItemSpacing.x;
  const float width = std::clamp(room, 40.F, kMaxSearchWidth);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(room - width, 0.F));
  ImGui::SetNextItemWidth(width);
  if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetKeyboardFocusHere();
  const char* hint = width < 380 ? "Search" : "Search titles, authors, tags, licences, or type a path";
  if (editText("##search", query_, hint, std::exchange(wasQueryCleared_, false))) {
    cursor_.reset();
    scrollsToCursor_ = true;
    search();
  }
  ImGui::SameLine();
  if (ImGui::Button("Close")) frame.actions.commands.push_back(PlayerCommand::Gallery);
  ImGui::Spacing();
}

void Gallery::drawPath(GuiFrame& frame) {
  constexpr const char* kSubfolders = "With subfolders";
  const float checkWidth = buttonWidthOf(kSubfolders) + ImGui::GetFrameHeight();
  // The innermost folders are shown, as many as fit.
  std::deque<std::pair<std::filesystem::path, std::string>> steps;
  float room = ImGui::GetContentRegionAvail().x - checkWidth;
  for (std::filesystem::path folder = folder_.source.path;; folder = folder.parent_path()) {
    const std::string name =
        frame.gui.prepare(folder.has_filename() ? folder.filename().string() + " /" : folder.string(), 32);
    room -= buttonWidthOf(name);
    if (room < 0 && steps.size() > 1) break;
    steps.emplace_front(folder, name);
    if (!folder.has_relative_path()) break;
  }
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  for (const auto& [folder, name] : steps) {
    const bool isLast = &folder == &steps.back().first;
    ImGui::PushID(folder.string().c_str());
    if (flatButton(name, isLast ? kTextColor : ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled)))
      enter(folder);
    ImGui::PopID();
    ImGui::SameLine(0, 0);
  }
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), right - checkWidth + kPanelMargin));
  if (Place place = folder_; ImGui::Checkbox(kSubfolders, &place.includesSubfolders)) goTo(place);
}

void Gallery::drawFolders(GuiFrame& frame) {
  constexpr float kIconWidth = 20;
  std::optional<std::filesystem::path> chosen;
  for (const std::filesystem::path& folder : shownFolders_) {
    const std::string name = frame.gui.prepare(folder.filename().string(), 40);
    if (&folder != &shownFolders_.front()) continueRow(buttonWidthOf(name) + kIconWidth);
    ImGui::PushID(&folder);
    if (flatButton(name, kTextColor, kIconWidth)) chosen = folder;
    ImGui::PopID();
    const ImVec2 at = {ImGui::GetItemRectMin().x + 7, ImGui::GetItemRectMin().y + 6};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, {at.x + 7, at.y + 4}, ImGui::GetColorU32(kAccentColor), 1.5F);
    list.AddRectFilled({at.x, at.y + 2}, {at.x + 14, at.y + 11}, ImGui::GetColorU32(kAccentColor), 1.5F);
  }
  if (!shownFolders_.empty()) ImGui::Spacing();
  if (chosen) enter(*chosen);
}

void Gallery::drawGrid(GuiFrame& frame) {
  if (shown_.empty() && shownFolders_.empty() && contents_->isComplete) {
    const char* advice = !typedPath().empty()                         ? "Press Enter to open this path."
                         : contents_->items.empty() && query_.empty() ? textForEmpty(place_->kind)
                                                                      : "No shader matches the search.";
    const std::string text =
        frame.gui.prepare(contents_->error.empty() ? advice : contents_->error, kMaxFooterLength);
    ImGui::SetCursorPos(
        {std::max((ImGui::GetWindowWidth() - widthOf(text)) / 2, 0.F), 0.4F * ImGui::GetWindowHeight()});
    return showDimText(text);
  }
  // Room for the scroll bar is always left, so that the tiles keep their size when it appears.
  const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize - 4 + kTileGap;
  const float minWidth =
      std::clamp<float>(room / kTilesInWideWindow, kMinTileWidth, kGalleryThumbnailSize.width);
  columns_ = std::max(static_cast<int>(room / (minWidth + kTileGap)), 1);
  const float width = std::max(std::floor(room / static_cast<float>(columns_) - kTileGap), 32.F);
  const float rowHeight = thumbnailHeightFor(width) + kCaptionHeight + kTileGap;
  const float height = ImGui::GetWindowHeight();
  rowsPerPage_ = std::max(static_cast<int>(height / rowHeight), 1);
  const float top = ImGui::GetCursorPosY();
  const auto topOf = [&](std::size_t index) {
    return top + rowHeight * std::floor(static_cast<float>(index) / columns_);
  };

  const float scroll = ImGui::GetScrollY();
  if (std::exchange(scrollsToCursor_, false)) {
    const float y = cursor_ >= static_cast<std::size_t>(columns_) ? topOf(*cursor_) : 0;
    ImGui::SetScrollY(std::min(std::max(scroll, y + rowHeight - height), y));
  } else if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0) {
    ImGui::SetScrollY(std::max(scroll - wheel * rowHeight / 2, 0.F));
  }
  const auto firstIndexAt = [&](float y) {
    return std::min(static_cast<std::size_t>(std::max((y - top) / rowHeight, 0.F)) * columns_, shown_.size());
  };
  const std::size_t end = firstIndexAt(scroll + height + rowHeight);
  for (std::size_t i = firstIndexAt(scroll); i < end; ++i) {
    ImGui::SetCursorPos({static_cast<float>(i % columns_) * (width + kTileGap), topOf(i)});
    drawTile(frame, i, width);
  }
  // The next row is prepared too.
  for (std::size_t i = end; i < std::min(end + columns_, shown_.size()); ++i) thumbnails_->still(*shown_[i]);
  ImGui::SetCursorPos({0, shown_.empty() ? top : topOf(shown_.size() - 1) + rowHeight - kTileGap});
  ImGui::Dummy({0, 0});
}

void Gallery::drawTile(GuiFrame& frame, std::size_t index, float width) {
  const CatalogItem& item = *shown_[index];
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const ImVec2 imageTo = {from.x + width, from.y + thumbnailHeightFor(width)};
  const ImVec2 to = {imageTo.x, imageTo.y + kCaptionHeight};
  ImGui::PushID(static_cast<int>(index));
  const bool isPressed = ImGui::InvisibleButton("tile", {width, to.y - from.y});
  ImGui::PopID();
  const bool isHovered = ImGui::IsItemHovered();
  if (isHovered) hovered_ = shown_[index];

  const Thumbnails::Thumbnail* thumbnail = &thumbnails_->still(item);
  if (isHovered && thumbnail->texture) {
    if (const Thumbnails::Thumbnail& moving = thumbnails_->moving(item); moving.texture) thumbnail = &moving;
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({from.x, imageTo.y}, to, isHovered ? kHoveredTileColor : kTileColor, kTileRounding,
                     ImDrawFlags_RoundCornersBottom);
  if (thumbnail->texture) {
    list.AddImageRounded(guiIdOf(*thumbnail->texture), from, imageTo, {0, 0}, {1, 1}, IM_COL32_WHITE,
                         kTileRounding, ImDrawFlags_RoundCornersTop);
  } else {
    list.AddRectFilled(from, imageTo, kEmptyThumbnailColor, kTileRounding, ImDrawFlags_RoundCornersTop);
    const float textWidth = width - 2 * kTilePadding;
    const std::string error = shortened(frame.gui.prepare(thumbnail->error, kMaxFooterLength), 3 * textWidth);
    list.AddText(frame.gui.headingFont(kSmallTextHeight), kSmallTextHeight,
                 {from.x + kTilePadding, from.y + 4 * kCheckRadius}, ImGui::GetColorU32(kErrorColor),
                 error.c_str(), nullptr, textWidth);
  }
  drawCaption(frame.gui, item.summary, {from.x + kTilePadding, imageTo.y + 5}, width - 2 * kTilePadding);

  const bool isChecked = isSelected(item);
  const bool hasCheck = !item.address.path.empty() && (isHovered || !selected_.empty());
  if (hasCheck) drawCheckMark({from.x + 2 * kCheckRadius, from.y + 2 * kCheckRadius}, isChecked);
  if (isChecked || cursor_ == index)
    list.AddRect({from.x + 1, from.y + 1}, {to.x - 1, to.y - 1},
                 ImGui::GetColorU32(cursor_ == index ? kTextColor : kAccentColor), kTileRounding,
                 ImDrawFlags_None, 2.F);
  if (!isPressed) return;
  const ImGuiIO& io = ImGui::GetIO();
  const bool isOnCheck =
      hasCheck && std::max(io.MousePos.x - from.x, io.MousePos.y - from.y) < 4 * kCheckRadius;
  if (io.KeyShift) return selectRange(selected_.empty() ? index : lastToggled_, index);
  if (io.KeyCtrl || isOnCheck) return toggle(index);
  cursor_ = index;
  play(frame, index);
}

void Gallery::drawFooter(GuiFrame& frame) {
  const std::size_t total = contents_->items.size();
  std::string count = fmt::format("{} shader{}", total, total == 1 ? "" : "s");
  if (shown_.size() != total) count = fmt::format("{} of {}", shown_.size(), count);
  if (!contents_->isComplete) count = total == 0 ? "Reading..." : "Reading " + count + "...";
  ImGui::AlignTextToFramePadding();
  if (selected_.empty()) {
    showText(count);
  } else {
    showText(fmt::format("{} selected", selected_.size()), kAccentColor);
    ImGui::SameLine();
    if (ImGui::Button("Save as playlist")) perform(KeyAction::Save, frame);
    ImGui::SameLine();
    if (ImGui::Button("Select all")) perform(KeyAction::SelectAll, frame);
    ImGui::SameLine();
    if (ImGui::Button("Clear")) selected_.clear();
  }
  const CatalogItem* item = hovered_ ? hovered_.get() : cursor_ ? shown_[*cursor_].get() : nullptr;
  std::string text = selected_.empty() && total > 0 && place_->source.text.empty()
                         ? "Ctrl+click selects shaders for a kiosk playlist."
                         : "";
  if (item != nullptr) text = item->summary.info.description;
  if (item != nullptr && text.empty()) text = item->address.path;
  std::ranges::replace(text, '\n', ' ');
  ImGui::SameLine(0, 2 * kPanelMargin);
  showDimText(shortened(frame.gui.prepare(text, kMaxFooterLength), ImGui::GetContentRegionAvail().x));
}

}  // namespace mainimage
