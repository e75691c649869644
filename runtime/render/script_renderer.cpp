#include "runtime/render/script_renderer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "runtime/media/file_texture.h"
#include "runtime/render/script_calls.h"

namespace mainimage {
namespace {

using TimePoint = Renderer::TimePoint;

constexpr std::int64_t kMaxSkippedFrames = 4096;

constexpr const char* kPlainVertex = R"(uniform mat4 modelView, projection;
out vec2 uv;
void main() {
  uv = mi_texCoord;
  gl_Position = projection * (modelView * vec4(mi_position, 1));
}
)";

constexpr const char* kPlainFragment = R"(uniform sampler2D image;
uniform bool hasImage, premultiplies;
uniform vec4 color;
in vec2 uv;
vec4 mi_shade(vec4 fragCoord) {
  vec4 texel = hasImage ? texture(image, uv) : vec4(1);
  return color * (premultiplies ? vec4(texel.rgb * texel.a, texel.a) : texel);
}
)";

/// Returns a call whose one triangle covers the target, with texture coordinates from 0 to 1.
DrawCall fullscreenCall() {
  const UniformValue identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  return {.kind = DrawCall::Kind::Plain,
          .color = {1, 1, 1, 1},
          .triangles = {-1, -1, 0, 0, 0, 0, 0, 1, 3, -1, 0, 2, 0, 0, 0, 1, -1, 3, 0, 0, 2, 0, 0, 1},
          .uniforms = {{"modelView", identity}, {"projection", identity}},
          .textures = {{"image", {}}}};
}

void uploadPixels(const gl::Texture& texture, const std::vector<float>& pixels) {
  if (texture.layout().format != PixelFormat::Rgba8) return texture.upload(pixels.data());
  std::vector<std::uint8_t> bytes(pixels.size());
  std::ranges::transform(pixels, bytes.begin(), [](float value) {
    return static_cast<std::uint8_t>(value > 0 ? std::lround(255 * std::min(value, 1.F)) : 0);
  });
  texture.upload(bytes.data());
}

const Step& stepOf(const Renderer& renderer) {
  return renderer.shader().plan.steps.front();
}

}  // namespace

FrameState ScriptRenderer::drawUntil(Renderer& renderer, TimePoint deadline, const FrameInput& input,
                                     Passes passes) {
  if (!isResuming_) {
    const bool isCancelledFrame = isInterrupted_ && last_ && last_->input.frame == input.frame;
    if (passes == Passes::OnlyStateless && last_) {
      repeat(renderer, input);
    } else if (!isCancelledFrame) {
      advance(renderer, input);
    }
  }
  // Whether a frame that is not shown matters is only known with the next one.
  if (passes == Passes::OnlyFeedback) return FrameState::Finished;
  isResuming_ = isInterrupted_ = !drawQueued(renderer, deadline);
  if (isResuming_) return FrameState::Unfinished;
  if (!drawn_ || std::exchange(presentedSize_, renderer.size()) == renderer.size())
    return FrameState::Unchanged;
  layers_.present(renderer.image(), renderer.shader().keepsAlpha);
  return FrameState::Finished;
}

double ScriptRenderer::progress() const {
  if (!queued_ || nextCall_ >= queued_->script.calls.size()) return 0;
  const std::vector<DrawCall>& calls = queued_->script.calls;
  const auto planner = planners_.find(calls[nextCall_].pass);
  const double ofCall =
      planner != planners_.end() && planner->second.isInPass() ? planner->second.progress() : 0;
  return (static_cast<double>(nextCall_) + ofCall) / static_cast<double>(calls.size());
}

void ScriptRenderer::forgetShader() {
  // A script that has stopped drawing must start again to show the new shader.
  if (hasFailed_ || (last_ && last_->script.calls.empty())) {
    run_.reset();
    last_.reset();
    hasFailed_ = false;
  }
  queued_.reset();
  drawn_.reset();
  isResuming_ = isInterrupted_ = false;
  nextCall_ = 0;
  planners_.clear();
  premultiplied_.clear();
}

void ScriptRenderer::advance(Renderer& renderer, const FrameInput& input) {
  if (hasFailed_) return;
  const CompiledShader& shader = renderer.shader();
  const PassInfo info = renderer.infoOf(stepOf(renderer), input);
  if (!run_) run_ = shader.shader.script->start();
  hasFailed_ = true;
  if (last_) runSkippedFrames(renderer, input);
  Frame frame{run_->nextFrame(scriptInputOf(shader.shader, input, info)), input};
  hasFailed_ = false;
  last_ = frame;
  completeCalls(frame.script, shader, input, info);
  enqueue(renderer, std::move(frame));
}

