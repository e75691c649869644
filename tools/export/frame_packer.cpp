#include "tools/export/frame_packer.h"

#include <fmt/core.h>

namespace mainimage {
namespace {

// The planes lie one above another, each from its top row, with four bytes to a texel.
constexpr const char* kPackYuv = R"(
uniform sampler2D mi_picture;
const vec3 kLuma = vec3(.2126, .7152, .0722);

vec4 pixelAt(ivec2 at) {
  ivec2 size = textureSize(mi_picture, 0);
  at = min(at, size - 1);
  return texelFetch(mi_picture, ivec2(at.x, size.y - 1 - at.y), 0);
}

vec4 blockAt(ivec2 at) {
  if (kChromaStep == 1) return pixelAt(at);
  return (pixelAt(2 * at) + pixelAt(2 * at + ivec2(1, 0)) + pixelAt(2 * at + ivec2(0, 1)) + pixelAt(2 * at + 1)) / 4.;
}

#define FOUR(read, at) mat4(read(at), read(at + ivec2(1, 0)), read(at + ivec2(2, 0)), read(at + ivec2(3, 0)))

vec4 mi_shade(vec4 fragCoord) {
  ivec2 at = ivec2(fragCoord.xy) * ivec2(4, 1);
  ivec2 size = textureSize(mi_picture, 0), chroma = (size + kChromaStep - 1) / kChromaStep;
  int chromaEnd = size.y + 2 * chroma.y;
  if (at.y < size.y || at.y >= chromaEnd) {
    bool isAlpha = at.y >= chromaEnd;
    if (isAlpha) at.y -= chromaEnd;
    return (isAlpha ? vec4(0, 0, 0, 1) : vec4(kLuma * 219. / 255., 0)) * FOUR(pixelAt, at) + (isAlpha ? 0. : 16. / 255.);
  }
  if (at.x >= chroma.x) return vec4(0);
  bool isBlue = at.y < size.y + chroma.y;
  at.y -= isBlue ? size.y : size.y + chroma.y;
  vec3 weights = isBlue ? (vec3(0, 0, 1) - kLuma) / (1. - kLuma.b) : (vec3(1, 0, 0) - kLuma) / (1. - kLuma.r);
  return vec4(weights * 112. / 255., 0) * FOUR(blockAt, at) + 128. / 255.;
}
)";

}  // namespace

FramePacker::FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout,
                         Size size)
    : size_(size) {
  if (layout == FrameLayout::Rgba) return;
  const int step = layout == FrameLayout::Yuv444 ? 1 : 2;
  const Size chroma = {(size.width + step - 1) / step, (size.height + step - 1) / step};
  planes_ = {size, chroma, chroma};
  if (layout == FrameLayout::Yuva420) planes_.push_back(size);

  Size packed = {(size.width + 3) / 4, 0};
  for (const Size& plane : planes_) packed.height += plane.height;
  device.checkFits(packed, "the stack of a video frame's planes");
  packed_.emplace(gl::TextureLayout{packed});
  program_ = gl::buildOwnProgram(device, cache, fmt::format("const int kChromaStep = {};{}", step, kPackYuv),
                                 {stage});
}

const gl::Texture& FramePacker::pack(gl::Canvas& canvas, const gl::Texture& picture) const {
  if (!program_) return picture;
  canvas.bind(0, picture);
  program_->use();
  canvas.paint(*program_, *packed_);
  return *packed_;
}

Frame FramePacker::frameIn(const std::uint8_t* bytes, std::int64_t number) const {
  const std::size_t stride = static_cast<std::size_t>(packedSize().width) * 4;
  Frame frame = {number, size_};
  for (int y = size_.height - 1; planes_.empty() && y >= 0; --y)
    frame.rows.emplace_back(bytes + y * stride, stride);
  for (const Size& plane : planes_) {
    for (int y = 0; y < plane.height; ++y, bytes += stride) frame.rows.emplace_back(bytes, plane.width);
  }
  return frame;
}

}  // namespace mainimage
