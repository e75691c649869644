#include "player/ui/texture_probe.h"

#include <algorithm>
#include <cmath>

namespace mainimage {
namespace {

// These are indexed by SamplerType.
constexpr std::array kAtlasReaders = {
    R"(uniform sampler2D mi_source;
vec4 texelAt(ivec2 at) { return texelFetch(mi_source, at, 0); }
)",
    R"(uniform samplerCube mi_source;
vec4 texelAt(ivec2 at) {
  int side = textureSize(mi_source, 0).x;
  vec2 p = (vec2(at % side) + .5) / float(side) * 2. - 1.;
  vec3 faces[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),
                         vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1));
  return textureLod(mi_source, faces[at.x / side * 2 + at.y / side], 0.);
}
)",
    R"(uniform sampler3D mi_source;
vec4 texelAt(ivec2 at) {
  ivec3 size = textureSize(mi_source, 0);
  int slice = at.y / size.y * (mi_atlas.x / size.x) + at.x / size.x;
  return slice < size.z ? texelFetch(mi_source, ivec3(at % size.xy, slice), 0) : vec4(0);
}
)"};

// Compilers may assume that isnan() is false, so these look at the bits.
constexpr const char* kProbeHead = R"(uniform ivec2 mi_atlas, mi_target;
const uvec4 kInfinity = uvec4(0x7F800000u);
uvec4 magnitudeBits(vec4 value) { return floatBitsToUint(value) & 0x7FFFFFFFu; }
bool hasNan(vec4 value) { return any(greaterThan(magnitudeBits(value), kInfinity)); }
bool hasInfinity(vec4 value) { return any(equal(magnitudeBits(value), kInfinity)); }
vec3 marked(vec3 color, bool isNan, bool isInfinite) {
  return isNan ? vec3(1, 0, 1) : isInfinite ? vec3(0, 1, 1) : color;
}
)";

// These are indexed by Task.
constexpr std::array kProbeTasks = {
    R"(uniform ivec2 mi_at;
vec4 mi_shade(vec4 fragCoord) { return texelAt(mi_at); }
)",
    // Alpha holds the NaN count. A texel that covers several thumbnail pixels is counted in only one.
    R"(vec4 mi_shade(vec4 fragCoord) {
  ivec2 from = ivec2(fragCoord.xy) * mi_atlas / mi_target, to = (ivec2(fragCoord.xy) + 1) * mi_atlas / mi_target;
  ivec2 span = max(to - from, 1);
  vec3 sum = vec3(0);
  float nans = 0.;
  bool isInfinite = false;
  for (int i = 0; i < span.x * span.y; ++i) {
    vec4 value = texelAt(from + ivec2(i % span.x, i / span.x));
    if (hasNan(value)) ++nans; else sum += clamp(value.rgb, 0., 1.);
    isInfinite = isInfinite || hasInfinity(value);
  }
  return vec4(marked(sum / float(span.x * span.y), nans > 0., isInfinite), span == to - from ? nans : 0.);
}
)",
    R"(uniform int mi_component;
uniform vec2 mi_range;
vec4 mi_shade(vec4 fragCoord) {
  vec4 value = texelAt(ivec2(fragCoord.xy * vec2(mi_atlas) / vec2(mi_target)));
  if (mi_component >= 0) value = vec4(value[mi_component]);
  return vec4(marked((value.rgb - mi_range.x) / (mi_range.y - mi_range.x), hasNan(value), hasInfinity(value)), 1);
}
)"};

}  // namespace

Size TextureProbe::atlasSizeOf(const gl::TextureLayout& layout) {
  const int tiles = layout.faceCount() * layout.depth;
  const auto columns = static_cast<int>(std::ceil(std::sqrt(tiles)));
  return {layout.size.width * columns, layout.size.height * ((tiles + columns - 1) / columns)};
}

std::array<float, 4> TextureProbe::valueAt(const gl::Texture& texture, int x, int y) {
  const gl::Texture result({{1, 1}, PixelFormat::Rgba32F});
  const gl::FullscreenProgram& program = prepare(Task::Read, texture, result.size());
  program.set("mi_at", {1.0 * x, 1.0 * y});
  canvas_.paint(program, result);
  const std::vector<float> value = canvas_.readFloats(result);
  return {value[0], value[1], value[2], value[3]};
}

TextureProbe::Summary TextureProbe::summarize(const gl::Texture& texture, Size thumbnail) {
  const gl::Texture cells({thumbnail, PixelFormat::Rgba32F});
  canvas_.paint(prepare(Task::Summarize, texture, thumbnail), cells);
  const std::vector<float> values = canvas_.readFloats(cells);
  Summary summary{{.size = thumbnail}};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool isCount = i % 4 == 3;
    if (isCount) summary.nanCount += static_cast<std::size_t>(values[i]);
    summary.thumbnail.texels.push_back(isCount ? 255
                                               : static_cast<std::uint8_t>(std::lround(values[i] * 255)));
  }
  return summary;
}

void TextureProbe::draw(const gl::Texture& texture, ViewOptions view, const gl::Texture& target) {
  const gl::FullscreenProgram& program = prepare(Task::Draw, texture, target.size());
  program.set("mi_component", {1.0 * view.component});
  program.set("mi_range", {view.lowest, view.highest});
  canvas_.paint(program, target);
}

const gl::FullscreenProgram& TextureProbe::prepare(Task task, const gl::Texture& texture, Size target) {
  const SamplerType type = texture.layout().type;
  auto found = programs_.find({task, type});
  if (found == programs_.end()) {
    const std::string body = std::string(kProbeHead) + kAtlasReaders.at(static_cast<int>(type)) +
                             kProbeTasks.at(static_cast<int>(task));
    found = programs_.emplace(std::pair(task, type), gl::buildInternalProgram(device_, {}, body, {})).first;
  }
  const gl::FullscreenProgram& program = found->second;
  const Size atlas = atlasSizeOf(texture.layout());
  canvas_.bind(0, texture);
  program.use();
  program.set("mi_atlas", {1.0 * atlas.width, 1.0 * atlas.height});
  program.set("mi_target", {1.0 * target.width, 1.0 * target.height});
  return program;
}

}  // namespace mainimage
