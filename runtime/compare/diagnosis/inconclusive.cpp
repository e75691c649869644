#include "runtime/compare/diagnosis/diagnose.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/inspect/loop_limit.h"
#include "runtime/media/file_texture.h"

namespace mainimage::compare {
namespace {

/// Returns whether the shader draws one flat colour, which suggests a failure if it is black or if the shader
/// reads an input that should have changed it.
bool isBlank(const FrameSet& images, const CompiledShader& shader, const Tolerance& tolerance) {
  const Image& first = images.begin()->second;
  const bool isFlat = std::ranges::all_of(
      images, [&](const auto& entry) { return isOneColor(entry.second, first, tolerance); });
  const bool isBlack = std::max({first.texels[0], first.texels[1], first.texels[2]}) <= tolerance.levels;
  constexpr std::array kChanging = {UniformSemantic::Seconds, UniformSemantic::Frame,
                                    UniformSemantic::ShadertoyMouse, UniformSemantic::Pointer,
                                    UniformSemantic::ChannelSampler};
  return isFlat && (isBlack || std::ranges::any_of(kChanging, [&](UniformSemantic semantic) {
                      return shader.uses(semantic);
                    }));
}

}  // namespace

std::optional<Cause> findEmptyChannel(const CompiledShader& original) {
  const Shader& shader = original.shader;
  const bool isUnboundOnPurpose = shader.traits.listsChannels || !shader.info.id.empty() || shader.script;
  for (std::size_t index = 0; index < shader.passes.size(); ++index) {
    const Pass& pass = shader.passes[index];
    const CompiledPass& compiled = original.passes[index];
    if (pass.kind != PassKind::Sound && std::ranges::count(original.plan.steps, index, &Step::pass) == 0)
      continue;
    for (int i = 0; i < compiled.channelCount; ++i) {
      if (!compiled.use.sampledChannels[i]) continue;
      if (pass.channels[i].kind == ChannelKind::Unbound && !isUnboundOnPurpose) {
        return Cause{"empty-channel",
                     fmt::format("The original reads iChannel{}, which nothing is bound to, so the code that "
                                 "reads it was not tested.",
                                 i),
                     fmt::format("Bind a file or the keyboard with --channel{}.", i), nameOf(pass)};
      }
      if (!isStaticMedia(pass.channels[i].kind) || compiled.files[i]) continue;
      return Cause{"missing-media",
                   fmt::format("The file of the original's iChannel{} is missing ({}), so the code that "
                               "reads it was not tested.",
                               i, pass.channels[i].media.path),
                   "Pass the folder that holds the file with --media.", nameOf(pass)};
    }
  }
  return std::nullopt;
}

std::optional<Cause> findTruncatedLoop(const Scenario& scenario, const Side& side, const char* name) {
  const CompiledShader& shader = *side.compiled;
  std::vector<FrameInput> frames;
  for (const ScenarioFrame& frame : scenario.frames) {
    if (frame.role != FrameRole::Feedback || shader.plan.hasFeedback()) frames.push_back(frame.input);
  }
  const std::optional<LoopOverrun> cut =
      findLoopCut(shader.device, shader.shader, side.options, scenario.size, frames);
  if (!cut) return std::nullopt;
  Cause cause{"loop-limit",
              fmt::format("llvmpipe stops a pixel's loops after 65,535 iterations in total. This cuts the "
                          "{} short in frame {}, first at pixel ({}, {}).",
                          name, cut->frame, cut->x, cut->y),
              "Compare on a GPU, or reduce the iterations in both shaders.", cut->diagnostic.pass};
  (std::string_view(name) == "port" ? cause.location : cause.originalLocation) = cut->diagnostic.location;
  return cause;
}

std::vector<Cause> findInconclusiveCauses(const Scenario& scenario, const Observation& observed,
                                          const CompiledShader& original) {
  std::vector<Cause> causes;
  if (const std::optional<Cause> empty = findEmptyChannel(original)) causes.push_back(*empty);
  if (isBlank(observed.original, original, scenario.tolerance)) {
    causes.push_back(
        {"blank-original",
         "The original is almost one flat colour in every frame, so a match with it proves nothing.",
         "Try another --start or --size, or more --frames. `mainimage check --portability` explains why a "
         "shader is black."});
  }
  const auto wrongBuffer = std::ranges::find_if(original.plan.steps, [&](const Step& step) {
    return observed.wrongBuffers[step.target] && step.hasFeedback;
  });
  if (wrongBuffer != original.plan.steps.end()) {
    causes.push_back(
        {"buffer-differs", "The images match so far, but a buffer that feeds later frames differs.",
         "Try more --frames. A port that stores different values on purpose cannot be verified this way.",
         nameOf(original.shader.passes[wrongBuffer->pass])});
  }
  return causes;
}

}  // namespace mainimage::compare
