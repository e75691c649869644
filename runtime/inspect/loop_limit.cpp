#include "runtime/inspect/loop_limit.h"

#include <algorithm>

#include "compat/glsl/emit/loop_check.h"
#include "runtime/inspect/black_image.h"

namespace mainimage {
namespace {

std::optional<LoopOverrun> playUntilCut(Renderer& renderer, std::span<const FrameInput> frames) {
  for (const FrameInput& frame : frames) {
    for (const Step& step : renderer.shader().plan.steps) {
      renderer.drawPass(step, frame);
      if (std::optional<LoopOverrun> cut = renderer.takeLoopOverrun()) return cut;
    }
  }
  return std::nullopt;
}

/// Returns the fraction of the image that depends on loops that were cut short. One buffer texel can affect
/// the whole image, so this redraws the frame with the affected texels altered, and compares the results.
double fractionAffectedByLoopLimit(Renderer& renderer, const FrameInput& input) {
  Renderer marked(renderer.sharedShader(), renderer.size());
  marked.setLoopMode(LoopMonitor::Mode::MarkCuts);
  marked.draw(input);
  return shareOfChangedPixels(renderer.canvas().readBytes(renderer.image()),
                              marked.canvas().readBytes(marked.image()));
}

}  // namespace

std::optional<LoopOverrun> findLoopCut(const gl::Device& device, const Shader& shader, CompileOptions options,
                                       Size size, std::span<const FrameInput> frames) {
  const auto mayBeCut = [&](const Pass& pass) {
    return pass.kind != PassKind::Sound &&
           neededLoopCheck(maxIterationsOf(parseStages(shader, pass)), LoopCheck::Detect) != LoopCheck::None;
  };
  if (!device.isSoftware || std::ranges::none_of(shader.passes, mayBeCut)) return std::nullopt;
  options.stage = Stage::Fragment;
  options.translator = nullptr;
  options.loopCheck = LoopCheck::Detect;
  Renderer detecting(compileShader(device, shader, options), size);
  std::optional<LoopOverrun> cut = playUntilCut(detecting, frames);
  if (!cut) return std::nullopt;

  // Counting the iterations of each loop costs time, so it is done only now.
  options.loopCheck = LoopCheck::Profile;
  Renderer profiling(compileShader(device, shader, options), size);
  profiling.setLoopMode(LoopMonitor::Mode::DrawAll);
  cut = playUntilCut(profiling, frames).value_or(*cut);
  cut->diagnostic.severity = Severity::Warning;
  return cut;
}

void LoopLimitCheck::afterFrame(Renderer& renderer, const FrameInput& input) {
  std::optional<LoopOverrun> cut = renderer.takeLoopOverrun();
  if (!cut) return;
  const CompiledShader& compiled = renderer.shader();
  if (compiled.isTuned) throw TunedLoopCut();
  const bool isFirst = warnedPasses_.insert(cut->pass).second;
  if (cut->diagnostic.severity == Severity::Error ||
      (compiled.shader.passes[cut->pass].kind != PassKind::Image &&
       (compiled.plan.hasFeedback() ||
        (isFirst && fractionAffectedByLoopLimit(renderer, input) > kMaxCutPixelFraction)))) {
    cut->diagnostic.severity = Severity::Error;
    throw SystemError({cut->diagnostic});
  }
  cut->diagnostic.message += " Less than 1% of this frame is affected.";
  if (isFirst) warnings.push_back(cut->diagnostic);
}

}  // namespace mainimage
