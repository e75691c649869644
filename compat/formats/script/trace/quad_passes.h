#pragma once

#include <map>
#include <set>
#include <string>

#include "compat/base/json.h"
#include "compat/model/shader.h"

namespace mainimage {

[[nodiscard]] bool isWindowSize(const Json& tracedSize);

/// Writes the passes of a port of a script. Calls and layers are those of a ScriptTrace. Each function that
/// adds a pass returns its index, which is also that of its buffer. The last pass becomes the Image pass.
class QuadPasses {
 public:
  QuadPasses(const Shader& original, bool hasSizedLayers);

  /// Draws a call's four corners over nothing. With `fitsCanvas`, the pass has the image's size, and draws
  /// the canvas in its middle. `usualUniforms` keep Shadertoy's meaning.
  std::size_t addShape(const Json& call, const Json& layer, bool fitsCanvas,
                       const std::set<std::string>& usualUniforms);
  /// Draws the sampler "above" over `color`, or if that is null, over the sampler "below".
  std::size_t addBlend(const Json& layer, bool fitsCanvas, const Json& color);
  /// Turns the sampler "layer" upside down.
  std::size_t addFlip(const Json& layer);
  /// Fits the sampler "image" into the final image.
  std::size_t addCanvasCopy(const Json& canvas);

  void bindMedia(std::size_t pass, const std::string& sampler, int channel, Sampler settings);
  /// Returns the channel that it has chosen.
  int bindBuffer(std::size_t pass, const std::string& sampler, std::size_t buffer, Sampler settings);
  void setBuffer(std::size_t pass, int channel, std::size_t buffer);

  [[nodiscard]] std::size_t count() const { return shader_.passes.size(); }
  [[nodiscard]] Shader takeShader() &&;

 private:
  std::size_t add(Pass pass, const Json& layer, bool hasImageSize);
  void setCorners(std::size_t pass, const Json& triangles);
  void fitIntoImage(std::size_t pass, const Json& canvas);
  /// Passes share one table, so a uniform whose name is taken for another `meaning` is renamed.
  void bind(std::size_t pass, const std::string& name, const Json& meaning, UniformBinding binding);
  void bindNumbers(std::size_t pass, const std::string& name, const Json& numbers);

  const Shader& original_;
  Shader shader_;
  Quantity width_;
  std::map<std::string, Json> meanings_;
};

}  // namespace mainimage
