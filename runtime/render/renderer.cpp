#include "runtime/render/renderer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/render/buffer_sizes.h"
#include "runtime/render/script_renderer.h"

namespace mainimage {
namespace {

/// Whether the pass that draws `target` has bounded loops, and has not grown by much.
bool takesAboutAsLong(const CompiledShader& before, const CompiledShader& after, int target) {
  const auto oldStep = std::ranges::find(before.plan.steps, target, &Step::target);
  const auto newStep = std::ranges::find(after.plan.steps, target, &Step::target);
  if (oldStep == before.plan.steps.end() || newStep == after.plan.steps.end()) return false;
  const TranslatedPass& oldCode = before.passes[oldStep->pass].translated;
  const TranslatedPass& newCode = after.passes[newStep->pass].translated;
  return std::isfinite(newCode.maxIterations) && newCode.maxIterations <= oldCode.maxIterations &&
         4 * newCode.body.size() <= 5 * oldCode.body.size();
}

bool isAmong(const Step& step, Passes passes) {
  switch (passes) {
    case Passes::OnlyFeedback: return step.hasFeedback;
    // An Image pass that discards counts as feedback, but drawing it again advances no simulation.
    case Passes::OnlyStateless: return !step.hasFeedback || step.target == kImageTarget;
    case Passes::OnlyImage: return step.target == kImageTarget;
    default: return true;
  }
}

}  // namespace

UniformValue valueOf(const BoundUniform& uniform, const FrameInput& input, const PassInfo& pass) {
  const auto overriding = input.uniforms.find(uniform.name);
  const bool isOverridden =
      overriding != input.uniforms.end() && uniform.binding.semantic != UniformSemantic::ChannelSampler;
  return isOverridden ? overriding->second : valueOf(uniform.binding, input, pass);
}

Renderer::Renderer(std::shared_ptr<const CompiledShader> shader, Size size, std::optional<Slicing> slicing,
                   std::optional<Size> tileSize)
    : shader_(std::move(shader)),
      tileSize_(tileSize),
      slicing_(slicing.value_or(shader_->device.isSoftware ? Slicing::Off : Slicing::Coarse)),
      canvas_(shader_->device) {
  resize(size);
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

FrameState Renderer::drawUntil(TimePoint deadline, const FrameInput& input, Passes passes) {
  if (shader_->shader.script) return drawScriptUntil(deadline, input, passes);
  if (!nextStep_) {
    drawnInFrame_.reset();
    fitBuffers(input);
  }
  const std::vector<Step>& steps = shader_->plan.steps;
  for (std::size_t i = std::exchange(nextStep_, std::nullopt).value_or(0); i < steps.size(); ++i) {
    const Step& step = steps[i];
    if (!isAmong(step, passes)) continue;
    const FrameState state = drawPassUntil(deadline, step, input, {});
    if (state == FrameState::Finished) drawnInFrame_.set(step.target);
    const bool isLate =
        state == FrameState::Finished && i + 1 < steps.size() && TimePoint::clock::now() > deadline;
    if (state == FrameState::Unfinished || isLate) {
      nextStep_ = isLate ? i + 1 : i;
      return FrameState::Unfinished;
    }
  }
  return drawnInFrame_.any() ? FrameState::Finished : FrameState::Unchanged;
}

FrameState Renderer::drawScriptUntil(TimePoint deadline, const FrameInput& input, Passes passes) {
  if (!script_) script_ = std::make_unique<ScriptRenderer>();
  nextStep_.reset();
  const FrameState state = script_->drawUntil(*this, deadline, input, passes);
  if (state == FrameState::Unfinished) nextStep_ = 0;
  if (state == FrameState::Finished && observer_) observer_(shader_->plan.steps.front());
  return state;
}

void Renderer::cancelFrame() {
  if (!std::exchange(nextStep_, std::nullopt)) return;
  if (script_) return script_->cancelFrame();
  for (int target = 0; target < kTargetCount; ++target) {
    planners_[target].cancel();
    if (!drawnInFrame_[target] || slicing_ != Slicing::Fine) continue;
    targets_[target].finishDrawing(canvas_, true);  // Swapping again brings the earlier contents back.
    lastPassInputs_[target].reset();
  }
}

double Renderer::progress() const {
  if (!nextStep_) return 0;
  if (script_) return script_->progress();
  const std::vector<Step>& steps = shader_->plan.steps;
  return (static_cast<double>(*nextStep_) + planners_[steps[*nextStep_].target].progress()) /
         static_cast<double>(steps.size());
}

void Renderer::resize(Size size) {
  shader_->device.checkFits(tileSize_.value_or(size), "the image");
  cancelFrame();
  size_ = size;
  shapeTargets();
}

bool Renderer::moveTile(Tile tile) {
  if (std::exchange(tile_, tile) == tile) return false;
  if (shader_->plan.steps.back().discards) targets_[kImageTarget].clear();
  lastPassInputs_[kImageTarget].reset();
  return true;
}

void Renderer::rewind() {
  cancelFrame();
  script_.reset();
  for (int target = 0; target < kImageTarget; ++target) targets_[target].clear();
  storage_.reset();
  lastPassInputs_ = {};
  loops_.reset();
}

void Renderer::prepareFor(const RecordedFrame& frame) {
  if (frame.rewinds) rewind();
  if (frame.size != size_) resize(frame.size);
}

void Renderer::replace(std::shared_ptr<const CompiledShader> shader) {
  cancelFrame();
  // Finding the size of a slice anew takes hundreds of small draws, which would double the time to show an
  // edit.
  for (int target = 0; target < kTargetCount; ++target) {
    if (!takesAboutAsLong(*shader_, *shader, target)) planners_[target] = {};
  }
  const std::shared_ptr<const Script>& next = shader->shader.script;
  if (script_ && next && next->identity == shader_->shader.script->identity) {
    script_->forgetShader();
  } else {
    script_.reset();
  }
  shader_ = std::move(shader);
  inputTextures_.forgetLive();
  shapeTargets();
}

void Renderer::shapeTargets() {
  TargetSet sized;
  std::array<int, kTargetCount> usedSides{};
  for (const Pass& pass : shader_->shader.passes) {
    if (pass.kind == PassKind::Buffer) usedSides[pass.buffer] = pass.target.usedSide;
    if (pass.target.isSized()) sized.set(pass.buffer);
  }
  for (int target = 0; target < kTargetCount; ++target) {
    gl::TextureLayout layout = shader_->targets[target];
    if (target != kCubeTarget) layout.size = sized[target] ? targets_[target].layout().size : size_;
    if (target == kImageTarget) layout.size = tileSize_.value_or(size_);
    if (usedSides[target] > 0) layout.size = {usedSides[target], usedSides[target]};
    const bool isOpaque = target == kImageTarget && !shader_->keepsAlpha;
    targets_[target].reshape(canvas_, layout, {0, 0, 0, isOpaque ? 1.F : 0.F});
  }
  storage_.reset();
  lastPassInputs_ = {};
  loops_.reset();
}

void Renderer::fitBuffers(const FrameInput& input) {
  for (const auto& [target, size] : sizeBuffers(*shader_, size_, input)) {
    gl::TextureLayout layout = targets_[target].layout();
    if (std::exchange(layout.size, size) == size) continue;
    targets_[target].reshape(canvas_, layout, {});
    lastPassInputs_ = {};
  }
}

FrameState Renderer::drawPassUntil(TimePoint deadline, const Step& step, const FrameInput& input,
                                   std::optional<Size> corner) {
  if (shader_->shader.script) return drawScriptUntil(deadline, input, Passes::All);
  const Pass& pass = shader_->shader.passes[step.pass];
  const CompiledPass& compiled = shader_->passes[step.pass];
  const PassInfo info = infoOf(step, input);

  PassInputs inputs;
  for (const BoundUniform& uniform : compiled.uniforms)
    inputs.uniforms.push_back(valueOf(uniform, input, info));
  std::array<const gl::Texture*, kMaxChannels> textures{};
  for (int i = 0; i < compiled.channelCount; ++i) {
    if (!compiled.use.sampledChannels[i]) continue;
    const TextureState state = textureOf(step, i, input);
    textures[i] = state.texture;
    inputs.versions[i] = state.version;
  }
  // A double-buffered pass is never skipped: if it discards, its two textures alternate, so its output
  // changes even when its inputs do not.
  if (inputs == lastPassInputs_[step.target] && !step.isDoubleBuffered) return FrameState::Unchanged;

  RenderTarget& target = targets_[step.target];
  // Fine slices go to the back texture, so that the last finished result can be shown meanwhile.
  const bool swaps = step.isDoubleBuffered || slicing_ == Slicing::Fine;
  if (!corner) takeSpareTexture(step);
  const gl::Texture& destination = swaps ? target.back(canvas_) : target.front(canvas_);
  SlicePlanner& planner = planners_[step.target];
  const bool isFirstSlice = !planner.isInPass();
  if (isFirstSlice) {
    if (step.discards && !pass.target.isPersistent) {
      canvas_.clear(destination);
    } else if (swaps && step.discards && !step.isDoubleBuffered) {
      canvas_.copy(target.front(canvas_), destination);
    }
    if (compiled.use.hasStorageImages && !storage_) storage_.emplace(destination.size());
    if (compiled.use.hasStorageImages) storage_->startFrame();
    // A probe draws some pixels twice, and they would write to the storage images twice.
    const double iterations = compiled.use.hasStorageImages ? 0 : compiled.translated.maxIterations;
    planner.startPass(destination.layout(), corner ? Slicing::Off : slicing_, shader_->device.isSoftware,
                      iterations, TimePoint::clock::now());
  }
  if (compiled.use.hasStorageImages && storage_) storage_->bind();
  for (int i = 0; i < compiled.channelCount; ++i) {
    if (textures[i] != nullptr) canvas_.bind(i, *textures[i], pass.channels[i].sampler);
  }
  compiled.prepare(canvas_, inputs.uniforms);
  const std::size_t pixels = destination.size().area() * destination.layout().faceCount();
  loops_.watch(*shader_, step.pass, isFirstSlice ? pixels : 0, input.frame);
  do {
    drawNextSlice(planner, [&](const std::vector<gl::Tiles>& slice) {
      drawSlice(compiled, destination, slice, corner);
    });
  } while (planner.isInPass() && TimePoint::clock::now() < deadline);
  if (planner.isInPass()) return FrameState::Unfinished;
  target.finishDrawing(canvas_, swaps);
  lastPassInputs_[step.target] = corner ? std::nullopt : std::optional(std::move(inputs));
  if (observer_) observer_(step);
  return FrameState::Finished;
}

void Renderer::takeSpareTexture(const Step& step) {
  if (!step.canShareBack() || slicing_ == Slicing::Fine) return;  // cancelFrame() needs each back texture.
  for (const Step& other : shader_->plan.steps) {
    if (other.canShareBack()) targets_[step.target].takeBackOf(targets_[other.target]);
  }
}

void Renderer::drawSlice(const CompiledPass& pass, const gl::Texture& destination,
                         const std::vector<gl::Tiles>& slice, std::optional<Size> corner) {
  for (int face = 0; face < destination.layout().faceCount(); ++face) {
    std::vector<gl::Tiles> regions = slice;
    std::erase_if(regions, [&](const gl::Tiles& tiles) { return tiles.face != face; });
    if (regions.empty()) continue;
    pass.program.set("mi_face", {1.0 * face});
    pass.program.set("mi_imageTile", {1.0 * tile_.left, 1.0 * tile_.bottom, 1.0 * tile_.spacing});
    for (const BoundUniform& uniform : pass.uniforms) {
      if (uniform.binding.semantic == UniformSemantic::CubeFace)
        gl::upload(uniform.active, std::array{1.0 * face});
    }
    canvas_.paint(pass.program, destination, regions, corner);
  }
}

TextureState Renderer::textureOf(const Step& step, int index, const FrameInput& input) {
  const Channel& channel = shader_->shader.passes[step.pass].channels[index];
  if (const std::optional<int> source = targetOf(channel)) {
    if (step.blankChannels[index]) return {&targets_[*source].blank(canvas_)};
    Renderer& owner = bufferOwner_ != nullptr ? *bufferOwner_ : *this;
    return {&owner.contentsOf(*source), owner.targets_[*source].version()};
  }
  if (channel.kind == ChannelKind::Keyboard) return inputTextures_.keyboard(input.keyboard);
  if (const LiveFrame* frame = findLive(input.live, channel)) {
    const std::optional<Host>& host = shader_->shader.passes[step.pass].host;
    return frame->samples && host && host->readsSpectrum
               ? inputTextures_.spectrum(canvas_, *frame)
               : inputTextures_.live(canvas_, sourceOf(channel), *frame, channel.sampler);
  }
  if (const auto& file = shader_->passes[step.pass].files[index]) return {file.get()};
  if (externalTextureOf(channel, index) != nullptr) return externalTextures_[index];
  return inputTextures_.unbound(samplerTypeOf(channel.kind));
}

const gl::Texture* Renderer::externalTextureOf(const Channel& channel, int index) const {
  return channel.kind == ChannelKind::Unbound && index < kChannelCount ? externalTextures_[index].texture
                                                                       : nullptr;
}

PassInfo Renderer::infoOf(const Step& step, const FrameInput& input) const {
  const auto sizeOf = [](const gl::TextureLayout& layout) {
    return std::array<double, 3>{1.0 * layout.size.width, 1.0 * layout.size.height, 1.0 * layout.depth};
  };
  const Renderer& owner = bufferOwner_ != nullptr ? *bufferOwner_ : *this;
  PassInfo info{step.target == kImageTarget ? size_ : targets_[step.target].layout().size, owner.size_,
                shader_->passes[step.pass].channelCount};
  for (int i = 0; i < info.channelCount; ++i) {
    const Channel& channel = shader_->shader.passes[step.pass].channels[i];
    const auto& file = shader_->passes[step.pass].files[i];
    // Shadertoy reports no size for a cubemap file, nor for the keyboard in the cubemap pass.
    if (const std::optional<int> source = targetOf(channel)) {
      info.channels[i] = {.size = sizeOf(owner.targets_[*source].layout()), .isLoaded = true};
    } else if (channel.kind == ChannelKind::Keyboard && step.target != kCubeTarget) {
      info.channels[i] = {.size = {kKeyCount, 3, 1}, .isLoaded = true};
    } else if (const LiveFrame* frame = findLive(input.live, channel)) {
      info.channels[i] = {sizeOf({frame->image->size}), frame->seconds, true};
    } else if (const gl::Texture* external = externalTextureOf(channel, i)) {
      info.channels[i] = {.size = sizeOf(external->layout()), .isLoaded = true};
    } else if (file) {
      info.channels[i].isLoaded = true;
      if (channel.kind != ChannelKind::CubemapFile) info.channels[i].size = sizeOf(file->layout());
    }
  }
  return info;
}

}  // namespace mainimage
