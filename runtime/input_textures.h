#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "runtime/frame_input.h"
#include "runtime/gl/texture.h"

namespace mainimage {

/// A texture as it is now. Equal versions of one channel mean equal contents.
struct TextureState {
  const gl::Texture* texture = nullptr;
  std::uint64_t version = 0;
};

/// The textures that are filled from a FrameInput, each made when it is first asked for.
class InputTextures {
 public:
  TextureState keyboard(const KeyboardInput& keys);

  /// One black texel, which is what WebGL reads from a channel without a texture.
  TextureState unbound(SamplerType type);

 private:
  std::optional<gl::Texture> keyboard_;
  KeyboardInput uploadedKeys_;
  std::uint64_t keyboardVersion_ = 0;
  std::map<SamplerType, gl::Texture> unbound_;
};

}  // namespace mainimage
