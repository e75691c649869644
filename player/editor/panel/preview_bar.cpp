#include "player/editor/panel/preview_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/glsl/editing/preview.h"
#include "player/editor/panel/editor_commands.h"

namespace mainimage {
namespace {

constexpr Size kPinThumbnailSize = {192, 128};
constexpr float kPreviewPadding = 5;

/// Sets the range to the lowest and the highest finite value.
void fitRange(Preview& preview) {
  const std::vector<float> values = preview.renderer->canvas().readFloats(*preview.image());
  float lowest = FLT_MAX;
  float highest = -FLT_MAX;
  for (std::size_t pixel = 0; pixel < values.size(); pixel += 4) {
    for (int i = 0; i < std::min(preview.components, 3) && values[pixel + 3] != kNotEvaluated; ++i) {
      if (!std::isfinite(values[pixel + i])) continue;
      lowest = std::min(lowest, values[pixel + i]);
      highest = std::max(highest, values[pixel + i]);
    }
  }
  if (lowest < highest) preview.view = {.lowest = lowest, .highest = highest};
}

}  // namespace

float PreviewBar::pinHeight() const {
  return previews_.pinned().empty() ? 0
                                    : std::round(std::clamp(ImGui::GetIO().DisplaySize.y / 7, 56.F, 130.F));
}

float PreviewBar::height() const {
  return pinHeight() + (previews_.shown() != nullptr ? ImGui::GetFrameHeight() + 2 * kPreviewPadding : 0);
}

void PreviewBar::draw(GuiFrame& frame, ImVec2 corner, float width) {
  if (Preview* shown = previews_.shown()) drawShown(frame, *shown, corner, width);
  const ImVec2 size = {std::floor(width / Previews::kMaxPinned), pinHeight()};
  for (std::size_t index = 0; index < previews_.pinned().size(); ++index)
    drawPin(frame, index, {corner.x + static_cast<float>(index) * size.x, corner.y + height() - size.y},
            size);
}

void PreviewBar::drawShown(GuiFrame& frame, Preview& preview, ImVec2 corner, float width) {
  const Size size = preview.image()->size();
  if (!view_ || view_->size() != size) view_.emplace(gl::TextureLayout{size});
  probe_.draw(*preview.image(), preview.view, *view_);
  window_.presentImage(preview.renderer->canvas(), *view_);
  if (frame.pointerOnImage) showValue(frame, preview, *frame.pointerOnImage);

  const float rangeWidth = std::min(width / 3, 170.F);
  const float controls =
      rangeWidth + buttonWidthOf("Fit") + buttonWidthOf("Pin") + 3 * ImGui::GetStyle().ItemSpacing.x;
  const ImVec2 text = {corner.x + kPanelMargin,
                       corner.y + kPreviewPadding + ImGui::GetStyle().FramePadding.y};
  const float typeWidth = widthOf(preview.type + ' ');
  drawLabel(frame, text, width, colorOf(TokenStyle::Type), preview.type);
  drawLabel(frame, {text.x + typeWidth, text.y}, width - controls - typeWidth - 2 * kPanelMargin, kPlainCode,
            preview.label);
  ImGui::SetCursorScreenPos({corner.x + width - controls, corner.y + kPreviewPadding});
  ImGui::SetNextItemWidth(rangeWidth);
  TextureProbe::ViewOptions& view = preview.view;
  ImGui::DragFloatRange2("##range", &view.lowest, &view.highest,
                         std::max(view.highest - view.lowest, 0.01F) / 100, 0, 0, "%.3g", "%.3g",
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  showHint("Drag to choose the values that are drawn as black and as white.");
  ImGui::SameLine();
  if (ImGui::Button("Fit")) fitRange(preview);
  showHint("Go from the lowest value in the image to the highest.");
  ImGui::SameLine();
  if (ImGui::Button("Pin")) frame.actions.callbacks.emplace_back([this] { previews_.pinSelected(); });
  showHint("Keep this preview in sight. " + keysOf(EditorCommand::PinPreview));
}

void PreviewBar::drawPin(GuiFrame& frame, std::size_t index, ImVec2 corner, ImVec2 size) {
  const std::shared_ptr<Preview>& preview = previews_.pinned()[index];
  const float line = ImGui::GetFontSize() + 2;
  const ImVec2 at = {corner.x + 6, corner.y + kPreviewPadding};
  ImVec2 box = {size.x - 12, size.y - line - kPreviewPadding};
  std::optional<gl::Texture>& thumbnail = thumbnails_.at(index);
  if (const gl::Texture* image = preview->image()) {
    if (!thumbnail) thumbnail.emplace(gl::TextureLayout{kPinThumbnailSize});
    probe_.draw(*image, preview->view, *thumbnail);
    box.x = std::min(box.x, std::round(box.y * static_cast<float>(image->size().width) /
                                       static_cast<float>(image->size().height)));
  }
  ImGui::PushID(static_cast<int>(index));
  ImGui::SetCursorScreenPos(at);
  if (ImGui::InvisibleButton("show", {std::max(box.x, 1.F), box.y}))
    frame.actions.callbacks.emplace_back([this, preview] { previews_.toggleShown(preview); });
  drawThumbnail(at, box, preview->image() != nullptr ? &*thumbnail : nullptr,
                previews_.shown() == preview.get());

  const ImVec2 pointer = ImGui::GetIO().MousePos;
  if (ImGui::IsItemHovered() && preview->image() != nullptr)
    showValue(frame, *preview, {(pointer.x - at.x) / box.x, (pointer.y - at.y) / box.y});
  if (preview->isInvalid) showHint("The shader no longer runs this expression.");

  ImGui::SetCursorScreenPos({at.x, at.y + box.y});
  if (ImGui::InvisibleButton("unpin", {line, line}))
    frame.actions.callbacks.emplace_back([this, preview] { previews_.unpin(*preview); });
  showHint("Unpin");
  drawLabel(frame, {at.x + 2, at.y + box.y + 1}, line, ImGui::IsItemHovered() ? kPlainCode : kDimCode,
            "\u00D7");
  drawLabel(frame, {at.x + line, at.y + box.y + 1}, size.x - 12 - line,
            preview->isInvalid ? kDimCode : kPlainCode, preview->label);
  ImGui::PopID();
}

void PreviewBar::showValue(GuiFrame& frame, Preview& preview, Point at) {
  const Size size = preview.image()->size();
  const int x = std::clamp(static_cast<int>(at.x * size.width), 0, size.width - 1);
  const int y = std::clamp(static_cast<int>((1 - at.y) * size.height), 0, size.height - 1);
  const std::array<float, 4> value = probe_.valueAt(*preview.image(), x, y);
  ImGui::BeginTooltip();
  showDimText(fmt::format("{} at {}, {}", frame.gui.prepare(preview.label, 40), x, y));
  if (value[3] == kNotEvaluated) showText("This pixel does not run it.");
  for (int i = 0; i < preview.components && value[3] != kNotEvaluated; ++i) {
    if (preview.components > 1) {
      showDimText(std::string(1, "xyzw"[i]));
      ImGui::SameLine(28);
    }
    showText(preview.type.starts_with('b') ? fmt::format("{}", value.at(i) != 0)
                                           : fmt::format("{}", value.at(i)));
  }
  ImGui::EndTooltip();
}

}  // namespace mainimage
