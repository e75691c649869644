#include "runtime/gl/readback.h"

namespace mainimage::gl {

Readback::Readback(const Device& device, std::size_t bytes) {
  if (!device.hasPersistentBuffers) {
    memory_.resize(bytes);
    return;
  }
  constexpr GLbitfield kAccess = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const auto allocate = device.glsl.api == GlApi::Es ? glBufferStorageEXT : glBufferStorage;
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  allocate(GL_PIXEL_PACK_BUFFER, bytes, nullptr, kAccess | GL_CLIENT_STORAGE_BIT);
  mapped_ = static_cast<const std::uint8_t*>(glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes, kAccess));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  checkErrors("allocating a readback buffer");
}

void Readback::start(const Canvas& canvas, std::span<const Texture* const> textures) {
  if (mapped_ != nullptr) glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  // With a pixel buffer bound, GL treats the pointer as an offset into that buffer.
  auto address = mapped_ != nullptr ? 0 : reinterpret_cast<std::uintptr_t>(memory_.data());
  for (const Texture* texture : textures) {
    canvas.readInto(*texture, reinterpret_cast<void*>(address));
    address += texture->layout().readbackBytes();
  }
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), glDeleteSync);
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
