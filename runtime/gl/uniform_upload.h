#pragma once

#include <glad/gl.h>

#include <span>
#include <string>

namespace mainimage::gl {

/// A uniform that the linked program uses.
struct ActiveUniform {
  std::string name;  // An array's name has no "[0]".
  GLint location = -1;
  GLenum type = 0;
  int count = 1;  // This is the number of elements of an array.
};

/// Sets a uniform of the program in use, converting to its type. Missing components are 0.
void upload(const ActiveUniform& uniform, std::span<const double> value);

}  // namespace mainimage::gl
