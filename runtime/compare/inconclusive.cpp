#include "runtime/compare/inconclusive.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/inspect/loop_limit.h"
#include "runtime/media/file_texture.h"

namespace mainimage::compare {
namespace {

/// One colour throughout is an answer only where it is not black, and nothing was meant to change it.
bool isBlank(const FrameSet& film, const CompiledShader& shader, const Tolerance& tolerance) {
  const Image& first = film.begin()->second;
  const bool isFlat = std::ranges::all_of(
      film, [&](const auto& entry) { return isOneColor(entry.second, first, tolerance); });
  const bool isBlack = std::max({first.texels[0], first.texels[1], first.texels[2]}) <= tolerance.levels;
  constexpr std::array kChanging = {UniformSemantic::Seconds, UniformSemantic::Frame,
                                    UniformSemantic::ShadertoyMouse, UniformSemantic::Pointer,
                                    UniformSemantic::ChannelSampler};
  return isFlat && (isBlack || std::ranges::any_of(kChanging, [&](UniformSemantic semantic) {
                      return shader.uses(semantic);
                    }));
}

std::optional<Cause> findMissingFile(const CompiledShader& shader) {
  for (const Step& step : shader.plan.steps) {
    const Pass& pass = shader.shader.passes[step.pass];
    const CompiledPass& compiled = shader.passes[step.pass];
    for (int i = 0; i < kChannelCount; ++i) {
      if (!compiled.use.sampledChannels[i] || !isStaticMedia(pass.channels[i].kind) || compiled.files[i])
        continue;
      return Cause{
          "missing-media",
          fmt::format("The original's iChannel{} lacks its file {}, so the code that reads it was not tried.",
                      i, pass.channels[i].media.path),
          "Name the file's folder with --media.", nameOf(pass)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> findCutLoop(const Scenario& scenario, const Side& side, const char* name) {
  const CompiledShader& shader = *side.compiled;
  std::vector<FrameInput> frames;
  for (const ScenarioFrame& moment : scenario.moments) {
    if (moment.role != FrameRole::Feedback || shader.plan.hasFeedback()) frames.push_back(moment.input);
  }
  const std::optional<LoopCut> cut =
      findLoopCut(shader.device, shader.shader, side.options, scenario.size, frames);
  if (!cut) return std::nullopt;
  return Cause{
      "loop-limit",
      fmt::format(
          "llvmpipe ends a pixel's loops after 65,535 turns in all, and that cuts the {} short in frame {}, "
          "first at pixel ({}, {}).",
          name, frames[cut->frame].frame, cut->x, cut->y),
      "Compare on a GPU, or with fewer turns on both sides.", cut->diagnostic.pass, cut->diagnostic.location};
}

std::vector<Cause> doubtsAboutMatch(const Scenario& scenario, const Observation& seen,
                                    const CompiledShader& original) {
  std::vector<Cause> doubts;
  if (const std::optional<Cause> missing = findMissingFile(original)) doubts.push_back(*missing);
  if (isBlank(seen.original, original, scenario.tolerance)) {
    doubts.push_back(
        {"blank-original",
         "The original is all but one colour in every frame, so agreeing with it proves nothing.",
         "Try another --start, --size or more --frames. `mainimage check --portability` says "
         "why a shader is black."});
  }
  const auto lingering = std::ranges::find_if(original.plan.steps, [&](const Step& step) {
    return seen.wrongBuffers[step.target] && step.hasFeedback;
  });
  if (lingering != original.plan.steps.end()) {
    doubts.push_back(
        {"buffer-differs", "The pictures agree so far, but a buffer that feeds later frames does not.",
         "Try more --frames. If the port stores other values on purpose, it cannot be proved this way.",
         nameOf(original.shader.passes[lingering->pass])});
  }
  return doubts;
}

}  // namespace mainimage::compare
