#include "runtime/render/storage_buffers.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "compat/glsl/emit/storage_images.h"
#include "runtime/gl/device.h"

namespace mainimage {

StorageBuffers::StorageBuffers(Size size)
    : bytes_(static_cast<GLsizeiptr>(size.area() * kStorageImageCount * sizeof(GLuint))) {
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  if (bytes_ > limit) {
    throw InputError("too-large", fmt::format("The shader's compute images need {} MiB at this size, and the "
                                              "driver allows {}. Choose a smaller size.",
                                              bytes_ >> 20, limit >> 20));
  }
  const std::vector<char> zeros(bytes_);
  for (const auto* buffer : {&current_, &previous_, &zeros_}) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer->id());
    glBufferData(GL_SHADER_STORAGE_BUFFER, bytes_, zeros.data(), GL_DYNAMIC_COPY);
  }
  gl::checkErrors("creating compute images");
}

void StorageBuffers::startFrame() {
  std::swap(current_, previous_);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
  GLint hostsBuffer = 0;
  glGetIntegerv(GL_COPY_READ_BUFFER, &hostsBuffer);
  glBindBuffer(GL_COPY_READ_BUFFER, zeros_.id());
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, current_.id());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_SHADER_STORAGE_BUFFER, 0, 0, bytes_);
  glBindBuffer(GL_COPY_READ_BUFFER, hostsBuffer);
}

void StorageBuffers::bind() const {
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kFirstImageBinding, current_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kFirstImageBinding + 1, previous_.id());
}

}  // namespace mainimage
