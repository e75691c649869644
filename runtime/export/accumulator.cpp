#include "runtime/export/accumulator.h"

namespace mainimage {
namespace {

// Light adds up linearly, so sRGB is decoded first. The comparison also turns NaN into 0, as a render target
// with 8 bits does.
constexpr const char* kSrgbTransfer = R"(vec4 mi_decode(vec4 c) {
  c = mix(vec4(0), min(c, 1.), greaterThan(c, vec4(0)));
  return vec4(mix(c.rgb / 12.92, pow((c.rgb + .055) / 1.055, vec3(2.4)), greaterThan(c.rgb, vec3(.04045))), c.a);
}
vec3 mi_encode(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1. / 2.4)) - .055, greaterThan(c, vec3(.0031308))); }
)";
constexpr const char* kNoTransfer = "#define mi_decode(c) (c)\n#define mi_encode(c) (c)\n";

// Colours are weighted by alpha, so that transparent samples do not tint the average.
constexpr const char* kAddSample = R"(uniform sampler2D mi_image, mi_sum;
uniform int mi_side;
uniform float mi_weight;
uniform bool mi_isFirst;
vec4 mi_shade(vec4 fragCoord) {
  ivec2 pixel = ivec2(fragCoord.xy);
  vec4 sum = vec4(0);
  for (int i = 0; i < mi_side * mi_side; ++i) {
    vec4 color = mi_decode(texelFetch(mi_image, pixel * mi_side + ivec2(i % mi_side, i / mi_side), 0));
    sum += vec4(color.rgb * color.a, color.a);
  }
  return sum * mi_weight + (mi_isFirst ? vec4(0) : texelFetch(mi_sum, pixel, 0));
}
)";

constexpr const char* kFinishAverage = R"(uniform sampler2D mi_sum;
vec4 mi_shade(vec4 fragCoord) {
  vec4 sum = texelFetch(mi_sum, ivec2(fragCoord.xy), 0);
  return sum.a > 0. ? vec4(mi_encode(sum.rgb / sum.a), sum.a) : vec4(0);
}
)";

std::optional<Size> drawnSizeOf(std::optional<Size> size, const Job& job) {
  if (!size) return std::nullopt;
  return Size{size->width * job.supersampling, size->height * job.supersampling};
}

}  // namespace

Accumulator::Accumulator(const std::shared_ptr<const CompiledShader>& shader, const CompileOptions& compiling,
                         const Job& job, Options options)
    : job_(job), drawer_(shader, job, drawnSizeOf(options.tileSize, job)) {
  if (job.crossFade.frames > 0 && !job.crossFade.isAudioOnly)
    afterEnd_.emplace(shader, job, drawnSizeOf(options.tileSize, job));
  if (job.supersampling == 1 && job.blurSamples == 1 && !afterEnd_) return;

  const auto build = [&](const char* body, PixelFormat format) {
    const std::string transfer = options.isLinear ? kNoTransfer : kSrgbTransfer;
    return gl::buildInternalProgram(shader->device, compiling.cache, transfer + body,
                                    {compiling.stage, format});
  };
  const gl::TextureLayout result = {options.tileSize.value_or(job.size),
                                    shader->targets[kImageTarget].format};
  const gl::TextureLayout sum = {result.size, PixelFormat::Rgba32F};
  averaging_ = {.add = build(kAddSample, sum.format),
                .finish = build(kFinishAverage, result.format),
                .sums = {gl::Texture(sum), gl::Texture(sum)},
                .result = gl::Texture(result)};
}

const gl::Texture& Accumulator::draw(std::int64_t frame, Tile tile) {
  tile = {tile.left * job_.supersampling, tile.bottom * job_.supersampling};
  const double fading = afterEnd_ ? job_.crossFade.weightAt(static_cast<double>(frame)) : 0;
  if (job_.supersampling == 1 && job_.blurSamples == 1 && fading == 0)
    return drawer_.draw(job_.subframeOf(frame), tile);

  averaging_->isEmpty = true;
  addSamples(drawer_, frame, tile, 1 - fading);
  if (fading > 0) addSamples(*afterEnd_, job_.frameCount + frame, tile, fading);
  canvas().bind(0, averaging_->sums[0]);
  averaging_->finish.use();
  canvas().paint(averaging_->finish, averaging_->result);
  return averaging_->result;
}

void Accumulator::skip(std::int64_t frame) {
  // A discarded pixel keeps its old colour, which may come from any subframe that was drawn.
  const bool hasSubframes = job_.blurSamples > 1 || !job_.replayTimeline.empty();
  if (hasSubframes && drawer_.plan().steps.back().discards) {
    draw(frame);
  } else {
    drawer_.advanceThrough(job_.subframeOf(frame).frame);
  }
}

void Accumulator::addSamples(FrameDrawer& drawer, std::int64_t frame, Tile tile, double weight) {
  auto& [add, finish, sums, result, isEmpty] = *averaging_;
  for (int sample = 0; sample < job_.blurSamples; ++sample) {
    canvas().bind(0, drawer.draw(job_.subframeOf(frame, sample), tile));
    canvas().bind(1, sums[0]);
    add.use();
    add.set("mi_sum", {1});
    add.set("mi_side", {1.0 * job_.supersampling});
    add.set("mi_weight", {weight / (job_.blurSamples * job_.supersampling * job_.supersampling)});
    add.set("mi_isFirst", {std::exchange(isEmpty, false) ? 1.0 : 0.0});
    canvas().paint(add, sums[1]);
    std::swap(sums[0], sums[1]);
  }
}

}  // namespace mainimage
