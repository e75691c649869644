#include "runtime/render/pass_plan.h"

#include <algorithm>
#include <array>

namespace mainimage {
namespace {

using SourcesByTarget = std::array<TargetSet, kTargetCount>;

TargetSet withAllSources(TargetSet targets, const SourcesByTarget& sources) {
  for (int round = 0; round < kTargetCount; ++round) {
    for (int target = 0; target < kTargetCount; ++target) {
      if (targets[target]) targets |= sources[target];
    }
  }
  return targets;
}

}  // namespace

std::optional<int> targetOf(const Pass& pass) {
  if (pass.kind == PassKind::Sound) return std::nullopt;
  return pass.kind == PassKind::Buffer    ? pass.buffer
         : pass.kind == PassKind::Cubemap ? kCubeTarget
                                          : kImageTarget;
}

std::optional<int> targetOf(const Channel& channel) {
  if (channel.kind == ChannelKind::CubeBuffer) return kCubeTarget;
  return channel.kind == ChannelKind::Buffer ? std::optional(channel.buffer) : std::nullopt;
}

bool PassPlan::hasFeedback() const {
  return std::ranges::any_of(steps, &Step::hasFeedback);
}

PassPlan planPasses(const Shader& shader, std::span<const PassUsage> uses, bool keepUnread) {
  std::vector<Step> steps;
  TargetSet blank;
  for (std::size_t index = 0; index < shader.passes.size(); ++index) {
    const Pass& pass = shader.passes[index];
    const std::optional<int> target = targetOf(pass);
    if (!target) continue;
    steps.push_back({index, *target, uses[index].discards});
    blank[*target] = !pass.target.isPersistent;
  }
  // Buffer passes run in the file's order, not in the order A to D. The Cubemap and Image passes follow.
  std::ranges::stable_sort(steps, {},
                           [](const Step& step) { return std::max(step.target, kMaxBuffers - 1); });

  SourcesByTarget sources;
  for (Step& step : steps) {
    const Pass& pass = shader.passes[step.pass];
    for (int i = 0; i < kMaxChannels; ++i) {
      const std::optional<int> source = targetOf(pass.channels[i]);
      if (!source) continue;
      step.blankChannels[i] = blank[*source];
      if (!blank[*source] && uses[step.pass].sampledChannels[i]) sources[step.target].set(*source);
    }
    if (uses[step.pass].hasStorageImages) sources[step.target].set(step.target);
    const bool keepsDiscarded = step.discards && pass.target.isPersistent;
    step.isDoubleBuffered =
        sources[step.target][step.target] || (keepsDiscarded && step.target != kImageTarget);
    blank.reset(step.target);
  }

  const TargetSet needed = withAllSources(TargetSet().set(kImageTarget), sources);
  std::erase_if(steps, [&](const Step& step) { return !keepUnread && !needed[step.target]; });

  TargetSet drawn;
  TargetSet feedback;
  for (const Step& step : steps) {
    feedback |= sources[step.target] & ~drawn;
    if (step.discards && shader.passes[step.pass].target.isPersistent) feedback.set(step.target);
    drawn.set(step.target);
  }
  feedback = withAllSources(feedback, sources);
  for (Step& step : steps) step.hasFeedback = feedback[step.target];
  return {steps};
}

TargetSet targetsReadWith(const Shader& shader, Filter atLeast) {
  TargetSet targets;
  for (const Pass& pass : shader.passes) {
    for (const Channel& channel : pass.channels) {
      if (const std::optional<int> target = targetOf(channel); target && channel.sampler.filter >= atLeast)
        targets.set(*target);
    }
  }
  return targets;
}

}  // namespace mainimage
