#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "runtime/gl/canvas.h"
#include "runtime/input/frame_input.h"

namespace mainimage {

/// A texture with a version number. A channel's version changes whenever its contents do.
struct TextureState {
  const gl::Texture* texture = nullptr;
  std::uint64_t version = 0;
};

/// The textures that are filled from a FrameInput. Each is created when it is first needed.
class InputTextures {
 public:
  TextureState keyboard(const KeyboardInput& keys);

  /// Uploads the frame unless it is the same as the last. `sampler` decides on flipping and mipmaps.
  TextureState live(const gl::Canvas& canvas, const LiveSource& source, const LiveFrame& frame,
                    Sampler sampler);
  /// Returns linearSpectrumOf() a frame that has samples.
  TextureState spectrum(const gl::Canvas& canvas, const LiveFrame& frame);
  void forgetLive() { live_.clear(); }

  /// Returns one black texel, which is what WebGL reads from a channel without a texture.
  TextureState unbound(SamplerType type);

 private:
  struct Live {
    std::optional<gl::Texture> texture;
    std::shared_ptr<const Image> uploaded;
    std::uint64_t version = 0;
  };

  LiveFrame spectrum_;
  std::map<std::tuple<LiveSource, bool, bool>, Live> live_;  // The bools are isFlipped and hasMipmaps.
  std::optional<gl::Texture> keyboard_;
  KeyboardInput uploadedKeys_;
  std::uint64_t keyboardVersion_ = 0;
  std::map<SamplerType, gl::Texture> unbound_;
};

}  // namespace mainimage
