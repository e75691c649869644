#pragma once

#include <array>
#include <map>

#include "runtime/gl/canvas.h"
#include "runtime/media/image/image.h"

namespace mainimage {

/// Reads and visualizes any texture. A cubemap's faces and a volume's slices lie side by side in an atlas.
/// NaN is drawn in magenta and infinity in cyan.
class TextureProbe {
 public:
  struct Summary {
    Image thumbnail;  // The bottom row is first. Even a single NaN in a large texture is visible here.
    std::size_t nanCount = 0;
  };

  struct ViewOptions {
    int component = -1;  // The component to show in grey, or -1 for RGB.
    float lowest = 0;    // The values that are drawn as black and as white.
    float highest = 1;
  };

  explicit TextureProbe(const gl::Device& device) : device_(device), canvas_(device) {}

  [[nodiscard]] static Size atlasSizeOf(const gl::TextureLayout& layout);

  /// `x` and `y` count from the atlas's bottom left.
  [[nodiscard]] std::array<float, 4> valueAt(const gl::Texture& texture, int x, int y);
  [[nodiscard]] Summary summarize(const gl::Texture& texture, Size thumbnail);
  /// Stretches the atlas over `target`.
  void draw(const gl::Texture& texture, ViewOptions view, const gl::Texture& target);

 private:
  enum class Task { Read, Summarize, Draw };

  const gl::FullscreenProgram& prepare(Task task, const gl::Texture& texture, Size target);

  gl::Device device_;
  gl::Canvas canvas_;
  std::map<std::pair<Task, SamplerType>, gl::FullscreenProgram> programs_;
};

}  // namespace mainimage