void ScriptRenderer::runSkippedFrames(Renderer& renderer, const FrameInput& next) {
  const std::int64_t distance = next.frame - last_->input.frame;
  if (distance <= 1 || distance > kMaxSkippedFrames || readsEarlierFrames(last_->script.calls)) return;
  ScriptInput skipped =
      scriptInputOf(renderer.shader().shader, last_->input, renderer.infoOf(stepOf(renderer), last_->input));
  const double step = (next.seconds - skipped.seconds) / static_cast<double>(distance);
  while (++skipped.frame < next.frame) {
    skipped.seconds += step;
    skipped.date += step;
    run_->skipFrame(skipped);
  }
}

void ScriptRenderer::repeat(Renderer& renderer, const FrameInput& input) {
  const CompiledShader& shader = renderer.shader();
  const PassInfo info = renderer.infoOf(stepOf(renderer), input);
  Frame frame{last_->script, input};
  completeCalls(frame.script, shader, input, info);
  if (hasFailed_ || !supersedes(frame.script.calls, frame.script.calls, shader)) return;
  if (input.seconds != last_->input.seconds && !readsEarlierFrames(frame.script.calls)) {
    const ScriptInput own = scriptInputOf(shader.shader, last_->input, info);
    if (!spareRun_) std::ignore = (spareRun_ = shader.shader.script->start())->nextFrame(own);
    ScriptFrame between = spareRun_->nextFrame(scriptInputOf(shader.shader, input, info));
    // A script with state of its own gives another result when it returns to the frame's time.
    if (spareRun_->nextFrame(own) == last_->script) {
      frame.script = std::move(between);
      completeCalls(frame.script, shader, input, info);
    }
  }
  enqueue(renderer, std::move(frame));
}

void ScriptRenderer::enqueue(Renderer& renderer, Frame frame) {
  if (queued_ && !isInterrupted_ && supersedes(frame.script.calls, queued_->script.calls, renderer.shader()))
    queued_.reset();
  drawQueued(renderer, TimePoint::max());
  if (!isShown(renderer, frame)) queued_ = std::move(frame);
}

bool ScriptRenderer::isShown(const Renderer& renderer, const Frame& frame) const {
  const auto isStill = [&](const auto& entry) {
    const ScriptTexture& texture = entry.second;
    return texture.isLayer ||
           isStaticMedia(imagePassOf(renderer.shader().shader).channels[texture.index].kind);
  };
  const std::vector<DrawCall>& calls = frame.script.calls;
  return drawn_ && presentedSize_ == renderer.size() && drawn_->script == frame.script &&
         std::ranges::all_of(
             calls, [&](const DrawCall& call) { return std::ranges::all_of(call.textures, isStill); }) &&
         supersedes(calls, calls, renderer.shader());
}

bool ScriptRenderer::drawQueued(Renderer& renderer, TimePoint deadline) {
  if (!queued_) return true;
  const std::vector<DrawCall>& calls = queued_->script.calls;
  if (!isInterrupted_) {
    layers_.arrange(queued_->script.layers, renderer.image().layout(), renderer.shader().device);
    presentedSize_.reset();
  }
  for (; nextCall_ < calls.size(); ++nextCall_) {
    if (!drawCall(renderer, calls[nextCall_], queued_->input, deadline)) return false;
  }
  nextCall_ = 0;
  isInterrupted_ = false;
  drawn_ = std::exchange(queued_, std::nullopt);
  return true;
}

