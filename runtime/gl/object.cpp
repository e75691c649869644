#include "runtime/gl/object.h"

namespace mainimage::gl {

GLuint create(Kind kind) {
  GLuint id = 0;
  switch (kind) {
    case Kind::Buffer: glGenBuffers(1, &id); break;
    case Kind::Framebuffer: glGenFramebuffers(1, &id); break;
    case Kind::Program: id = glCreateProgram(); break;
    case Kind::Sampler: glGenSamplers(1, &id); break;
    case Kind::Shader: break;
    case Kind::Texture: glGenTextures(1, &id); break;
    case Kind::VertexArray: glGenVertexArrays(1, &id); break;
  }
  return id;
}

void destroy(Kind kind, GLuint id) {
  switch (kind) {
    case Kind::Buffer: return glDeleteBuffers(1, &id);
    case Kind::Framebuffer: return glDeleteFramebuffers(1, &id);
    case Kind::Program: return glDeleteProgram(id);
    case Kind::Sampler: return glDeleteSamplers(1, &id);
    case Kind::Shader: return glDeleteShader(id);
    case Kind::Texture: return glDeleteTextures(1, &id);
    case Kind::VertexArray: return glDeleteVertexArrays(1, &id);
  }
}

}  // namespace mainimage::gl
