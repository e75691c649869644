#include "compat/uniforms.h"

#include <fmt/core.h>

#include "compat/shader.h"

namespace mainimage {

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
