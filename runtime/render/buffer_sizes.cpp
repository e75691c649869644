#include "runtime/render/buffer_sizes.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/limits.h"
#include "compat/model/size_formula.h"

namespace mainimage {

std::vector<BufferSize> sizeBuffers(const CompiledShader& shader, Size window, const FrameInput& input) {
  const auto variable = [&](std::string_view name) -> std::optional<double> {
    if (name == "WIDTH") return window.width;
    if (name == "HEIGHT") return window.height;
    const auto binding = shader.shader.uniforms.find(name);
    if (binding == shader.shader.uniforms.end()) return std::nullopt;
    const auto chosen = input.uniforms.find(name);
    const UniformValue value =
        chosen != input.uniforms.end() ? chosen->second : valueOf(binding->second, input, {window});
    return value.empty() ? 0 : value.front();
  };
  std::vector<BufferSize> sizes;
  std::size_t pixels = 0;
  for (const Pass& pass : shader.shader.passes) {
    if (!pass.target.isSized()) continue;
    const std::string& width = pass.target.width;
    const std::string& height = pass.target.height;
    const Size size = {width.empty() ? window.width : evaluateSize(width, variable),
                       height.empty() ? window.height : evaluateSize(height, variable)};
    shader.device.checkFits(size, titleOf(pass));
    sizes.push_back({pass.buffer, size});
    pixels += size.area();
  }
  const std::size_t limit = std::max(limits::kMaxSizedBufferPixels, sizes.size() * window.area());
  if (pixels > limit) {
    throw InputError("too-large", fmt::format("The shader's sized buffers have {} pixels in all, and the "
                                              "limit is {}.",
                                              pixels, limit));
  }
  return sizes;
}

}  // namespace mainimage
