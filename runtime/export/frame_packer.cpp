#include "runtime/export/frame_packer.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mainimage {
namespace {

// BT.709 in limited range. With a step of 2, a linear look-up between four pixels averages them.
constexpr const char* kPackPlane = R"(uniform sampler2D mi_image;
const vec3 kLuma = vec3(.2126, .7152, .0722);
float Y(vec4 c) {{ return dot(c.rgb, kLuma * 219. / 255.) + 16. / 255.; }}
float U(vec4 c) {{ return dot(c.rgb, (vec3(0, 0, 1) - kLuma) / (1. - kLuma.b) * 112. / 255.) + 128. / 255.; }}
float V(vec4 c) {{ return dot(c.rgb, (vec3(1, 0, 0) - kLuma) / (1. - kLuma.r) * 112. / 255.) + 128. / 255.; }}
float A(vec4 c) {{ return c.a; }}
vec4 mi_shade(vec4 fragCoord) {{
  vec4 colors[{count}];
  for (int i = 0; i < {count}; ++i) {{
    vec2 uv = (floor(fragCoord.xy) * vec2({count}, 1) + vec2(i, 0) + .5) * {step}. / vec2(textureSize(mi_image, 0));
    colors[i] = textureLod(mi_image, vec2(uv.x, 1. - uv.y), 0.);
  }}
  return vec4({bytes});
}}
)";

/// `components` are the bytes of one sample, as "Y" or "UV". Each plane has its own program, since branches
/// are slow on a software driver.
std::string packingOf(std::string_view components, int step) {
  std::vector<std::string> bytes;
  for (std::size_t i = 0; i < 4; ++i)
    bytes.push_back(fmt::format("{}(colors[{}])", components[i % components.size()], i / components.size()));
  return fmt::format(kPackPlane, fmt::arg("count", 4 / components.size()), fmt::arg("step", step),
                     fmt::arg("bytes", fmt::join(bytes, ", ")));
}

}  // namespace

FramePacker::FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout,
                         Size size)
    : image_{size, layout.format} {
  const std::vector<std::string> planes = absl::StrSplit(layout.planes, ' ', absl::SkipEmpty());
  for (const std::string& components : planes) {
    const int step = components == "Y" || components == "A" ? 1 : layout.chromaSubsampling;
    const int rowBytes = (size.width + step - 1) / step * static_cast<int>(components.size());
    planes_.push_back({rowBytes, step == 1 ? Filter::Nearest : Filter::Linear,
                       gl::buildInternalProgram(device, cache, packingOf(components, step), {stage}),
                       gl::Texture({.size = {(rowBytes + 3) / 4, (size.height + step - 1) / step}})});
  }
}

std::vector<const gl::Texture*> FramePacker::pack(gl::Canvas& canvas, const gl::Texture& image) const {
  if (planes_.empty()) return {&image};
  std::vector<const gl::Texture*> textures;
  for (const Plane& plane : planes_) {
    canvas.bind(0, image, {plane.filter});
    plane.program.use();
    canvas.paint(plane.program, plane.texture);
    textures.push_back(&plane.texture);
  }
  return textures;
}

std::size_t FramePacker::packedBytes() const {
  std::size_t bytes = planes_.empty() ? image_.readbackBytes() : 0;
  for (const Plane& plane : planes_) bytes += plane.texture.layout().readbackBytes();
  return bytes;
}

Frame FramePacker::frameIn(const std::uint8_t* bytes, std::int64_t number) const {
  const auto strideOf = [](const gl::TextureLayout& layout) {
    return layout.readbackBytes() / layout.size.height;
  };
  Frame frame = {number, image_.size};
  for (int y = image_.size.height - 1; planes_.empty() && y >= 0; --y)
    frame.rows.emplace_back(bytes + y * strideOf(image_), strideOf(image_));
  for (const Plane& plane : planes_) {
    for (int y = 0; y < plane.texture.size().height; ++y, bytes += strideOf(plane.texture.layout()))
      frame.rows.emplace_back(bytes, plane.rowBytes);
  }
  return frame;
}

}  // namespace mainimage