bool ScriptRenderer::drawCall(Renderer& renderer, const DrawCall& call, const FrameInput& input,
                              TimePoint deadline) {
  const CompiledShader& shader = renderer.shader();
  gl::Rasterizer& rasterizer = layers_.rasterizer();
  // Preparing a texture or the target may change any binding, so that comes first.
  std::map<std::string_view, std::pair<const gl::Texture*, Sampler>> textures;
  for (const auto& [name, texture] : call.textures)
    textures[name] = {&textureOf(renderer, texture, call.layer, input), texture.sampler};
  const gl::Texture& missing = *renderer.inputTextures_.unbound(SamplerType::Flat).texture;
  const gl::Texture& target = layers_.select(call.layer);
  const auto bind = [&](int unit, std::string_view name) {
    const auto [texture, sampler] = textures.try_emplace(name, &missing, Sampler()).first->second;
    renderer.canvas().bind(unit, *texture, sampler);
  };

  if (call.kind == DrawCall::Kind::Clear || call.kind == DrawCall::Kind::ClearDepth) {
    if (call.kind == DrawCall::Kind::Clear) rasterizer.clearColor(call.color);
    if (call.depthAndCulling.writesDepth) rasterizer.clearDepth();
    return true;
  }
  if (call.kind == DrawCall::Kind::Upload) {
    uploadPixels(target, call.pixels);
    return true;
  }
  if (call.kind == DrawCall::Kind::Plain) {
    usePlainProgram(shader.device, call, false);
    bind(0, "image");
    rasterizer.draw(call.triangles, call.blending);
    return true;
  }

  const CompiledPass& pass = shader.passes[call.pass];
  const auto use = [&](const CompiledPass& used, Size pixels) {
    used.program.use();
    int units = 0;
    for (const BoundUniform& uniform : used.uniforms) {
      if (isSamplerType(uniform.active.type)) {
        bind(units, uniform.name);
        gl::upload(uniform.active, std::array{1.0 * units++});
      } else if (const auto value = call.uniforms.find(uniform.name); value != call.uniforms.end()) {
        gl::upload(uniform.active, value->second);
      }
    }
    const auto [width, height] = layers_.settingsOf(call.layer).size;
    used.program.set("mi_pixelScale", {1.0 * width / pixels.width, 1.0 * height / pixels.height});
    used.program.set("mi_layerSize", {1.0 * width, 1.0 * height});
    used.program.set("mi_vertexColor", {call.color[0], call.color[1], call.color[2], call.color[3]});
  };
  use(pass, target.size());
  SlicePlanner& planner = planners_[call.pass];
  renderer.loops_.watch(shader, call.pass, planner.isInPass() ? 0 : target.size().area(), input.frame);
  if (!planner.isInPass()) {
    planner.startPass(target.layout(), renderer.slicing_, shader.device.isSoftware,
                      pass.translated.maxIterations, TimePoint::clock::now());
  }
  const bool replaces = call.blending == Blending::Over && shader.shader.script->isPassOpaque[call.pass];
  const std::vector<float> triangles =
      pass.translated.vertexBody.empty() ? fullscreenCall().triangles : call.triangles;
  do {
    drawNextSlice(planner, [&](const std::vector<gl::Tiles>& tiles) {
      rasterizer.draw(triangles, replaces ? Blending::Replace : call.blending, call.depthAndCulling, tiles);
    });
  } while (planner.isInPass() && TimePoint::clock::now() < deadline);
  if (planner.isInPass()) return false;
  if (!renderer.callObserver_) return true;
  renderer.callObserver_(call.pass, [&](const CompiledPass& other, const gl::Texture& into) {
    use(other, into.size());
    rasterizer.select(into, nullptr);
    rasterizer.clearColor({});
    rasterizer.draw(triangles, Blending::Replace);
  });
  return true;
}

const gl::Texture& ScriptRenderer::textureOf(Renderer& renderer, const ScriptTexture& texture, int target,
                                             const FrameInput& input) {
  if (texture.isLayer) return layers_.sourceOf(texture.index, target);
  const gl::Texture& media = *renderer.textureOf(stepOf(renderer), texture.index, input).texture;
  if (texture.isStraight ||
      imagePassOf(renderer.shader().shader).channels[texture.index].kind != ChannelKind::Texture ||
      media.layout().format != PixelFormat::Rgba8)
    return media;
  const auto [copy, isNew] = premultiplied_.try_emplace(texture.index, media.layout());
  if (isNew) {
    const DrawCall call = fullscreenCall();
    usePlainProgram(renderer.shader().device, call, true);
    layers_.rasterizer().select(copy->second, nullptr);
    renderer.canvas().bind(0, media);
    layers_.rasterizer().draw(call.triangles, Blending::Replace);
    copy->second.updateMipmaps();
  }
  return copy->second;
}

void ScriptRenderer::usePlainProgram(const gl::Device& device, const DrawCall& call, bool premultiplies) {
  if (!plainProgram_) plainProgram_ = gl::buildInternalProgram(device, {}, kPlainFragment, {}, kPlainVertex);
  plainProgram_->use();
  for (const gl::ActiveUniform& uniform : plainProgram_->uniforms()) {
    if (const auto value = call.uniforms.find(uniform.name); value != call.uniforms.end())
      gl::upload(uniform, value->second);
  }
  plainProgram_->set("color", {call.color[0], call.color[1], call.color[2], call.color[3]});
  plainProgram_->set("hasImage", {call.textures.empty() ? 0.0 : 1.0});
  plainProgram_->set("premultiplies", {premultiplies ? 1.0 : 0.0});
}

}  // namespace mainimage
