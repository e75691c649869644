#include "runtime/uniform_values.h"

namespace mainimage {
namespace {

template <std::size_t kCount>
UniformValue valueOf(const std::array<double, kCount>& components) {
  return {components.begin(), components.end()};
}

}  // namespace

UniformValue valueOf(const UniformBinding& binding, const FrameInput& input, const PassFacts& pass) {
  const ChannelFacts& channel = pass.channels.at(binding.channel);
  UniformValue all;
  switch (binding.meaning) {
    case Meaning::Constant: return binding.constant;
    case Meaning::Resolution: return {1.0 * pass.size.width, 1.0 * pass.size.height, 1};
    case Meaning::Seconds: return {input.seconds};
    case Meaning::SecondsSinceLastFrame: return {input.secondsSinceLastFrame};
    case Meaning::Frame: return {static_cast<double>(input.frame)};
    case Meaning::FrameRate: return {input.frameRate};
    case Meaning::SiteMouse: return valueOf(input.mouse.site);
    case Meaning::Date: return valueOf(siteDate(input.date));
    case Meaning::ChannelSampler: return {1.0 * binding.channel};
    case Meaning::ChannelSize: return valueOf(channel.size);
    case Meaning::ChannelSeconds: return {channel.seconds};
    case Meaning::ChannelLoaded: return {channel.isLoaded ? 1.0 : 0.0};
    case Meaning::AllChannelSizes:
      for (const ChannelFacts& each : pass.channels)
        all.insert(all.end(), each.size.begin(), each.size.end());
      break;
    case Meaning::AllChannelSeconds:
      for (const ChannelFacts& each : pass.channels) all.push_back(each.seconds);
      break;
  }
  return all;
}

}  // namespace mainimage
