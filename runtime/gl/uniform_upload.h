#pragma once

#include <glad/gl.h>

#include <span>
#include <string>

namespace mainimage::gl {

/// A uniform that the driver has found a use for.
struct ActiveUniform {
  std::string name;  // As in the source, without "[0]".
  GLint location = -1;
  GLenum type = 0;
  int count = 1;  // An array's elements.
};

/// Sets a uniform of the program in use, converting to its type. Missing components are 0.
void upload(const ActiveUniform& uniform, std::span<const double> value);

}  // namespace mainimage::gl
