#include "runtime/render/input_textures.h"

#include <array>
#include <vector>

#include "runtime/media/audio/analyser.h"

namespace mainimage {

TextureState InputTextures::keyboard(const KeyboardInput& keys) {
  if (!keyboard_ || keys != uploadedKeys_) {
    std::vector<std::uint8_t> texels;
    for (const auto* row : {&keys.held, &keys.pressed, &keys.toggled}) {
      for (int key = 0; key < kKeyCount; ++key) texels.push_back(row->test(key) ? 255 : 0);
    }
    if (!keyboard_) keyboard_.emplace(gl::TextureLayout{{kKeyCount, 3}, PixelFormat::R8});
    keyboard_->upload(texels.data());
    uploadedKeys_ = keys;
    ++keyboardVersion_;
  }
  return {&*keyboard_, keyboardVersion_};
}

TextureState InputTextures::live(const gl::Canvas& canvas, const LiveSource& source, const LiveFrame& frame,
                                 Sampler sampler) {
  const bool isFlipped = !isAudio(source.kind) && !sampler.flip;
  const bool hasMipmaps = sampler.filter == Filter::Mipmap;
  auto& [texture, uploaded, version] = live_[{source, isFlipped, hasMipmaps}];
  if (uploaded != frame.image) {
    const Image& image = *frame.image;
    const gl::TextureLayout layout = {.size = image.size,
                                      .format = image.channels == 1 ? PixelFormat::R8 : PixelFormat::Rgba8,
                                      .hasMipmaps = hasMipmaps};
    if (!texture || texture->layout() != layout) texture.emplace(layout);
    if (isFlipped) {
      Image flipped = image;
      flipped.flipRows();
      texture->upload(flipped.texels.data());
    } else {
      texture->upload(image.texels.data());
    }
    canvas.updateMipmaps(*texture);
    uploaded = frame.image;
    ++version;
  }
  return {&*texture, version};
}

TextureState InputTextures::spectrum(const gl::Canvas& canvas, const LiveFrame& frame) {
  if (spectrum_.samples != frame.samples)
    spectrum_ = {std::make_shared<const Image>(linearSpectrumOf(*frame.samples)), 0, frame.samples};
  return live(canvas, {}, spectrum_, {.flip = true});
}

TextureState InputTextures::unbound(SamplerType type) {
  const auto [entry, isNew] = unbound_.try_emplace(type, gl::TextureLayout{.type = type});
  constexpr std::array<std::uint8_t, 4> kBlack = {0, 0, 0, 255};
  for (int face = 0; isNew && face < entry->second.layout().faceCount(); ++face)
    entry->second.upload(kBlack.data(), face);
  return {&entry->second};
}

}  // namespace mainimage
