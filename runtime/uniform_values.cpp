#include "runtime/uniform_values.h"

namespace mainimage {
namespace {

template <std::size_t kCount>
UniformValue valueOf(const std::array<double, kCount>& components) {
  return {components.begin(), components.end()};
}

Quantities quantitiesOf(const FrameInput& input, const PassFacts& pass) {
  Quantities quantities{};
  const auto set = [&](Quantity quantity, double value) {
    quantities[static_cast<std::size_t>(quantity)] = value;
  };
  set(Quantity::Width, pass.size.width);
  set(Quantity::Height, pass.size.height);
  set(Quantity::Seconds, input.seconds);
  set(Quantity::SecondsSinceLastFrame, input.secondsSinceLastFrame);
  set(Quantity::Frame, static_cast<double>(input.frame));
  set(Quantity::PointerX, input.mouse.hover.x);
  set(Quantity::PointerY, input.mouse.hover.y);
  set(Quantity::HasPointer, input.mouse.hasHovered || input.mouse.hover != Point() ? 1 : 0);
  set(Quantity::IsPressed, input.mouse.site[2] > 0 ? 1 : 0);
  for (int i = 0; i < kChannelCount; ++i) {
    set(channelWidth(i), pass.channels[i].size[0]);
    set(channelHeight(i), pass.channels[i].size[1]);
  }
  return quantities;
}

UniformValue valueAt(const UniformTrack& track, std::size_t frame) {
  const auto next = track.changes.upper_bound(track.period > 0 ? frame % track.period : frame);
  return next == track.changes.begin() ? UniformValue() : std::prev(next)->second;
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
    case Meaning::Pointer: return {input.mouse.hover.x, input.mouse.hover.y};
    case Meaning::CubeFace: break;  // The renderer sets it for each face.
    case Meaning::PerFrame: return valueAt(*binding.track, input.frame);
    case Meaning::Formula: {
      const Quantities quantities = quantitiesOf(input, pass);
      for (const Formula& formula : binding.formulas) all.push_back(formula.evaluate(quantities));
      break;
    }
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
