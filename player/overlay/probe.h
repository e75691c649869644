#pragma once

#include <array>
#include <map>

#include "runtime/gl/canvas.h"
#include "runtime/media/picture.h"

namespace mainimage {

/// Looks into textures of any kind. A cubemap's faces and a volume's slices are laid side by side on a sheet.
/// NaN is drawn in magenta and infinity in cyan.
class Probe {
 public:
  struct Survey {
    Picture thumbnail;  // Bottom row first. A single NaN shows in it, however large the texture.
    std::size_t nanCount = 0;
  };

  struct Look {
    int component = -1;  // One of them in grey, or -1 for red, green and blue.
    float lowest = 0;    // The values that are drawn as black and as white.
    float highest = 1;
  };

  explicit Probe(const gl::Device& device) : device_(device), canvas_(device) {}

  [[nodiscard]] static Size sheetOf(const gl::TextureLayout& layout);

  /// From the sheet's bottom left.
  [[nodiscard]] std::array<float, 4> valueAt(const gl::Texture& texture, int x, int y);
  [[nodiscard]] Survey survey(const gl::Texture& texture, Size thumbnail);
  /// Stretches the sheet over `target`.
  void draw(const gl::Texture& texture, Look look, const gl::Texture& target);

 private:
  enum class Task { Read, Survey, Draw };

  const gl::ScreenProgram& prepare(Task task, const gl::Texture& texture, Size target);

  gl::Device device_;
  gl::Canvas canvas_;
  std::map<std::pair<Task, SamplerType>, gl::ScreenProgram> programs_;
};

}  // namespace mainimage
