#include "player/ui/gui.h"

#include <imgui_internal.h>

#include <algorithm>

#include "compat/base/text.h"
#include "player/ui/widgets.h"
#include "runtime/media/stand_in/stand_in.h"

namespace mainimage {
namespace {

constexpr float kFontHeight = 15;

void applyStyle(ImGuiStyle& style) {
  style.WindowRounding = style.PopupRounding = 6;
  style.FrameRounding = style.GrabRounding = 4;
  style.WindowBorderSize = 0;
  style.WindowMinSize = {16, 16};
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 6};
  const auto set = [&](std::initializer_list<ImGuiCol> parts, ImVec4 color) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  set({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, {0.07F, 0.07F, 0.09F, 0.92F});
  set({ImGuiCol_Button, ImGuiCol_FrameBg}, {1, 1, 1, 0.1F});
  set({ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered, ImGuiCol_Header},
      {1, 1, 1, 0.2F});
  set({ImGuiCol_ButtonActive, ImGuiCol_FrameBgActive, ImGuiCol_HeaderActive}, {1, 1, 1, 0.3F});
  // The slider handle is dark enough for white digits to be readable on top of it.
  set({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, {0.75F, 0.36F, 0.08F, 1});
  set({ImGuiCol_CheckMark}, kAccentColor);
  set({ImGuiCol_TextDisabled}, {0.66F, 0.66F, 0.7F, 1});
}

ImVec2 toGuiUnits(Point at) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  return {static_cast<float>(at.x * size.x), static_cast<float>(at.y * size.y)};
}

}  // namespace

Gui::Gui(const Window& window, std::optional<float> linesPerWindow)
    : window_(window),
      linesPerWindow_(linesPerWindow),
      context_(ImGui::CreateContext(), ImGui::DestroyContext),
      renderer_(window.device()) {
  ImGui::GetIO().IniFilename = nullptr;
  // A screen full of code has more vertices than 16-bit indices reach.
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  applyStyle(ImGui::GetStyle());
}

bool Gui::covers(Point at) const {
  if (context_->OpenPopupStack.Size > 0) return true;  // A click anywhere closes a popup.
  return std::ranges::any_of(context_->Windows, [&](const ImGuiWindow* window) {
    const bool isSolid =
        window->Active && !window->Hidden && (window->Flags & ImGuiWindowFlags_NoMouseInputs) == 0;
    return isSolid && window->OuterRectClipped.Contains(toGuiUnits(at));
  });
}

bool Gui::isInUse() const {
  return ImGui::IsAnyItemActive() || (pointer_ && covers(*pointer_));
}

std::string Gui::prepare(std::string_view text, std::size_t maxLength) {
  std::string shown = printable(text, maxLength);
  areFontsStale_ |= fonts_.addCharacters(shown);
  return shown;
}

ImFont* Gui::headingFont(float height) {
  return request(heading_, height);
}

ImFont* Gui::codeFont(float height) {
  if (!codeFonts_) codeFonts_.emplace(monospaceFont());
  return request(code_, height);
}

ImFont* Gui::request(ExtraFont& extra, float height) {
  areFontsStale_ |= height != std::exchange(extra.height, height);
  return extra.font != nullptr ? extra.font : ImGui::GetFont();
}

void Gui::beginFrame() {
  ImGuiIO& io = ImGui::GetIO();
  if (const Size pixels = window_.pixelSize(); pixels != std::exchange(pixels_, pixels) || scale_ == 0) {
    const auto side = static_cast<float>(std::min(pixels.width, pixels.height));
    const float scale = linesPerWindow_ ? std::max(side / *linesPerWindow_ / kFontHeight, 1.F)
                                        : static_cast<float>(window_.displayScale());
    areFontsStale_ |= scale != std::exchange(scale_, scale);
  }
  if (std::exchange(areFontsStale_, false)) fillAtlas();
  io.DisplaySize = {static_cast<float>(pixels_.width) / scale_, static_cast<float>(pixels_.height) / scale_};
  io.DisplayFramebufferScale = {scale_, scale_};
  const auto before = std::exchange(lastFrame_, std::chrono::steady_clock::now());
  io.DeltaTime = std::max(std::chrono::duration<float>(lastFrame_ - before).count(), 1e-4F);
  io.MouseWheel = std::exchange(scrolled_, 0);
  io.MousePos = pointer_ ? toGuiUnits(*pointer_) : ImVec2(-FLT_MAX, -FLT_MAX);
  if (clicks_.empty()) {
    areFontsStale_ |= fonts_.addCharacters(keyboard_.beginFrame());
  } else {
    io.MousePos = toGuiUnits(clicks_.front().at);
    io.MouseDown[0] = clicks_.front().isDown;
    GuiKeyboard::setModifiers(clicks_.front().modifiers);
    clicks_.pop_front();
  }
  ImGui::NewFrame();
}

void Gui::endFrame() {
  ImGui::Render();
  keyboard_.endFrame();
  renderer_.draw(*ImGui::GetDrawData(), pixels_);
}

void Gui::fillAtlas() {
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  fonts_.addTo(*io.Fonts, std::round(kFontHeight * scale_));
  if (heading_.height > 0) heading_.font = fonts_.addTo(*io.Fonts, std::round(heading_.height * scale_));
  if (codeFonts_) code_.font = codeFonts_->addTo(*io.Fonts, std::round(code_.height * scale_));
  io.FontGlobalScale = 1 / scale_;
  unsigned char* texels = nullptr;
  Size size;
  io.Fonts->GetTexDataAsRGBA32(&texels, &size.width, &size.height);
  atlas_.emplace(gl::TextureLayout{size}).upload(texels);
  io.Fonts->SetTexID(guiIdOf(*atlas_));
}

}  // namespace mainimage
