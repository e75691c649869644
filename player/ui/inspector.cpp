#include "player/ui/inspector.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mainimage {
namespace {

constexpr Size kThumbnailSize = {64, 36};
constexpr float kInspectorWidth = 250;
constexpr std::size_t kMaxItemDetailLength = 20;
const ImVec4 kNanColor = {1, 0.4F, 1, 1};

}  // namespace

std::vector<Inspector::Item> Inspector::itemsOf(PlaybackSession& session) {
  const CompiledShader& shader = session.shader();
  std::vector<Step> steps = shader.plan.steps;
  std::stable_partition(steps.begin(), steps.end(),
                        [](const Step& step) { return step.target == kImageTarget; });
  std::vector<Item> items;
  for (const Step& step : steps) {
    const Pass& pass = shader.shader.passes[step.pass];
    const gl::Texture& output = session.renderer().contentsOf(step.target);
    items.push_back({{step.target, kOutput},
                     titleOf(pass),
                     fmt::format("{} x {}", output.size().width, output.size().height),
                     &output});
    for (int i = 0; i < shader.passes[step.pass].channelCount; ++i) {
      if (pass.channels[i].kind == ChannelKind::Unbound && !shader.passes[step.pass].use.sampledChannels[i])
        continue;
      items.push_back({{step.target, i},
                       fmt::format("iChannel{}", i),
                       nameOfChannel(pass.channels[i]),
                       session.renderer().textureOf(step, i, session.lastFrame().input).texture});
    }
  }
  return items;
}

void Inspector::draw(GuiFrame& frame, PlaybackSession& session, std::optional<Point> pointer) {
  const std::vector<Item> items = itemsOf(session);
  if (items.empty()) return;
  auto chosen = std::ranges::find(items, chosen_, &Item::slot);
  if (chosen == items.end()) chosen = items.begin();
  chosen_ = chosen->slot;
  showInWindow(session, *chosen->texture);
  if (pointer) showValue(*chosen->texture, *pointer);

  const Panel panel(frame, "inspector", {0, 0}, kInspectorWidth);
  drawViewControls();
  thumbnails_.clear();
  for (const Item& item : items) drawItem(frame, item);
  frame.freeFrom.x += ImGui::GetWindowWidth() + kPanelMargin;
}

void Inspector::drawViewControls() {
  int index = viewOptions_.component + 1;
  ImGui::SetNextItemWidth(70);
  ImGui::Combo("##component", &index, "RGB\0Red\0Green\0Blue\0Alpha\0");
  viewOptions_.component = index - 1;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  const float dragSpeed = std::max(viewOptions_.highest - viewOptions_.lowest, 0.1F) / 100;
  ImGui::DragFloatRange2("##range", &viewOptions_.lowest, &viewOptions_.highest, dragSpeed, 0, 0, "from %.2f",
                         "to %.2f", ImGuiSliderFlags_NoInput);
}

void Inspector::drawItem(GuiFrame& frame, const Item& item) {
  const float indent = item.slot.channel == kOutput ? 0 : 16;
  const ImVec2 size = {kThumbnailSize.width, kThumbnailSize.height};
  const ImVec2 corner = {ImGui::GetCursorScreenPos().x + indent, ImGui::GetCursorScreenPos().y};
  const std::string id = fmt::format("##{} {}", item.slot.target, item.slot.channel);
  if (ImGui::Selectable(id.c_str(), item.slot == chosen_, 0, {0, size.y})) chosen_ = item.slot;
  if (!ImGui::IsItemVisible()) return;

  if (!thumbnails_.contains(item.texture)) {
    const TextureProbe::Summary summary = probe_.summarize(*item.texture, kThumbnailSize);
    gl::Texture texture({kThumbnailSize});
    texture.upload(summary.thumbnail.texels.data());
    thumbnails_.emplace(item.texture, Thumbnail{std::move(texture), summary.nanCount});
  }
  const Thumbnail& thumbnail = thumbnails_.at(item.texture);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddImage(guiIdOf(thumbnail.texture), corner, {corner.x + size.x, corner.y + size.y}, {0, 1}, {1, 0});
  const float left = corner.x + size.x + kPanelMargin;
  list.AddText({left, corner.y + 2}, IM_COL32_WHITE, item.name.c_str());
  const bool showsNans = thumbnail.nanCount > 0 && item.slot.channel == kOutput;
  const std::string detail = showsNans ? fmt::format("NaN in {} pixels", thumbnail.nanCount)
                                       : frame.gui.prepare(item.detail, kMaxItemDetailLength);
  list.AddText({left, corner.y + size.y / 2},
               showsNans ? ImGui::GetColorU32(kNanColor) : ImGui::GetColorU32(ImGuiCol_TextDisabled),
               detail.c_str());
}

void Inspector::showInWindow(PlaybackSession& session, const gl::Texture& texture) {
  const Size pixels = window_.imageSize();
  if (!view_ || view_->size() != pixels) view_.emplace(gl::TextureLayout{pixels});
  probe_.draw(texture, viewOptions_, *view_);
  window_.presentImage(session.renderer().canvas(), *view_);
}

void Inspector::showValue(const gl::Texture& texture, Point pointer) {
  const gl::TextureLayout& layout = texture.layout();
  const Size atlas = TextureProbe::atlasSizeOf(layout);
  const int x = std::clamp(static_cast<int>(pointer.x * atlas.width), 0, atlas.width - 1);
  const int y = std::clamp(static_cast<int>((1 - pointer.y) * atlas.height), 0, atlas.height - 1);
  const std::array<float, 4> value = probe_.valueAt(texture, x, y);

  const int column = x / layout.size.width;
  const int row = y / layout.size.height;
  std::string place = fmt::format("{}, {}", x % layout.size.width, y % layout.size.height);
  if (layout.type == SamplerType::Cube) place += fmt::format(" of {}{}", "+-"[row], "XYZ"[column]);
  if (layout.type == SamplerType::Volume)
    place += fmt::format(", {}", row * atlas.width / layout.size.width + column);
  ImGui::BeginTooltip();
  showDimText(place);
  for (int i = 0; i < 4; ++i) {
    showDimText(std::string(1, "RGBA"[i]));
    ImGui::SameLine(30);
    std::isnan(value[i]) ? showText("NaN", kNanColor) : showText(fmt::format("{}", value[i]));
  }
  ImGui::EndTooltip();
}

}  // namespace mainimage
