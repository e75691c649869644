#include "compat/uniforms.h"

#include <fmt/core.h>

#include <algorithm>

#include "compat/shader.h"

namespace mainimage {

namespace {

Meaning meaningBehind(Quantity quantity) {
  switch (quantity) {
    case Quantity::Width:
    case Quantity::Height: return Meaning::Resolution;
    case Quantity::Seconds: return Meaning::Seconds;
    case Quantity::SecondsSinceLastFrame: return Meaning::SecondsSinceLastFrame;
    case Quantity::Frame: return Meaning::Frame;
    case Quantity::PointerX:
    case Quantity::PointerY:
    case Quantity::HasPointer: return Meaning::Pointer;
    case Quantity::IsPressed: return Meaning::SiteMouse;
    default: return Meaning::ChannelSize;
  }
}

}  // namespace

UniformBinding bindingOf(std::vector<Formula> components) {
  UniformValue constant;
  for (const Formula& component : components) {
    if (!component.constant()) return {.meaning = Meaning::Formula, .formulas = std::move(components)};
    constant.push_back(*component.constant());
  }
  return {.constant = std::move(constant)};
}

bool dependsOn(const UniformBinding& binding, Meaning meaning) {
  if (binding.meaning == meaning || (binding.meaning == Meaning::PerFrame && meaning == Meaning::Frame))
    return true;
  for (std::size_t index = 0; index < kQuantityCount; ++index) {
    const auto quantity = static_cast<Quantity>(index);
    const auto readsIt = [&](const Formula& formula) { return formula.reads(quantity); };
    if (meaningBehind(quantity) == meaning && std::ranges::any_of(binding.formulas, readsIt)) return true;
  }
  return false;
}

UniformTable siteUniforms() {
  UniformTable table = {
      {"iResolution", {Meaning::Resolution}},
      {"iTime", {Meaning::Seconds}},
      {"iGlobalTime", {Meaning::Seconds}},
      {"iTimeDelta", {Meaning::SecondsSinceLastFrame}},
      {"iGlobalDelta", {Meaning::SecondsSinceLastFrame}},
      {"iFrame", {Meaning::Frame}},
      {"iGlobalFrame", {Meaning::Frame}},
      {"iFrameRate", {Meaning::FrameRate}},
      {"iMouse", {Meaning::SiteMouse}},
      {"iDate", {Meaning::Date}},
      {"iSampleRate", {.constant = {kSampleRate}}},
      {"iChannelResolution", {Meaning::AllChannelSizes}},
      {"iChannelTime", {Meaning::AllChannelSeconds}},
  };
  for (int channel = 0; channel < kChannelCount; ++channel) {
    table[fmt::format("iChannel{}", channel)] = {Meaning::ChannelSampler, channel};
    // The site never assigns iChN.sampler, so all four read channel 0.
    table[fmt::format("iCh{}.sampler", channel)] = {Meaning::ChannelSampler, 0};
    table[fmt::format("iCh{}.size", channel)] = {Meaning::ChannelSize, channel};
    table[fmt::format("iCh{}.time", channel)] = {Meaning::ChannelSeconds, channel};
    table[fmt::format("iCh{}.loaded", channel)] = {Meaning::ChannelLoaded, channel};
  }
  return table;
}

}  // namespace mainimage
