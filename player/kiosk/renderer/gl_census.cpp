#include "player/kiosk/renderer/gl_census.h"

#include <algorithm>

#include "runtime/gl/object.h"

namespace mainimage::kiosk {
namespace {

// Some drivers use the lowest free name, and others count up for ever.
constexpr GLuint kReusedNames = 256;

bool isAlive(gl::Kind kind, GLuint name) {
  switch (kind) {
    case gl::Kind::Buffer: return glIsBuffer(name);
    case gl::Kind::Framebuffer: return glIsFramebuffer(name);
    case gl::Kind::Program: return glIsProgram(name) || glIsShader(name);  // They share their names.
    case gl::Kind::Sampler: return glIsSampler(name);
    case gl::Kind::VertexArray: return glIsVertexArray(name);
    default: return glIsTexture(name);
  }
}

}  // namespace

std::size_t GlCensus::count() {
  using enum gl::Kind;
  std::size_t total = 0;
  auto* names = kinds_.begin();
  for (const gl::Kind kind : {Buffer, Framebuffer, Program, Sampler, Texture, VertexArray}) {
    const GLuint fresh = gl::create(kind);
    gl::destroy(kind, fresh);
    for (GLuint name = 1; name <= kReusedNames; ++name) names->alive.insert(name);
    while (names->highest < fresh) names->alive.insert(++names->highest);
    std::erase_if(names->alive, [&](GLuint name) { return !isAlive(kind, name); });
    total += names++->alive.size();
  }
  return total;
}

}  // namespace mainimage::kiosk
