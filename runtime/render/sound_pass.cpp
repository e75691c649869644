#include "runtime/render/sound_pass.h"

#include <limits>

#include "runtime/render/uniform_values.h"

namespace mainimage {
namespace {

constexpr int kBlockSide = 512;
constexpr std::int64_t kBlockSamples = kBlockSide * kBlockSide;
constexpr std::int64_t kEndOfSound = std::int64_t{std::numeric_limits<std::int32_t>::max()} + 1;

}  // namespace

SoundPass::SoundPass(std::shared_ptr<const CompiledShader> shader)
    : shader_(std::move(shader)),
      pass_(shader_->soundPass().value()),
      canvas_(shader_->device),
      block_({{kBlockSide, kBlockSide}, PixelFormat::Rgba32F}) {}

void SoundPass::render(std::int64_t first, std::span<StereoSample> samples, const FrameInput& input) {
  std::ranges::fill(samples, StereoSample());
  prepare(input);
  // One wrong sample is an audible click. Passing a pixel count of 1 makes any loop overrun an error.
  loops_.watch(*shader_, pass_, 1, input.frame);
  const std::int64_t end = std::min(first + std::ssize(samples), kEndOfSound);
  for (std::int64_t at = std::max<std::int64_t>(first, 0); at < end;) {
    const std::int64_t count = std::min(end - at, kBlockSamples - at % kBlockSamples);
    renderWithinBlock(at, samples.subspan(at - first, count));
    at += count;
  }
}

void SoundPass::prepare(const FrameInput& input) {
  const CompiledPass& compiled = shader_->passes[pass_];
  PassInfo info{.channelCount = compiled.channelCount};
  std::array<const gl::Texture*, kMaxChannels> textures{};
  for (int i = 0; i < compiled.channelCount; ++i) {
    // Shadertoy only binds static textures to the Sound pass.
    const Channel& channel = shader_->shader.passes[pass_].channels[i];
    const gl::Texture* texture = channel.kind == ChannelKind::Texture ? compiled.files[i].get() : nullptr;
    if (texture != nullptr)
      info.channels[i].size = {1.0 * texture->size().width, 1.0 * texture->size().height, 1};
    if (texture == nullptr) texture = inputTextures_.unbound(samplerTypeOf(channel.kind)).texture;
    textures[i] = texture;
  }
  for (int i = 0; i < compiled.channelCount; ++i)
    canvas_.bind(i, *textures[i], shader_->shader.passes[pass_].channels[i].sampler);

  const FrameInput withoutTime = {.date = std::chrono::floor<std::chrono::seconds>(input.date)};
  std::vector<UniformValue> values;
  for (const BoundUniform& uniform : compiled.uniforms) {
    const auto chosen = input.uniforms.find(uniform.name);
    const bool isChosen =
        chosen != input.uniforms.end() && uniform.binding.semantic == UniformSemantic::Constant;
    values.push_back(isChosen ? chosen->second : valueOf(uniform.binding, withoutTime, info));
  }
  compiled.prepare(canvas_, values);
}

void SoundPass::renderWithinBlock(std::int64_t first, std::span<StereoSample> samples) {
  const CompiledPass& compiled = shader_->passes[pass_];
  const auto index = static_cast<int>(first % kBlockSamples);
  const auto blockStart = static_cast<double>(first - index);
  for (const BoundUniform& uniform : compiled.uniforms) {
    if (uniform.name == "iSampleOffset") gl::upload(uniform.active, std::array{blockStart});
    if (uniform.name == "iTimeOffset") gl::upload(uniform.active, std::array{blockStart / kSampleRate});
  }
  const int firstRow = index / kBlockSide;
  const int endRow = (index + static_cast<int>(samples.size()) + kBlockSide - 1) / kBlockSide;
  canvas_.paint(compiled.program, block_, {{.bottom = firstRow, .size = {kBlockSide, endRow - firstRow}}});
  const std::vector<float> texels = canvas_.readFloatRows(block_, firstRow, endRow - firstRow);
  const float* texel = &texels[4 * (index % kBlockSide)];
  for (StereoSample& sample : samples) {
    sample = clipped(StereoSample{texel[0], texel[1]});
    texel += 4;
  }
}

}  // namespace mainimage
