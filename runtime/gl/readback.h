#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/gl/canvas.h"

namespace mainimage::gl {

/// Brings one frame's 8-bit textures to memory. With several of these in turn, the GPU draws the
/// next frame while the last is on its way and the one before is being encoded.
class Readback {
 public:
  Readback(const Device& device, std::size_t bytes);

  void start(const Canvas& canvas, std::span<const Texture* const> textures);

  /// RGBA, texture after texture, each from row 0. Any thread may read it until the next start().
  [[nodiscard]] const std::uint8_t* wait();

 private:
  struct DeleteFence {
    void operator()(GLsync fence) const { glDeleteSync(fence); }
  };

  Object<Kind::Buffer> buffer_;
  const std::uint8_t* mapped_ = nullptr;
  std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence> fence_;
  std::vector<std::uint8_t> memory_;  // Where the driver cannot keep a buffer mapped.
};

}  // namespace mainimage::gl
