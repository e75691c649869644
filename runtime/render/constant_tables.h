#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "runtime/gl/fullscreen_program.h"
#include "runtime/gl/object.h"

namespace mainimage {

/// Gives TranslatedPass::tables to the programs of a pass, as a uniform array or as a texture.
class ConstantTables {
 public:
  /// `unit` is a texture unit that the pass does not use otherwise.
  explicit ConstantTables(int unit) : unit_(unit) {}

  /// Call this once for each program. It may put the program in use.
  void upload(std::span<const std::uint32_t> words, const gl::FullscreenProgram& program);
  /// Call this before drawing.
  void bind() const;

 private:
  int unit_;
  std::optional<gl::Object<gl::Kind::Texture>> texture_;
};

}  // namespace mainimage
