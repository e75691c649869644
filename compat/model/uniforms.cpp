#include "compat/model/uniforms.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/model/shader.h"

namespace mainimage {
namespace {

UniformSemantic semanticOf(Quantity quantity) {
  switch (quantity) {
    case Quantity::Width:
    case Quantity::Height:
    case Quantity::WindowWidth:
    case Quantity::WindowHeight: return UniformSemantic::Resolution;
    case Quantity::Seconds: return UniformSemantic::Seconds;
    case Quantity::SecondsSinceLastFrame: return UniformSemantic::SecondsSinceLastFrame;
    case Quantity::Frame: return UniformSemantic::Frame;
    case Quantity::PointerX:
    case Quantity::PointerY:
    case Quantity::HasPointer: return UniformSemantic::Pointer;
    case Quantity::IsPressed: return UniformSemantic::ShadertoyMouse;
    default: return UniformSemantic::ChannelSize;
  }
}

}  // namespace

UniformBinding bindingOf(std::vector<Formula> components) {
  UniformValue constant;
  for (const Formula& component : components) {
    if (!component.constant())
      return {.semantic = UniformSemantic::Formula, .formulas = std::move(components)};
    constant.push_back(*component.constant());
  }
  return {.constant = std::move(constant)};
}

bool dependsOn(const UniformBinding& binding, UniformSemantic semantic) {
  if (binding.semantic == semantic ||
      (binding.semantic == UniformSemantic::PerFrame && semantic == UniformSemantic::Frame))
    return true;
  if (binding.formulas.empty()) return false;
  for (std::size_t index = 0; index < kQuantityCount; ++index) {
    const auto quantity = static_cast<Quantity>(index);
    const auto readsIt = [&](const Formula& formula) { return formula.reads(quantity); };
    if (semanticOf(quantity) == semantic && std::ranges::any_of(binding.formulas, readsIt)) return true;
  }
  return false;
}

UniformTable shadertoyUniforms() {
  UniformTable table = {
      {"iResolution", {UniformSemantic::Resolution}},
      {"iTime", {UniformSemantic::Seconds}},
      {"iGlobalTime", {UniformSemantic::Seconds}},
      {"iTimeDelta", {UniformSemantic::SecondsSinceLastFrame}},
      {"iGlobalDelta", {UniformSemantic::SecondsSinceLastFrame}},
      {"iFrame", {UniformSemantic::Frame}},
      {"iGlobalFrame", {UniformSemantic::Frame}},
      {"iFrameRate", {UniformSemantic::FrameRate}},
      {"iMouse", {UniformSemantic::ShadertoyMouse}},
      {"iDate", {UniformSemantic::Date}},
      {"iSampleRate", {.constant = {kSampleRate}}},
      {"iChannelResolution", {UniformSemantic::AllChannelSizes}},
      {"iChannelTime", {UniformSemantic::AllChannelSeconds}},
  };
  for (int channel = 0; channel < kChannelCount; ++channel) {
    table[fmt::format("iChannel{}", channel)] = {UniformSemantic::ChannelSampler, channel};
    // Shadertoy never assigns iChN.sampler, so all four read channel 0.
    table[fmt::format("iCh{}.sampler", channel)] = {UniformSemantic::ChannelSampler, 0};
    table[fmt::format("iCh{}.size", channel)] = {UniformSemantic::ChannelSize, channel};
    table[fmt::format("iCh{}.time", channel)] = {UniformSemantic::ChannelSeconds, channel};
    table[fmt::format("iCh{}.loaded", channel)] = {UniformSemantic::ChannelLoaded, channel};
  }
  return table;
}

}  // namespace mainimage
