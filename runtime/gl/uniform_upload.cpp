#include "runtime/gl/uniform_upload.h"

#include <algorithm>
#include <vector>

#include "compat/glsl/parse/literal.h"

namespace mainimage::gl {
namespace {

template <typename Number>
std::vector<Number> convert(std::span<const double> value, std::size_t count, glsl::BaseType base) {
  std::vector<Number> numbers(count);
  for (std::size_t i = 0; i < std::min(count, value.size()); ++i)
    numbers[i] = static_cast<Number>(glsl::convertTo(base, value[i]));
  return numbers;
}

}  // namespace

void upload(const ActiveUniform& uniform, std::span<const double> value) {
  const auto floats = [&](int each) {
    return convert<GLfloat>(value, each * uniform.count, glsl::BaseType::Float);
  };
  const auto vector = [&](auto set, int each) { set(uniform.location, uniform.count, floats(each).data()); };
  const auto matrix = [&](auto set, int each) {
    set(uniform.location, uniform.count, GL_FALSE, floats(each).data());
  };
  const auto ints = [&](auto set, int each) {
    set(uniform.location, uniform.count,
        convert<GLint>(value, each * uniform.count, glsl::BaseType::Int).data());
  };
  const auto uints = [&](auto set, int each) {
    set(uniform.location, uniform.count,
        convert<GLuint>(value, each * uniform.count, glsl::BaseType::Uint).data());
  };
  switch (uniform.type) {
    case GL_FLOAT:
    case GL_BOOL: return vector(glUniform1fv, 1);
    case GL_FLOAT_VEC2:
    case GL_BOOL_VEC2: return vector(glUniform2fv, 2);
    case GL_FLOAT_VEC3:
    case GL_BOOL_VEC3: return vector(glUniform3fv, 3);
    case GL_FLOAT_VEC4:
    case GL_BOOL_VEC4: return vector(glUniform4fv, 4);
    case GL_INT:
    case GL_SAMPLER_2D:
    case GL_SAMPLER_3D:
    case GL_SAMPLER_CUBE: return ints(glUniform1iv, 1);
    case GL_INT_VEC2: return ints(glUniform2iv, 2);
    case GL_INT_VEC3: return ints(glUniform3iv, 3);
    case GL_INT_VEC4: return ints(glUniform4iv, 4);
    case GL_UNSIGNED_INT: return uints(glUniform1uiv, 1);
    case GL_UNSIGNED_INT_VEC2: return uints(glUniform2uiv, 2);
    case GL_UNSIGNED_INT_VEC3: return uints(glUniform3uiv, 3);
    case GL_UNSIGNED_INT_VEC4: return uints(glUniform4uiv, 4);
    case GL_FLOAT_MAT2: return matrix(glUniformMatrix2fv, 4);
    case GL_FLOAT_MAT3: return matrix(glUniformMatrix3fv, 9);
    case GL_FLOAT_MAT4: return matrix(glUniformMatrix4fv, 16);
    case GL_FLOAT_MAT2x3: return matrix(glUniformMatrix2x3fv, 6);
    case GL_FLOAT_MAT3x2: return matrix(glUniformMatrix3x2fv, 6);
    case GL_FLOAT_MAT2x4: return matrix(glUniformMatrix2x4fv, 8);
    case GL_FLOAT_MAT4x2: return matrix(glUniformMatrix4x2fv, 8);
    case GL_FLOAT_MAT3x4: return matrix(glUniformMatrix3x4fv, 12);
    case GL_FLOAT_MAT4x3: return matrix(glUniformMatrix4x3fv, 12);
    default: return;
  }
}

}  // namespace mainimage::gl
