#include "runtime/gl/uniform_upload.h"

#include <algorithm>
#include <vector>

#include "compat/glsl/parse/type.h"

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
  const auto vector = [&]<typename Number>(void (*set)(GLint, GLsizei, const Number*), int components) {
    using enum glsl::BaseType;
    const glsl::BaseType base = std::is_floating_point_v<Number> ? Float
                                : std::is_signed_v<Number>       ? Int
                                                                 : Uint;
    set(uniform.location, uniform.count, convert<Number>(value, components * uniform.count, base).data());
  };
  const auto matrix = [&](auto set, int components) {
    set(uniform.location, uniform.count, GL_FALSE,
        convert<GLfloat>(value, components * uniform.count, glsl::BaseType::Float).data());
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
    case GL_SAMPLER_CUBE: return vector(glUniform1iv, 1);
    case GL_INT_VEC2: return vector(glUniform2iv, 2);
    case GL_INT_VEC3: return vector(glUniform3iv, 3);
    case GL_INT_VEC4: return vector(glUniform4iv, 4);
    case GL_UNSIGNED_INT: return vector(glUniform1uiv, 1);
    case GL_UNSIGNED_INT_VEC2: return vector(glUniform2uiv, 2);
    case GL_UNSIGNED_INT_VEC3: return vector(glUniform3uiv, 3);
    case GL_UNSIGNED_INT_VEC4: return vector(glUniform4uiv, 4);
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
