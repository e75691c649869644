#include "runtime/export/frame_packer.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mainimage {
namespace {

// BT.709 in limited range. With a step of 2, a linear look-up between four pixels averages them.
constexpr const char* kPackPlane = R"(uniform sampler2D mi_image;
{lookUp}
const vec3 kLuma = vec3(.2126, .7152, .0722);
float Y(vec4 c) {{ return dot(c.rgb, kLuma * 219. / 255.) + 16. / 255.; }}
float U(vec4 c) {{ return dot(c.rgb, (vec3(0, 0, 1) - kLuma) / (1. - kLuma.b) * 112. / 255.) + 128. / 255.; }}
float V(vec4 c) {{ return dot(c.rgb, (vec3(1, 0, 0) - kLuma) / (1. - kLuma.r) * 112. / 255.) + 128. / 255.; }}
float A(vec4 c) {{ return c.a; }}
vec4 mi_shade(vec4 fragCoord) {{
  vec4 colors[{count}];
  for (int i = 0; i < {count}; ++i) {{
    vec2 uv = (floor(fragCoord.xy) * vec2({count}, 1) + vec2(i, 0) + .5) * {step}. / vec2(textureSize(mi_image, 0));
    colors[i] = LOOK_UP(vec2(uv.x, 1. - uv.y));
  }}
  return vec4({bytes});
}}
)";

constexpr const char* kFilteredLookUp = "#define LOOK_UP(uv) textureLod(mi_image, uv, 0.)";

// How llvmpipe rounds a filtered byte depends on its version and its vector width. This always rounds halves
// up.
constexpr const char* kAveragedLookUp = R"(vec4 byteAt(vec2 uv, float x, float y) {
  return round(255. * textureLod(mi_image, uv + vec2(x, y) / vec2(textureSize(mi_image, 0)), 0.));
}
vec4 mean(vec4 a, vec4 b) { return ceil(.5 * (a + b)); }
vec4 rowAt(vec2 uv, float y) { return mean(byteAt(uv, -.5, y), byteAt(uv, .5, y)); }
#define LOOK_UP(uv) (mean(rowAt(uv, -.5), rowAt(uv, .5)) * (1. / 255.)))";

// Two samples of 10 bits go into a texel, low byte first. Subsampled chroma is centred on the left pixel, as
// ProRes requires. The comparison also turns NaN into 0.
constexpr const char* kPackDeepPlane = R"(uniform sampler2D mi_image;
const vec3 kLuma = vec3(.2126, .7152, .0722);
float Y(vec4 c) {{ return dot(c.rgb, kLuma * 876.) + 64.; }}
float U(vec4 c) {{ return dot(c.rgb, (vec3(0, 0, 1) - kLuma) / (1. - kLuma.b) * 448.) + 512.; }}
float V(vec4 c) {{ return dot(c.rgb, (vec3(1, 0, 0) - kLuma) / (1. - kLuma.r) * 448.) + 512.; }}
float A(vec4 c) {{ return c.a * 1023.; }}
const ivec2 kStep = ivec2({width}, {height});
vec2 bytesAt(ivec2 position) {{
  ivec2 last = textureSize(mi_image, 0) - 1;
  vec4 sum = vec4(0);
  for (int y = 0; y < kStep.y; ++y) {{
    for (int x = 1 - kStep.x; x < kStep.x; ++x) {{
      ivec2 pixel = clamp(position * kStep + ivec2(x, y), ivec2(0), last);
      vec4 c = texelFetch(mi_image, ivec2(pixel.x, last.y - pixel.y), 0);
      sum += mix(vec4(0), min(c, 1.), greaterThan(c, vec4(0))) * float(kStep.x - abs(x));
    }}
  }}
  int code = int({component}(sum / float(kStep.x * kStep.x * kStep.y)) + .5);
  return vec2(code & 255, code >> 8) / 255.;
}}
vec4 mi_shade(vec4 fragCoord) {{
  ivec2 position = ivec2(fragCoord.xy) * ivec2(2, 1);
  return vec4(bytesAt(position), bytesAt(position + ivec2(1, 0)));
}}
)";

/// `components` are the bytes of one sample, as "Y" or "UV". Each plane has its own program, since branches
/// are slow on a software driver.
std::string packingOf(std::string_view components, Size step, bool isDeep, const char* lookUp) {
  if (isDeep) {
    return fmt::format(kPackDeepPlane, fmt::arg("component", components), fmt::arg("width", step.width),
                       fmt::arg("height", step.height));
  }
  std::vector<std::string> bytes;
  for (std::size_t i = 0; i < 4; ++i)
    bytes.push_back(fmt::format("{}(colors[{}])", components[i % components.size()], i / components.size()));
  return fmt::format(kPackPlane, fmt::arg("lookUp", lookUp), fmt::arg("count", 4 / components.size()),
                     fmt::arg("step", step.width), fmt::arg("bytes", fmt::join(bytes, ", ")));
}

}  // namespace

FramePacker::FramePacker(const gl::Device& device, const DiskCache& cache, Stage stage, FrameLayout layout,
                         Size size)
    : image_{size, layout.drawnFormat()} {
  const std::vector<std::string> planes = absl::StrSplit(layout.planes, ' ', absl::SkipEmpty());
  for (const std::string& components : planes) {
    const Size step = components == "Y" || components == "A" ? Size() : layout.chromaStep;
    const bool isDeep = layout.depth > 8;
    const int rowBytes =
        (size.width + step.width - 1) / step.width * static_cast<int>(components.size()) * (isDeep ? 2 : 1);
    const bool averages = !isDeep && step != Size();
    const bool filters = averages && !device.isSoftware;
    const char* lookUp = averages && !filters ? kAveragedLookUp : kFilteredLookUp;
    planes_.push_back(
        {rowBytes, filters ? Filter::Linear : Filter::Nearest,
         gl::buildInternalProgram(device, cache, packingOf(components, step, isDeep, lookUp), {stage}),
         gl::Texture({.size = {(rowBytes + 3) / 4, (size.height + step.height - 1) / step.height}})});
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
  Frame frame = {number};
  for (int y = image_.size.height - 1; planes_.empty() && y >= 0; --y)
    frame.rows.emplace_back(bytes + y * strideOf(image_), strideOf(image_));
  for (const Plane& plane : planes_) {
    for (int y = 0; y < plane.texture.size().height; ++y, bytes += strideOf(plane.texture.layout()))
      frame.rows.emplace_back(bytes, plane.rowBytes);
  }
  return frame;
}

}  // namespace mainimage
