#include "runtime/render/constant_tables.h"

#include <algorithm>

#include "compat/glsl/optimize/optimizations.h"

namespace mainimage {

void ConstantTables::upload(std::span<const std::uint32_t> words, const gl::FullscreenProgram& program) {
  const auto uniform = std::ranges::find(program.uniforms(), glsl::kTablesUniform, &gl::ActiveUniform::name);
  if (uniform == program.uniforms().end()) return;
  program.use();
  if (uniform->type == GL_UNSIGNED_INT) return glUniform1uiv(uniform->location, uniform->count, words.data());
  glUniform1i(uniform->location, unit_);
  if (texture_) return;
  // The texels are integers, since a driver may change the bits of a float that is denormal or NaN.
  glBindTexture(GL_TEXTURE_2D, texture_.emplace().id());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, glsl::kTableWidth,
               static_cast<GLsizei>(words.size() / glsl::kTableWidth), 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
               words.data());
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
}

void ConstantTables::bind() const {
  if (!texture_) return;
  glActiveTexture(GL_TEXTURE0 + unit_);
  glBindTexture(GL_TEXTURE_2D, texture_->id());
  glBindSampler(unit_, 0);  // Another pass may have left a sampler that filters, which integers do not allow.
}

}  // namespace mainimage
