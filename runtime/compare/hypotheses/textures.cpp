#include <fmt/format.h>

#include "compat/formats/common/channel_json.h"
#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

const char* samplerWord(Filter filter) {
  return filter == Filter::Nearest ? "nearest" : filter == Filter::Linear ? "linear" : "mipmap";
}

const char* samplerWord(Wrap wrap) {
  return wrap == Wrap::Clamp ? "clamp" : wrap == Wrap::Repeat ? "repeat" : "mirror";
}

/// One way to set up a channel wrongly. It may leave some channels unchanged.
struct ChannelMistake {
  std::function<void(Channel&)> apply;
  std::function<Cause(const std::string& name, const Channel& correct)> explain;
};

std::vector<ChannelMistake> channelMistakes() {
  std::vector<ChannelMistake> list = {
      {[](Channel& channel) {
         channel.sampler.flip ^= channel.kind == ChannelKind::Texture ||
                                 channel.kind == ChannelKind::CubemapFile ||
                                 channel.kind == ChannelKind::Video || channel.kind == ChannelKind::Webcam;
       },
       [](const std::string& name, const Channel& correct) {
         return Cause{
             "texture-flip", fmt::format("{} is upside down.", name),
             fmt::format("The original has the image's {} row at v = 0. Change the flip on upload, or sample "
                         "at 1 - v.",
                         correct.sampler.flip ? "bottom" : "top")};
       }}};
  const auto addSetting = [&]<typename Value>(const char* id, const char* setting, Value Sampler::*field,
                                              Value value) {
    list.push_back({[=](Channel& channel) {
                      channel.sampler.*field = value;
                      if (std::is_same_v<Value, Filter>) channel.sampler.mixed.reset();
                    },
                    [=](const std::string& name, const Channel& correct) {
                      return Cause{id,
                                   fmt::format("{} has the {} \"{}\".", name, setting, samplerWord(value)),
                                   fmt::format("Set it to \"{}\".", samplerWord(correct.sampler.*field))};
                    }});
  };
  for (const Wrap wrap : {Wrap::Clamp, Wrap::Repeat, Wrap::Mirror})
    addSetting("texture-wrap", "wrap mode", &Sampler::wrap, wrap);
  for (const Filter filter : {Filter::Linear, Filter::Nearest, Filter::Mipmap})
    addSetting("texture-filter", "filter", &Sampler::filter, filter);
  list.push_back({[](Channel& channel) {
                    if (samplerTypeOf(channel.kind) == SamplerType::Flat) channel = {};
                  },
                  [](const std::string& name, const Channel&) {
                    return Cause{"unbound-channel", fmt::format("{} reads as black.", name),
                                 "Bind what the original binds there, and check that it has loaded."};
                  }});
  return list;
}

ChannelMistake readingBuffer(int buffer) {
  return {[=](Channel& channel) { channel.buffer = buffer; },
          [=](const std::string& name, const Channel& correct) {
            const auto nameOfBuffer = [](int index) { return nameOf(Pass{PassKind::Buffer, index}); };
            return Cause{"wrong-buffer", fmt::format("{} reads {}.", name, nameOfBuffer(buffer)),
                         fmt::format("Bind {} there.", nameOfBuffer(correct.buffer))};
          }};
}

/// Returns a sentence with the entry that sets up a channel correctly, or nothing if the port has no
/// manifest.
std::string channelEntryFor(const CompiledShader& port, const Pass& pass, int index, const Channel& correct) {
  if (!pass.host || !port.shader.traits.listsChannels) return "";
  Channel entry = correct;
  if (pass.channels[index].kind == correct.kind) entry.media = pass.channels[index].media;
  for (const DeclaredUniform& uniform : port.passes[&pass - port.shader.passes.data()].translated.uniforms) {
    const auto binding = port.shader.uniforms.find(uniform.name);
    if (binding != port.shader.uniforms.end() &&
        binding->second.semantic == UniformSemantic::ChannelSampler && binding->second.channel == index)
      return fmt::format(R"( In the manifest, that pass needs "channels": {{"{}": {}}})", uniform.name,
                         toJsonLine(manifest::channelToJson(entry)));
  }
  return "";
}

