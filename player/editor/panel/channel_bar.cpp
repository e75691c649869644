#include "player/editor/panel/channel_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/formats/common/channels.h"
#include "compat/media/media_format.h"
#include "compat/os/paths.h"
#include "runtime/media/file_texture.h"

namespace mainimage {
namespace fs = std::filesystem;
namespace {

constexpr Size kChannelThumbnailSize = {96, 64};
constexpr float kStockTileSide = 52;
constexpr int kStockTilesPerRow = 7;
constexpr float kPickerHeight = 392;
constexpr const char* kPickerId = "channel picker";

}  // namespace

const gl::Texture* ChannelBar::thumbnailOf(PlaybackSession* session, const Pass& pass, int index) {
  const Channel& channel = pass.channels.at(index);
  if (const StockAsset* stock = findStockByPath(channel.media.path);
      stock != nullptr && isStaticMedia(channel.kind))
    return stock_.of(*stock);
  if (session == nullptr || channel.kind == ChannelKind::Unbound) return nullptr;
  const CompiledShader& playing = session->shader();
  const auto step = std::ranges::find(playing.plan.steps, targetOf(pass), &Step::target);
  if (step == playing.plan.steps.end() ||
      playing.shader.passes[step->pass].channels.at(index).kind != channel.kind)
    return nullptr;
  std::optional<gl::Texture>& thumbnail = thumbnails_.at(index);
  if (!thumbnail) thumbnail.emplace(gl::TextureLayout{kChannelThumbnailSize});
  probe_.draw(*session->renderer().textureOf(*step, index, session->lastFrame().input).texture, {},
              *thumbnail);
  return &*thumbnail;
}

void ChannelBar::draw(GuiFrame& frame, std::size_t pass, ImVec2 corner, ImVec2 size) {
  const Pass& shown = workspace_.document()->shader()->passes.at(pass);
  const float width = std::floor(size.x / kChannelCount);
  const float line = ImGui::GetFontSize();
  const bool hasTwoLines = size.y > 2 * line + 8 && width > 130;
  for (int index = 0; index < kChannelCount; ++index) {
    const ImVec2 at = {corner.x + static_cast<float>(index) * width, corner.y};
    const Channel& channel = shown.channels.at(index);
    const std::string name = fmt::format("iChannel{}", index);
    ImGui::SetCursorScreenPos(at);
    if (ImGui::InvisibleButton(name.c_str(), {width, size.y})) {
      chosen_ = index;
      showsFiles_ = false;
      ImGui::OpenPopup(kPickerId);
    }
    if (ImGui::IsItemHovered() || chosen_ == index)
      ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + width, at.y + size.y}, kHoverFill);
    if (!hasTwoLines) showHint(frame.gui.prepare(fmt::format("{}: {}", name, nameOfChannel(channel)), 80));
    const bool isBound = channel.kind != ChannelKind::Unbound;
    const ImVec2 box = {std::round((size.y - 10) * (hasTwoLines ? 1.3F : 1)), size.y - 10};
    if (isBound || hasTwoLines)
      drawThumbnail({at.x + 6, at.y + 5}, box, thumbnailOf(frame.status.session, shown, index));
    const float left = at.x + 6 + (isBound || hasTwoLines ? box.x + 6 : 0);
    const float middle = std::round(at.y + size.y / 2);
    const float room = at.x + width - left;
    if (hasTwoLines) drawLabel(frame, {left, middle - line}, room, kDimCode, name);
    if (hasTwoLines || isBound) {
      drawLabel(frame, {left, hasTwoLines ? middle : middle - std::round(line / 2)}, room,
                isBound ? kPlainCode : kDimCode, isBound ? nameOfChannel(channel) : "Choose...");
    } else {
      drawLabel(frame, {left, middle - std::round(line / 2)}, room, kDimCode, name);
    }
  }
  if (!ImGui::IsPopupOpen(kPickerId)) return closePicker();
  const float pickerWidth = kStockTilesPerRow * (kStockTileSide + 6) + 16 +
                            (corner.y - 6 < kPickerHeight ? ImGui::GetStyle().ScrollbarSize : 0);
  const float left = std::min(corner.x + static_cast<float>(chosen_.value_or(0)) * width,
                              std::max(size.x - pickerWidth, 0.F));
  ImGui::SetNextWindowPos({left + 4, corner.y - 2}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSize({pickerWidth, std::min(corner.y - 6, kPickerHeight)});
  if (!ImGui::BeginPopup(kPickerId, ImGuiWindowFlags_NoMove)) return;
  if (chosen_) drawPicker(frame, pass);
  if (!chosen_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void ChannelBar::bind(GuiFrame& frame, std::size_t pass, const std::string& option) {
  frame.actions.callbacks.emplace_back([this, pass, index = *chosen_, option] {
    closePicker();
    workspace_.bind(pass, index, option);
  });
}

void ChannelBar::set(GuiFrame& frame, std::size_t pass, const Channel& channel) {
  frame.actions.callbacks.emplace_back([this, pass, index = *chosen_, channel] {
    closePicker();
    workspace_.document()->setChannel(pass, index, channel);
  });
}

void ChannelBar::drawPicker(GuiFrame& frame, std::size_t pass) {
  if (showsFiles_) return drawFiles(frame, pass);
  const Channel& channel = workspace_.document()->shader()->passes.at(pass).channels.at(*chosen_);
  const bool isStored = workspace_.storesChannel(pass, *chosen_);
  ImGui::AlignTextToFramePadding();
  showText(fmt::format("iChannel{}", *chosen_), kAccentColor);
  if (isStored && channel.kind != ChannelKind::Unbound) drawSampler(frame, pass, channel);
  if (!isStored) {
    ImGui::SameLine();
    showDimText("A choice here is for this run, and is not saved.");
  }
  drawSources(frame, pass);
  drawStock(frame, pass, channel);
}

void ChannelBar::drawSampler(GuiFrame& frame, std::size_t pass, const Channel& channel) {
  // A setting is offered only if this kind of input honours it.
  const Sampler most = usableSampler({.kind = channel.kind, .sampler = {Filter::Mipmap, Wrap::Repeat, true}});
  const Sampler least =
      usableSampler({.kind = channel.kind, .sampler = {Filter::Nearest, Wrap::Clamp, false}});
  Channel changed = channel;
  const auto choose = [](const char* id, auto& value, const std::vector<const char*>& names) {
    int index = static_cast<int>(value);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(92);
    ImGui::Combo(id, &index, names.data(), static_cast<int>(names.size()));
    value = static_cast<std::remove_reference_t<decltype(value)>>(index);
  };
  if (most.filter != least.filter)
    choose("##filter", changed.sampler.filter, {"Nearest", "Linear", "Mipmap"});
  std::vector<const char*> wraps = {"Clamp", "Repeat"};
  if (channel.sampler.wrap == Wrap::Mirror) wraps.push_back("Mirror");  // Shadertoy has no such mode.
  if (most.wrap != least.wrap) choose("##wrap", changed.sampler.wrap, wraps);
  if (most.flip != least.flip) {
    ImGui::SameLine();
    ImGui::Checkbox("VFlip", &changed.sampler.flip);
  }
  if (changed.sampler.filter != channel.sampler.filter) changed.sampler.mixed.reset();
  if (changed != channel)
    frame.actions.callbacks.emplace_back(
        [this, pass, index = *chosen_, changed] { workspace_.document()->setChannel(pass, index, changed); });
}

void ChannelBar::drawSources(GuiFrame& frame, std::size_t pass) {
  const Document& document = *workspace_.document();
  const Channel& channel = document.shader()->passes.at(pass).channels.at(*chosen_);
  bool isFirst = true;
  const auto offer = [&](const std::string& label, bool isChosen = false) {
    if (!std::exchange(isFirst, false)) continueRow(buttonWidthOf(label));
    return isChosen ? accentButton(label.c_str()) : ImGui::Button(label.c_str());
  };
  if (workspace_.storesChannel(pass, *chosen_)) {
    if (document.freePass(PassKind::Buffer) && offer("New buffer with feedback")) {
      frame.actions.callbacks.emplace_back([this, index = *chosen_] {
        closePicker();
        addBuffer_(index);
      });
    }
    for (const Pass& writer : document.shader()->passes) {
      if (writer.kind != PassKind::Buffer && writer.kind != PassKind::Cubemap) continue;
      const Channel reader = {
          .kind = writer.kind == PassKind::Buffer ? ChannelKind::Buffer : ChannelKind::CubeBuffer,
          .buffer = writer.buffer};
      if (offer(nameOf(writer), targetOf(channel) == targetOf(writer))) set(frame, pass, reader);
    }
    if (offer("None", channel.kind == ChannelKind::Unbound)) set(frame, pass, {});
    isFirst = true;
  }
  if (offer("Keyboard", channel.kind == ChannelKind::Keyboard)) bind(frame, pass, "keyboard");
  if (offer("Microphone", channel.kind == ChannelKind::Microphone)) bind(frame, pass, "mic");
  if (offer("Webcam", channel.kind == ChannelKind::Webcam)) bind(frame, pass, "webcam");
  if (offer("File...", needsFile(channel.kind) && findStockByPath(channel.media.path) == nullptr)) {
    std::error_code ignored;
    browse(!folder_.empty()                ? folder_
           : document.source().savesAsCopy ? fs::current_path(ignored)
                                           : document.source().folder);
  }
}

void ChannelBar::drawStock(GuiFrame& frame, std::size_t pass, const Channel& channel) {
  const MediaLibrary media = workspace_.rebuildOptions().media;
  bool isFirst = true;
  for (const StockAsset& asset : stockAssets()) {
    if (!isStaticMedia(asset.kind) && !media.has({}, stockChannel(asset))) continue;
    const std::string name(asset.name);
    if (!std::exchange(isFirst, false)) continueRow(kStockTileSide);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (ImGui::InvisibleButton(name.c_str(), {kStockTileSide, kStockTileSide})) bind(frame, pass, name);
    if (!ImGui::IsItemVisible()) continue;
    showHint(name);
    drawThumbnail(at, {kStockTileSide, kStockTileSide}, stock_.of(asset),
                  ImGui::IsItemHovered() || findStockByPath(channel.media.path) == &asset);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 end = {at.x + kStockTileSide, at.y + kStockTileSide};
    if (asset.kind != ChannelKind::Texture) {
      const ImVec2 label = {at.x, end.y - ImGui::GetFontSize() - 2};
      list.AddRectFilled(label, end, IM_COL32(0, 0, 0, 170));
      list.AddText({label.x + 4, label.y}, kPlainCode,
                   asset.kind == ChannelKind::CubemapFile ? "Cube"
                   : asset.kind == ChannelKind::Volume    ? "3D"
                   : asset.kind == ChannelKind::Video     ? "Video"
                                                          : "Music");
    }
  }
}

void ChannelBar::browse(const fs::path& folder) {
  std::error_code ignored;
  folder_ = realPath(folder);
  showsFiles_ = true;
  entries_.clear();
  for (fs::directory_iterator entry(folder_, ignored), end; entry != end; entry.increment(ignored)) {
    const std::string name = entry->path().filename().string();
    const bool isFile = !entry->is_directory(ignored);
    if (!name.starts_with('.') && (!isFile || channelKindOfExtension(name)))
      entries_.emplace_back(isFile, name);
  }
  std::ranges::sort(entries_);
  if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {false, ".."});
  if (folder_.has_relative_path() || !folder_.has_root_name()) return;
  for (std::string drive = "A:"; drive.front() <= 'Z'; ++drive.front()) {
    if (drive != folder_.root_name() && fs::exists(drive + '/', ignored)) entries_.emplace_back(false, drive);
  }
}

void ChannelBar::drawFiles(GuiFrame& frame, std::size_t pass) {
  if (ImGui::Button("Back")) showsFiles_ = false;
  ImGui::SameLine();
  showDimText("Choose a file, or drop one on the window.");
  showText(shortened(frame.gui.prepare(folder_.string(), 200), ImGui::GetContentRegionAvail().x),
           kAccentColor);
  ImGui::BeginChild(fmt::format("files {}", std::hash<std::string>()(folder_.string())).c_str());
  std::optional<fs::path> next;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const auto& [isFile, name] = entries_[index];
    const ImVec2 at = ImGui::GetCursorScreenPos();
    if (ImGui::Selectable(fmt::format("##{}", index).c_str()))
      isFile ? bind(frame, pass, (folder_ / name).string()) : void(next = folder_ / (name + '/'));
    if (ImGui::IsItemVisible())
      drawLabel(frame, at, ImGui::GetItemRectSize().x, isFile ? kPlainCode : colorOf(TokenStyle::Type),
                isFile ? name : name + '/');
  }
  ImGui::EndChild();
  if (next) browse(*next);
}

}  // namespace mainimage
