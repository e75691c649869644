#include "runtime/render/uniform_values.h"

#include <span>

namespace mainimage {
namespace {

template <std::size_t kCount>
UniformValue valueOf(const std::array<double, kCount>& components) {
  return {components.begin(), components.end()};
}

Quantities quantitiesOf(const FrameInput& input, const PassInfo& pass) {
  Quantities quantities{};
  const auto set = [&](Quantity quantity, double value) {
    quantities[static_cast<std::size_t>(quantity)] = value;
  };
  set(Quantity::Width, pass.size.width);
  set(Quantity::Height, pass.size.height);
  set(Quantity::WindowWidth, pass.window.width);
  set(Quantity::WindowHeight, pass.window.height);
  set(Quantity::Seconds, input.seconds);
  set(Quantity::SecondsSinceLastFrame, input.secondsSinceLastFrame);
  set(Quantity::Frame, static_cast<double>(input.frame));
  set(Quantity::PointerX, input.mouse.hover.x);
  set(Quantity::PointerY, input.mouse.hover.y);
  set(Quantity::HasPointer, input.mouse.hasHovered || input.mouse.hover != Point() ? 1 : 0);
  set(Quantity::IsPressed, input.mouse.iMouse[2] > 0 ? 1 : 0);
  for (int i = 0; i < pass.channelCount; ++i) {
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

UniformValue valueOf(const UniformBinding& binding, const FrameInput& input, const PassInfo& pass) {
  const ChannelInfo& channel = pass.channels.at(binding.channel);
  const std::span channels = std::span(pass.channels).first(pass.channelCount);
  UniformValue all;
  switch (binding.semantic) {
    case UniformSemantic::Constant: return binding.constant;
    case UniformSemantic::Resolution: return {1.0 * pass.size.width, 1.0 * pass.size.height, 1};
    case UniformSemantic::Seconds: return {input.seconds};
    case UniformSemantic::SecondsSinceLastFrame: return {input.secondsSinceLastFrame};
    case UniformSemantic::Frame: return {static_cast<double>(input.frame)};
    case UniformSemantic::FrameRate: return {input.frameRate};
    case UniformSemantic::ShadertoyMouse: return valueOf(input.mouse.iMouse);
    case UniformSemantic::Date: return valueOf(shadertoyDate(input.date));
    case UniformSemantic::ChannelSampler: return {1.0 * binding.channel};
    case UniformSemantic::ChannelSize: return valueOf(channel.size);
    case UniformSemantic::ChannelSeconds: return {channel.seconds};
    case UniformSemantic::ChannelLoaded: return {channel.isLoaded ? 1.0 : 0.0};
    case UniformSemantic::Pointer: return {input.mouse.hover.x, input.mouse.hover.y};
    case UniformSemantic::CubeFace: break;  // The renderer sets it for each face.
    case UniformSemantic::PerFrame: return valueAt(*binding.track, input.frame);
    case UniformSemantic::Formula: {
      const Quantities quantities = quantitiesOf(input, pass);
      for (const Formula& formula : binding.formulas) all.push_back(formula.evaluate(quantities));
      break;
    }
    case UniformSemantic::AllChannelSizes:
      for (const ChannelInfo& each : channels) all.insert(all.end(), each.size.begin(), each.size.end());
      break;
    case UniformSemantic::AllChannelSeconds:
      for (const ChannelInfo& each : channels) all.push_back(each.seconds);
      break;
  }
  return all;
}

}  // namespace mainimage
