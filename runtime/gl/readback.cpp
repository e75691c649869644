#include "runtime/gl/readback.h"

namespace mainimage::gl {

Readback::Readback(const Device& device, Size size) {
  const auto bytes = static_cast<GLsizeiptr>(size.area() * 4);
  if (!device.hasPersistentBuffers) {
    memory_.resize(bytes);
    return;
  }
  constexpr GLbitfield kAccess = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto allocate = device.glsl.flavour == GlFlavour::Es ? glBufferStorageEXT : glBufferStorage;
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  allocate(GL_PIXEL_PACK_BUFFER, bytes, nullptr, kAccess | GL_CLIENT_STORAGE_BIT);
  mapped_ = static_cast<const std::uint8_t*>(glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes, kAccess));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  checkErrors("making room for a frame");
}

void Readback::start(const Canvas& canvas, const Texture& texture) {
  if (mapped_ == nullptr) return canvas.readInto(texture, memory_.data());
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  canvas.readInto(texture, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
}

const std::uint8_t* Readback::wait() {
  constexpr GLuint64 kOneSecond = 1'000'000'000;
  while (fence_ &&
         glClientWaitSync(fence_.get(), GL_SYNC_FLUSH_COMMANDS_BIT, kOneSecond) == GL_TIMEOUT_EXPIRED)
    continue;
  fence_.reset();
  checkErrors("drawing");
  return mapped_ == nullptr ? memory_.data() : mapped_;
}

}  // namespace mainimage::gl
