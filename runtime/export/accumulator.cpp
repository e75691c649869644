#include "runtime/export/accumulator.h"

namespace mainimage {
namespace {

// Colours are weighted by alpha, so that transparent samples do not tint the average. They are averaged
// without gamma conversion, like in most shaders' own anti-aliasing loops.
constexpr const char* kAddSample = R"(uniform sampler2D mi_image, mi_sum;
uniform int mi_side;
uniform bool mi_isFirst;
vec4 mi_shade(vec4 fragCoord) {
  ivec2 pixel = ivec2(fragCoord.xy);
  vec4 sum = mi_isFirst ? vec4(0) : texelFetch(mi_sum, pixel, 0);
  for (int i = 0; i < mi_side * mi_side; ++i) {
    vec4 color = texelFetch(mi_image, pixel * mi_side + ivec2(i % mi_side, i / mi_side), 0);
    sum += vec4(color.rgb * color.a, color.a);
  }
  return sum;
}
)";

constexpr const char* kFinishAverage = R"(uniform sampler2D mi_sum;
uniform float mi_count;
vec4 mi_shade(vec4 fragCoord) {
  vec4 sum = texelFetch(mi_sum, ivec2(fragCoord.xy), 0);
  return sum.a > 0. ? vec4(sum.rgb / sum.a, sum.a / mi_count) : vec4(0);
}
)";

}  // namespace

Accumulator::Accumulator(Renderer& renderer, const Job& job, Stage stage, const DiskCache& cache)
    : renderer_(renderer),
      job_(job),
      earliestFrame_(job.input.earliestFrame(renderer.shader().plan.hasFeedback())),
      media_(renderer.shader(),
             [this](std::int64_t frame) { return job_.input.secondsAt(earliestFrame_ + frame); }) {
  if (job.supersampling == 1 && job.blurSamples == 1) return;
  const gl::Device& device = renderer.shader().device;
  const PixelFormat format = renderer.shader().targets[kImageTarget].format;
  const gl::TextureLayout sum = {job.size, PixelFormat::Rgba32F};
  averaging_ = {.add = gl::buildInternalProgram(device, cache, kAddSample, {stage, PixelFormat::Rgba32F}),
                .finish = gl::buildInternalProgram(device, cache, kFinishAverage, {stage, format}),
                .sums = {gl::Texture(sum), gl::Texture(sum)},
                .result = gl::Texture({job.size, format})};
}

const gl::Texture& Accumulator::draw(std::int64_t frame) {
  const FrameInput input = begin(frame, Passes::All);
  drawChecked(input);
  if (!averaging_) return stretchedImage();

  gl::Canvas& canvas = renderer_.canvas();
  auto& [add, finish, sums, result] = *averaging_;
  for (int sample = 0; sample < job_.blurSamples; ++sample) {
    // Feedback advances once a frame, so that blurring does not speed up a simulation.
    if (sample > 0) {
      FrameInput sampleInput = job_.drawnFrame(frame, sample).input;
      sampleInput.live = input.live;
      drawChecked(sampleInput, Passes::OnlyStateless);
    }
    canvas.bind(0, stretchedImage());
    canvas.bind(1, sums[0]);
    add.use();
    add.set("mi_sum", {1});
    add.set("mi_side", {1.0 * job_.supersampling});
    add.set("mi_isFirst", {sample == 0 ? 1.0 : 0.0});
    canvas.paint(add, sums[1]);
    std::swap(sums[0], sums[1]);
  }
  canvas.bind(0, sums[0]);
  finish.use();
  finish.set("mi_count", {1.0 * job_.blurSamples * job_.supersampling * job_.supersampling});
  canvas.paint(finish, result);
  return result;
}

void Accumulator::skip(std::int64_t frame) {
  // A discarded pixel keeps its old colour, which may come from any blur sample of an earlier frame.
  if (job_.blurSamples > 1 && renderer_.shader().plan.steps.back().discards) {
    draw(frame);
    return;
  }
  drawChecked(begin(frame, Passes::OnlyFeedback), Passes::OnlyFeedback);
}

void Accumulator::drawChecked(const FrameInput& input, Passes passes) {
  renderer_.draw(input, passes);
  loopCheck_.afterFrame(renderer_, input);
}

FrameInput Accumulator::begin(std::int64_t frame, Passes passes) {
  RecordedFrame drawn = job_.drawnFrame(frame);
  renderer_.prepareFor(drawn);
  drawn.input.live = media_.inputsOf(frame - earliestFrame_, passes == Passes::OnlyFeedback);
  return drawn.input;
}

const gl::Texture& Accumulator::stretchedImage() {
  const gl::Texture& image = renderer_.image();
  if (image.size() == job_.drawnSize()) return image;
  // The window was resized while the replay was being recorded.
  if (!stretched_) stretched_.emplace(gl::TextureLayout{job_.drawnSize(), image.layout().format});
  const gl::Object<gl::Kind::Framebuffer> framebuffer;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer.id());
  stretched_->attach(GL_DRAW_FRAMEBUFFER, 0);
  renderer_.canvas().present(image, job_.drawnSize(), framebuffer.id());
  return *stretched_;
}

}  // namespace mainimage
