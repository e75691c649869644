#pragma once

#include <glad/gl.h>

#include <utility>

namespace mainimage::gl {

enum class Kind { Buffer, Framebuffer, Program, Sampler, Shader, Texture, VertexArray };

/// Creates an object. Shaders need their type, so they come from glCreateShader instead.
[[nodiscard]] GLuint create(Kind kind);
void destroy(Kind kind, GLuint id);

/// Owns one GL object; id 0 is the empty state. Its context must be current when it is destroyed. For all but
/// framebuffers and vertex arrays, a context that shares with it will do.
template <Kind kKind>
class Object {
 public:
  Object() : id_(create(kKind)) {}
  explicit Object(GLuint id) : id_(id) {}
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() {
    if (id_ != 0) destroy(kKind, id_);
  }

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_;
};

}  // namespace mainimage::gl
