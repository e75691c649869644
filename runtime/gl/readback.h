#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/gl/canvas.h"

namespace mainimage::gl {

/// Copies one frame's textures to memory asynchronously. With a ring of these, the GPU draws a frame while
/// the previous one is copied and the one before that is encoded.
class Readback {
 public:
  Readback(const Device& device, std::size_t bytes);

  void start(const Canvas& canvas, std::span<const Texture* const> textures);

  [[nodiscard]] bool isReady() const { return glClientWaitSync(fence_.get(), 0, 0) != GL_TIMEOUT_EXPIRED; }
  /// Returns the RGBA pixels of one texture after another, each from row 0. Any thread may read them until
  /// the next start().
  [[nodiscard]] const std::uint8_t* wait();

 private:
  Object<Kind::Buffer> buffer_;
  const std::uint8_t* mapped_ = nullptr;
  std::shared_ptr<std::remove_pointer_t<GLsync>> fence_;
  std::vector<std::uint8_t> memory_;  // This is used if the driver cannot keep a buffer mapped.
};

}  // namespace mainimage::gl
