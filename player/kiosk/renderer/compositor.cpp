#include "player/kiosk/renderer/compositor.h"

#include <algorithm>
#include <cfloat>

namespace mainimage::kiosk {
namespace {

constexpr float kCaptionLinesPerScreen = 24;
constexpr float kAuthorFontScale = 0.68F;  // Relative to the title.

ImU32 greyOf(float level, double opacity) {
  return ImGui::ColorConvertFloat4ToU32({level, level, level, static_cast<float>(opacity)});
}

}  // namespace

Compositor::Compositor(const Window& window)
    : window_(window), canvas_(window.device()), gui_(window, kCaptionLinesPerScreen) {}

void Compositor::draw(const Layers& layers) {
  const auto imageOf = [](const ActiveShader* shader) {
    return shader == nullptr ? nullptr : shader->image();
  };
  const gl::Texture* above = imageOf(layers.above);
  const bool isBlending = above == nullptr || layers.aboveOpacity < 1;
  if (const gl::Texture* base = isBlending ? imageOf(layers.below) : above) {
    canvas_.present(*base, window_.pixelSize());
  } else {
    Window::clear();
  }
  if (above == nullptr || (!isBlending && layers.captionOpacity <= 0)) return;

  const std::string title = gui_.prepare(layers.above->credit().title, std::string::npos);
  const std::string author = gui_.prepare(layers.above->credit().author, std::string::npos);
  gui_.beginFrame();
  if (isBlending) {
    ImGui::GetBackgroundDrawList()->AddImage(guiIdOf(*above), {0, 0}, ImGui::GetIO().DisplaySize, {0, 1},
                                             {1, 0}, greyOf(1, layers.aboveOpacity));
  }
  if (layers.captionOpacity > 0 && !title.empty()) drawCaption(title, author, layers.captionOpacity);
  gui_.endFrame();
}

void Compositor::drawCaption(const std::string& title, const std::string& author, double opacity) {
  ImFont& font = *ImGui::GetFont();
  const float line = ImGui::GetFontSize();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 padding = {0.7F * line, 0.45F * line};
  const float wrapWidth = std::max(screen.x - 2 * (line + padding.x), line);
  const ImVec2 titleSize = font.CalcTextSizeA(line, FLT_MAX, wrapWidth, title.c_str());
  const ImVec2 authorSize =
      author.empty() ? ImVec2()
                     : font.CalcTextSizeA(kAuthorFontScale * line, FLT_MAX, wrapWidth, author.c_str());
  const ImVec2 corner = {line + padding.x, screen.y - line - padding.y - titleSize.y - authorSize.y};

  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({line, corner.y - padding.y},
                     {corner.x + std::max(titleSize.x, authorSize.x) + padding.x, screen.y - line},
                     greyOf(0, 0.6 * opacity), 0.3F * line);
  list.AddText(&font, line, corner, greyOf(1, opacity), title.c_str(), nullptr, wrapWidth);
  list.AddText(&font, kAuthorFontScale * line, {corner.x, corner.y + titleSize.y}, greyOf(0.82F, opacity),
               author.c_str(), nullptr, wrapWidth);
}

Image Compositor::capture() const {
  Image image{.size = window_.pixelSize()};
  image.texels.resize(image.size.area() * 4);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glReadPixels(0, 0, image.size.width, image.size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.texels.data());
  image.flipRows();
  return image;
}

}  // namespace mainimage::kiosk
