#include "runtime/render/script_layers.h"

#include <utility>

namespace mainimage {
namespace {

Size fittedSize(const ScriptLayer& canvas, Size image) {
  const auto [width, height] = fitCanvas(canvas.size, {image.width, image.height});
  return {width, height};
}

}  // namespace

void ScriptLayers::arrange(const std::map<int, ScriptLayer>& layers, const gl::TextureLayout& image,
                           const gl::Device& device) {
  std::erase_if(layers_, [&](const auto& entry) { return !layers.contains(entry.first); });
  for (const auto& [index, settings] : layers) {
    gl::TextureLayout layout = {{settings.size[0], settings.size[1]}, settings.format};
    layout.hasMipmaps = settings.hasMipmaps;
    if (index == 0) layout = {fittedSize(settings, image.size), image.format};
    if (layout.format == PixelFormat::Rgba32F && !device.filtersFloat32) layout.format = PixelFormat::Rgba16F;
    Layer& layer = layers_[index];
    if (layout != layer.layout || settings.size != layer.settings.size) {
      device.checkFits(layout.size, "a layer of the script");
      const Layer old = std::exchange(layer, {settings, layout});
      // Only the image's size has changed, which the script may not know of.
      if (old.color && old.settings.size == settings.size) {
        rasterizer_.select(colorOf(layer), nullptr);
        rasterizer_.copy(*old.color, 0, 0, layout.size);
      }
    }
    layer.settings = settings;
    layer.isDepthCurrent = false;
  }
}

const gl::Texture& ScriptLayers::colorOf(Layer& layer) {
  if (!layer.color) {
    rasterizer_.select(layer.color.emplace(layer.layout), nullptr);
    rasterizer_.clearColor({});
  }
  return *layer.color;
}

const gl::Texture& ScriptLayers::select(int layer) {
  Layer& target = layers_.at(layer);
  const gl::Texture& color = colorOf(target);
  if (target.settings.hasDepth && !target.depth) target.depth.emplace(color.size());
  rasterizer_.select(color, target.depth ? &*target.depth : nullptr);
  if (!std::exchange(target.isDepthCurrent, true)) rasterizer_.clearDepth();
  target.isCopyCurrent = target.areMipmapsCurrent = false;
  return color;
}

const gl::Texture& ScriptLayers::sourceOf(int layer, int target) {
  Layer& source = layers_.at(layer);
  const gl::Texture& color = colorOf(source);
  if (!std::exchange(source.areMipmapsCurrent, true)) color.updateMipmaps();
  const bool flips = source.settings.isSampledFlipped;
  if (!flips && layer != target) return color;
  if (!source.copy) source.copy.emplace(source.layout);
  if (!std::exchange(source.isCopyCurrent, true)) {
    const auto [width, height] = color.size();
    rasterizer_.select(*source.copy, nullptr);
    rasterizer_.copy(color, 0, flips ? height : 0, {width, flips ? -height : height});
  }
  return *source.copy;
}

void ScriptLayers::present(const gl::Texture& image, bool keepsAlpha) {
  Layer& canvas = layers_.at(0);
  const gl::Texture& color = colorOf(canvas);
  const Size size = fittedSize(canvas.settings, image.size());
  rasterizer_.select(image, nullptr);
  if (size != image.size()) rasterizer_.clearColor({});
  rasterizer_.copy(color, (image.size().width - size.width) / 2, (image.size().height - size.height) / 2,
                   size);
  if (!keepsAlpha) rasterizer_.makeOpaque();
}

}  // namespace mainimage
