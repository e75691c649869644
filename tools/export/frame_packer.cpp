#include "tools/export/frame_packer.h"

#include <fmt/core.h>

namespace mainimage {
namespace {

// BT.709 in limited range: a sample is the dot product of a colour with weights, plus an offset.
struct Sampling {
  const char* weights;
  int offset;
};
constexpr Sampling kLuma = {"vec4(kLuma * 219. / 255., 0)", 16};
constexpr Sampling kBlueness = {"vec4((vec3(0, 0, 1) - kLuma) / (1. - kLuma.b) * 112. / 255., 0)", 128};
constexpr Sampling kRedness = {"vec4((vec3(1, 0, 0) - kLuma) / (1. - kLuma.r) * 112. / 255., 0)", 128};
constexpr Sampling kAlpha = {"vec4(0, 0, 0, 1)", 0};

// Each plane has its own program, since a software driver pays for every branch. With a step of 2,
// a linear look-up between four pixels averages them.
constexpr const char* kPackPlane = R"(uniform sampler2D mi_picture;
const vec3 kLuma = vec3(.2126, .7152, .0722);
vec4 colorAt(vec2 at) {{
  vec2 uv = (at + .5) * {step}. / vec2(textureSize(mi_picture, 0));
  return textureLod(mi_picture, vec2(uv.x, 1. - uv.y), 0.);
}}
vec4 mi_shade(vec4 fragCoord) {{
  vec2 at = floor(fragCoord.xy) * vec2(4, 1);
  return {weights} * mat4(colorAt(at), colorAt(at + vec2(1, 0)), colorAt(at + vec2(2, 0)), colorAt(at + vec2(3, 0))) + {offset}. / 255.;
}}
)";

}  // namespace

FramePacker::FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout,
                         Size size)
    : size_(size) {
  if (layout == FrameLayout::Rgba) return;
  const auto addPlane = [&](Sampling sampling, int step) {
    const Size samples = {(size.width + step - 1) / step, (size.height + step - 1) / step};
    const std::string body =
        fmt::format(kPackPlane, fmt::arg("step", step), fmt::arg("weights", sampling.weights),
                    fmt::arg("offset", sampling.offset));
    planes_.push_back({samples.width, step == 1 ? Filter::Nearest : Filter::Linear,
                       gl::buildOwnProgram(device, cache, body, {stage}),
                       gl::Texture({.size = {(samples.width + 3) / 4, samples.height}})});
  };
  addPlane(kLuma, 1);
  for (const Sampling& chroma : {kBlueness, kRedness})
    addPlane(chroma, layout == FrameLayout::Yuv444 ? 1 : 2);
  if (layout == FrameLayout::Yuva420) addPlane(kAlpha, 1);
}

std::vector<const gl::Texture*> FramePacker::pack(gl::Canvas& canvas, const gl::Texture& picture) const {
  if (planes_.empty()) return {&picture};
  std::vector<const gl::Texture*> textures;
  for (const Plane& plane : planes_) {
    canvas.bind(0, picture, {plane.filter});
    plane.program.use();
    canvas.paint(plane.program, plane.texture);
    textures.push_back(&plane.texture);
  }
  return textures;
}

std::size_t FramePacker::packedBytes() const {
  std::size_t texels = planes_.empty() ? size_.area() : 0;
  for (const Plane& plane : planes_) texels += plane.texture.size().area();
  return 4 * texels;
}

Frame FramePacker::frameIn(const std::uint8_t* bytes, std::int64_t number) const {
  Frame frame = {number, size_};
  const std::size_t rowBytes = std::size_t{4} * size_.width;
  for (int y = size_.height - 1; planes_.empty() && y >= 0; --y)
    frame.rows.emplace_back(bytes + y * rowBytes, rowBytes);
  for (const Plane& plane : planes_) {
    const Size texels = plane.texture.size();
    for (int y = 0; y < texels.height; ++y, bytes += 4 * texels.width)
      frame.rows.emplace_back(bytes, plane.width);
  }
  return frame;
}

}  // namespace mainimage