/// Returns whether the port's channel differs from the correct one in the way that the mistake would cause.
bool showsMistake(const Channel& correct, const ChannelMistake& mistake, const Channel& ofPort) {
  Channel wrong = correct;
  mistake.apply(wrong);
  if (wrong.kind == ChannelKind::Unbound || ofPort.kind == ChannelKind::Unbound)
    return wrong.kind == ofPort.kind;
  if (wrong.buffer != correct.buffer) return ofPort.kind == wrong.kind && ofPort.buffer == wrong.buffer;
  const auto sharesWrong = [&](auto part) {
    return wrong.sampler.*part != correct.sampler.*part && wrong.sampler.*part == ofPort.sampler.*part;
  };
  return sharesWrong(&Sampler::flip) || sharesWrong(&Sampler::wrap) || sharesWrong(&Sampler::filter);
}

struct Slot {
  const Pass* pass;
  int index;
};

/// Returns the hypothesis that the mistake was made in all of `slots`, or nothing if it changes fewer than
/// `minCount` of them.
std::optional<Hypothesis> hypothesisFor(const ChannelMistake& mistake, const std::vector<Slot>& slots,
                                        const CompiledShader* port, std::size_t minCount) {
  Hypothesis hypothesis{.passes = {}, .hasEvidence = port != nullptr};
  std::vector<std::tuple<int, int, Channel>> changed;
  for (const auto& [pass, index] : slots) {
    const Channel& correct = pass->channels[index];
    Channel wrong = correct;
    mistake.apply(wrong);
    if (wrong == correct) continue;
    const int target = targetOf(*pass).value();
    changed.emplace_back(target, index, correct);
    hypothesis.passes.set(target);
    hypothesis.cause =
        mistake.explain(slots.size() > 1 ? "Every channel" : fmt::format("iChannel{}", index), correct);
    if (slots.size() == 1) hypothesis.cause.pass = nameOf(*pass);
    const Pass* counterpart = port != nullptr ? findPass(port->shader, target) : nullptr;
    hypothesis.hasEvidence &=
        counterpart != nullptr && showsMistake(correct, mistake, counterpart->channels[index]);
    if (hypothesis.hasEvidence && slots.size() == 1)
      hypothesis.cause.fix += channelEntryFor(*port, *counterpart, index, correct);
  }
  if (changed.size() < minCount) return std::nullopt;
  hypothesis.apply = [changed, apply = mistake.apply](Mistakes& mistakes) {
    for (const auto& [target, index, correct] : changed) {
      if (target == mistakes.target) apply(mistakes.channels.try_emplace(index, correct).first->second);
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
    for (int index = 0; index < channelCountOf(pass); ++index) {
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
  for (const ChannelMistake& mistake : channelMistakes()) {
    for (const Slot& slot : all) add(hypothesisFor(mistake, {slot}, port, 1));
    add(hypothesisFor(mistake, all, port, 2));
    if (files.size() < all.size()) add(hypothesisFor(mistake, files, port, 2));
  }
  for (const Slot& slot : all) {
    const Pass* counterpart =
        port != nullptr ? findPass(port->shader, targetOf(*slot.pass).value()) : nullptr;
    if (counterpart == nullptr || slot.pass->channels[slot.index].kind != ChannelKind::Buffer) continue;
    if (const Channel& read = counterpart->channels[slot.index];
        read.kind == ChannelKind::Buffer && findPass(shader.shader, read.buffer) != nullptr)
      add(hypothesisFor(readingBuffer(read.buffer), {slot}, port, 1));
  }
  if (shader.plan.steps.size() > 1) {
    list.push_back(
        {{"buffer-precision", "The buffers have 8 bits per channel, and are clamped to the range 0 to 1.",
          "Shadertoy's buffers are RGBA with 32-bit floats. Ask the host for that format."},
         [](Mistakes& mistakes) { mistakes.keepsEightBits = true; },
         TargetSet().set().reset(kImageTarget)});
  }
  return list;
}

}  // namespace mainimage::compare
