#include <fmt/format.h>

#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

const char* wordFor(Filter filter) {
  return filter == Filter::Nearest ? "nearest" : filter == Filter::Linear ? "linear" : "mipmap";
}

const char* wordFor(Wrap wrap) {
  return wrap == Wrap::Clamp ? "clamp" : wrap == Wrap::Repeat ? "repeat" : "mirror";
}

/// One way to get a channel wrong. It may leave a given channel as it is.
struct Slip {
  std::function<void(Channel&)> make;
  std::function<Cause(const std::string& name, const Channel& right)> explain;
};

std::vector<Slip> slips() {
  std::vector<Slip> list = {
      {[](Channel& channel) {
         channel.sampler.flip ^= channel.kind == ChannelKind::Texture ||
                                 channel.kind == ChannelKind::CubemapFile ||
                                 channel.kind == ChannelKind::Video || channel.kind == ChannelKind::Webcam;
       },
       [](const std::string& name, const Channel& right) {
         return Cause{
             "texture-flip", fmt::format("{} is upside down.", name),
             fmt::format(
                 "The original has the picture's {} row at v = 0. Change the flip on upload, or sample "
                 "at 1 - v.",
                 right.sampler.flip ? "bottom" : "top")};
       }}};
  for (const Wrap wrap : {Wrap::Clamp, Wrap::Repeat, Wrap::Mirror}) {
    list.push_back({[=](Channel& channel) { channel.sampler.wrap = wrap; },
                    [=](const std::string& name, const Channel& right) {
                      return Cause{"texture-wrap",
                                   fmt::format("{} has the wrap mode \"{}\".", name, wordFor(wrap)),
                                   fmt::format("Set it to \"{}\".", wordFor(right.sampler.wrap))};
                    }});
  }
  for (const Filter filter : {Filter::Linear, Filter::Nearest, Filter::Mipmap}) {
    list.push_back({[=](Channel& channel) {
                      channel.sampler = {filter, channel.sampler.wrap, channel.sampler.flip};
                    },
                    [=](const std::string& name, const Channel& right) {
                      return Cause{"texture-filter",
                                   fmt::format("{} has the filter \"{}\".", name, wordFor(filter)),
                                   fmt::format("Set it to \"{}\".", wordFor(right.sampler.filter))};
                    }});
  }
  list.push_back({[](Channel& channel) {
                    if (samplerTypeOf(channel.kind) == SamplerType::Flat) channel = {};
                  },
                  [](const std::string& name, const Channel&) {
                    return Cause{"unbound-channel", fmt::format("{} reads as black.", name),
                                 "Bind what the original binds there, and check that it has loaded."};
                  }});
  return list;
}

/// Whether the port's channel differs from the right one in the way that the slip does.
bool showsSlip(const Channel& right, const Slip& slip, const Channel& ofPort) {
  Channel wrong = right;
  slip.make(wrong);
  if (wrong.kind == ChannelKind::Unbound || ofPort.kind == ChannelKind::Unbound)
    return wrong.kind == ofPort.kind;
  const auto shares = [&](auto part) {
    return wrong.sampler.*part != right.sampler.*part && wrong.sampler.*part == ofPort.sampler.*part;
  };
  return shares(&Sampler::flip) || shares(&Sampler::wrap) || shares(&Sampler::filter);
}

struct Slot {
  const Pass* pass;
  int index;
};

/// The slip, made in all those channels that it changes. Nothing if there are fewer than `fewest`.
std::optional<Hypothesis> slipping(const Slip& slip, const std::vector<Slot>& slots,
                                   const CompiledShader* port, std::size_t fewest) {
  Hypothesis hypothesis{.passes = {}, .hasEvidence = port != nullptr};
  std::vector<std::tuple<int, int, Channel>> changed;
  for (const auto& [pass, index] : slots) {
    const Channel& right = pass->channels[index];
    Channel wrong = right;
    slip.make(wrong);
    if (wrong == right) continue;
    const int target = targetOf(*pass).value();
    changed.emplace_back(target, index, right);
    hypothesis.passes.set(target);
    hypothesis.cause =
        slip.explain(slots.size() > 1 ? "Every channel" : fmt::format("iChannel{}", index), right);
    if (slots.size() == 1) hypothesis.cause.pass = nameOf(*pass);
    const Pass* twin = port != nullptr ? findPass(port->shader, target) : nullptr;
    hypothesis.hasEvidence &= twin != nullptr && showsSlip(right, slip, twin->channels[index]);
  }
  if (changed.size() < fewest) return std::nullopt;
  hypothesis.apply = [changed, make = slip.make](Mistakes& mistakes) {
    for (const auto& [target, index, right] : changed) {
      if (target == mistakes.target) make(mistakes.channels.try_emplace(index, right).first->second);
    }
  };

  hypothesis.isSlow = !hypothesis.hasEvidence;
  return hypothesis;
}

}  // namespace

Hypotheses textureHypotheses(const Experiment& original, const CompiledShader* port) {
  const CompiledShader& shader = original.shader();
  std::vector<Slot> all;
  std::vector<Slot> files;
  for (const Step& step : shader.plan.steps) {
    const Pass& pass = shader.shader.passes[step.pass];
    for (int index = 0; index < kChannelCount; ++index) {
      const Channel& channel = pass.channels[index];
      if (!shader.passes[step.pass].use.sampledChannels[index] || channel.kind == ChannelKind::Unbound)
        continue;
      all.push_back({&pass, index});
      if (!targetOf(channel)) files.push_back(all.back());
    }
  }
  Hypotheses list;
  const auto add = [&](std::optional<Hypothesis> hypothesis) {
    if (hypothesis) list.push_back(std::move(*hypothesis));
  };
  for (const Slip& slip : slips()) {
    for (const Slot& slot : all) add(slipping(slip, {slot}, port, 1));
    add(slipping(slip, all, port, 2));
    if (files.size() < all.size()) add(slipping(slip, files, port, 2));
  }
  if (shader.plan.steps.size() > 1) {
    list.push_back({{"buffer-precision", "The buffers hold 8 bits a colour, from 0 to 1.",
                     "ShaderToy's buffers are RGBA with 32-bit floats. Ask the host for that format."},
                    [](Mistakes& mistakes) { mistakes.keepsEightBits = true; },
                    TargetSet().set().reset(kImageTarget)});
  }
  return list;
}

}  // namespace mainimage::compare
