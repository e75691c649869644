#pragma once

#include <map>
#include <optional>

#include "compat/model/script.h"
#include "runtime/gl/rasterizer.h"

namespace mainimage {

/// The textures of a script's layers. Each is created when it is first needed.
class ScriptLayers {
 public:
  /// Call this before each frame. It creates, resizes and drops layers, and clears their depth. The canvas
  /// gets the format of `image`, and is drawn as large as it appears there.
  void arrange(const std::map<int, ScriptLayer>& layers, const gl::TextureLayout& image,
               const gl::Device& device);

  /// Makes the rasterizer draw into a layer.
  const gl::Texture& select(int layer);
  /// Returns the texture from which a call to the layer `target` samples `layer`. Call it before select().
  const gl::Texture& sourceOf(int layer, int target);
  /// Draws the canvas in the middle of `image`.
  void present(const gl::Texture& image, bool keepsAlpha);

  [[nodiscard]] const ScriptLayer& settingsOf(int layer) const { return layers_.at(layer).settings; }
  [[nodiscard]] gl::Rasterizer& rasterizer() { return rasterizer_; }

 private:
  struct Layer {
    ScriptLayer settings;
    gl::TextureLayout layout;
    std::optional<gl::Texture> color;
    std::optional<gl::DepthBuffer> depth;
    std::optional<gl::Texture> copy;  // It is sampled where the layer itself cannot be.
    bool isCopyCurrent = false;
    bool areMipmapsCurrent = false;
    bool isDepthCurrent = false;
  };

  const gl::Texture& colorOf(Layer& layer);

  gl::Rasterizer rasterizer_;
  std::map<int, Layer> layers_;
};

}  // namespace mainimage
