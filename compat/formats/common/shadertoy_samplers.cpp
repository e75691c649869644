#include "compat/formats/common/shadertoy_samplers.h"

namespace mainimage {
namespace {

// The site keeps a buffer's filter on its texture and sets it channel by channel before each pass.
void shareFilters(Pass& pass) {
  for (auto* channel = pass.channels.begin(); channel != pass.channels.end(); ++channel) {
    if (channel->kind != ChannelKind::Buffer && channel->kind != ChannelKind::CubeBuffer) continue;
    for (auto* lower = pass.channels.begin(); lower != channel; ++lower) {
      if (lower->kind == channel->kind && lower->buffer == channel->buffer)
        lower->sampler.filter = channel->sampler.filter;
    }
  }
}

}  // namespace

Sampler usableSampler(const Channel& channel) {
  const Sampler& asked = channel.sampler;
  switch (channel.kind) {
    case ChannelKind::Texture:
    case ChannelKind::Video:
    case ChannelKind::Webcam: return asked;
    case ChannelKind::CubemapFile: return {asked.filter, Wrap::Clamp, asked.flip};
    case ChannelKind::CubeBuffer: return {asked.filter, Wrap::Clamp};
    case ChannelKind::Buffer:
    case ChannelKind::Volume: return {asked.filter, asked.wrap};
    case ChannelKind::Keyboard: return {Filter::Nearest, Wrap::Clamp};
    case ChannelKind::Microphone: return {Filter::Linear, Wrap::Repeat};
    default: return {Filter::Linear, Wrap::Clamp};
  }
}

void applyShadertoySamplerRules(Shader& shader, const BufferWraps& wraps) {
  for (Pass& pass : shader.passes) {
    for (Channel& channel : pass.channels) {
      channel.sampler = usableSampler(channel);
      if (channel.kind == ChannelKind::Buffer) channel.sampler.wrap = wraps[channel.buffer];
    }
    shareFilters(pass);
  }
}

}  // namespace mainimage
