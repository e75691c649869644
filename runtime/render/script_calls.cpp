#include "runtime/render/script_calls.h"

#include <algorithm>
#include <set>

#include "compat/base/code_text.h"

namespace mainimage {
namespace {

bool readsLayer(const DrawCall& call, int layer) {
  return std::ranges::any_of(
      call.textures, [&](const auto& entry) { return entry.second.isLayer && entry.second.index == layer; });
}

/// Whether `later` replaces the very pixels that `earlier` drew.
bool paintsOver(const DrawCall& later, const DrawCall& earlier, const CompiledShader& shader) {
  if (later.triangles.empty() || later.depthAndCulling != earlier.depthAndCulling ||
      later.kind != earlier.kind || later.pass != earlier.pass || later.triangles != earlier.triangles ||
      (later.blending != Blending::Over && later.blending != Blending::Replace))
    return false;
  if (later.kind == DrawCall::Kind::Plain)
    return later.textures.empty() && later.color[3] == 1 && later.uniforms == earlier.uniforms;
  const CompiledPass& pass = shader.passes[later.pass];
  const auto movesVertices = [&](const BoundUniform& uniform) {
    const auto value = later.uniforms.find(uniform.name);
    const bool isSame = value != later.uniforms.end() && value->second == earlier.uniforms.at(uniform.name);
    const std::string& name = uniform.active.name;
    return !isSame && countWord(pass.translated.vertexBody, name.substr(0, name.find_first_of(".["))) > 0;
  };
  return shader.shader.script->isPassOpaque[later.pass] && later.color == earlier.color &&
         std::ranges::none_of(pass.uniforms, movesVertices);
}

bool supersedesIn(int layer, std::span<const DrawCall> later, std::span<const DrawCall> earlier,
                  const CompiledShader& shader) {
  const auto nextFrom = [&](auto call) {
    return std::ranges::find(call, earlier.end(), layer, &DrawCall::layer);
  };
  auto hidden = nextFrom(earlier.begin());
  bool isInStep = true;  // With a depth test, only the same shapes in the same order cover the same pixels.
  for (const DrawCall& call : later) {
    if (readsLayer(call, layer)) return false;
    if (call.layer != layer) continue;
    if (call.kind == DrawCall::Kind::Clear || call.kind == DrawCall::Kind::Upload) return true;
    isInStep = isInStep && paintsOver(call, *hidden, shader);
    if (isInStep && (hidden = nextFrom(hidden + 1)) == earlier.end()) return true;
  }
  return false;
}

UniformValue userValueOf(const std::string& name, const UniformBinding& binding, const FrameInput& input,
                         const PassInfo& info) {
  const auto chosen = input.uniforms.find(name);
  return chosen != input.uniforms.end() ? chosen->second : valueOf(binding, input, info);
}

}  // namespace

ScriptInput scriptInputOf(const Shader& shader, const FrameInput& input, const PassInfo& image) {
  ScriptInput result{.size = {image.size.width, image.size.height},
                     .frame = input.frame,
                     .seconds = input.seconds,
                     .secondsSinceLastFrame = input.secondsSinceLastFrame,
                     .frameRate = input.frameRate,
                     .date = input.date.time_since_epoch().count(),
                     .iMouse = input.mouse.iMouse};
  const Point& hover = input.mouse.hover;
  if (input.mouse.hasHovered || hover != Point()) result.pointer = {hover.x, hover.y};
  for (int key = 0; key < kKeyCount; ++key) {
    if (input.keyboard.held[key]) result.heldKeys.push_back(key);
  }
  for (const std::string& name : shader.script->controls)
    result.controls[name] = userValueOf(name, shader.uniforms.at(name), input, image);
  for (const ChannelInfo& channel : std::span(image.channels).first(image.channelCount))
    result.media.push_back({static_cast<int>(channel.size[0]), static_cast<int>(channel.size[1])});
  return result;
}

void completeCalls(ScriptFrame& frame, const CompiledShader& shader, const FrameInput& input,
                   PassInfo image) {
  const Pass& imagePass = imagePassOf(shader.shader);
  for (DrawCall& call : frame.calls) {
    for (auto& [name, texture] : call.textures) {
      if (!texture.isLayer && !texture.isStraight && texture.sampler == Sampler())
        texture.sampler = imagePass.channels[texture.index].sampler;
    }
    if (call.kind != DrawCall::Kind::Pass) continue;
    const auto [width, height] = frame.layers.at(call.layer).size;
    image.size = {width, height};
    for (const BoundUniform& uniform : shader.passes[call.pass].uniforms) {
      const UniformBinding& binding = uniform.binding;
      if (binding.semantic == UniformSemantic::ChannelSampler) {
        call.textures.try_emplace(
            uniform.name, ScriptTexture{false, binding.channel, imagePass.channels[binding.channel].sampler});
      } else if (!isSamplerType(uniform.active.type)) {
        const bool isScripts = isSetByScript(binding) || !shader.shader.uniforms.contains(uniform.name);
        if (!isScripts || input.uniforms.contains(uniform.name) || !call.uniforms.contains(uniform.name))
          call.uniforms[uniform.name] = userValueOf(uniform.name, binding, input, image);
      }
    }
  }
}

bool readsEarlierFrames(std::span<const DrawCall> calls) {
  std::set<int> drawn;
  for (const DrawCall& call : calls) {
    for (const auto& [name, texture] : call.textures) {
      if (texture.isLayer && !drawn.contains(texture.index)) return true;
    }
    drawn.insert(call.layer);
  }
  return false;
}

bool supersedes(std::span<const DrawCall> later, std::span<const DrawCall> earlier,
                const CompiledShader& shader) {
  std::set<int> layers;
  for (const DrawCall& call : earlier) layers.insert(call.layer);
  return std::ranges::all_of(layers, [&](int layer) { return supersedesIn(layer, later, earlier, shader); });
}

}  // namespace mainimage
