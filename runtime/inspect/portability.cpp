#include "runtime/inspect/portability.h"

#include <algorithm>

#include "compat/glsl/reference_compiler.h"
#include "runtime/inspect/black_image.h"
#include "runtime/inspect/hazard_tester.h"
#include "runtime/inspect/loop_limit.h"
#include "runtime/inspect/test_frames.h"
#include "runtime/inspect/unfed_inputs.h"

namespace mainimage {
namespace {

// Warm-up frames let feedback buffers settle. Hazard tests replay many times, so they use the short warm-up.
constexpr int kLongWarmUp = 60;
constexpr int kShortWarmUp = 4;

// Stars and thin lines can fall between the pixels of a small image.
constexpr Size kLargerSize = {640, 360};

Diagnostics findHostErrors(const Shader& shader) {
  Diagnostics errors;
  for (const Pass& pass : shader.passes) appendUnreported(errors, compileAsWritten(shader, pass));
  for (Diagnostic& error : errors) error.severity = Severity::Warning;
  return errors;
}

}  // namespace

Diagnostics inspectPortability(const gl::Device& device, const Shader& shader, CompileOptions options,
                               Size size, const UniformValues& chosen) {
  options.stage = Stage::Fragment;
  CompileOptions asFloats = options;
  asFloats.keepAlpha = asFloats.keepFloatImage = true;
  const auto compiled = compileShader(device, shader, asFloats);
  // Cube A has six million pixels, whatever the size.
  const bool isCostly = std::ranges::count(compiled->plan.steps, kCubeTarget, &Step::target) > 0;
  const bool needsWarmUp = compiled->plan.hasFeedback() && !isCostly;
  const std::vector<FrameInput> shortRun = testFrames(*compiled, size, needsWarmUp ? kShortWarmUp : 1);
  const std::vector<FrameInput> longRun = testFrames(*compiled, size, needsWarmUp ? kLongWarmUp : 1);

  HazardTester tester(*compiled, options, size);
  Diagnostics findings = tester.report(isCostly ? std::span<const FrameInput>() : shortRun);
  append(findings, findHostErrors(shader));
  if (const auto cut = findLoopCut(device, shader, options, size, shortRun))
    findings.push_back(cut->diagnostic);
  append(findings, findUnfedInputs(*compiled, chosen, &longRun.front()));

  PixelStats stats = measurePixels(compiled, size, longRun);
  if (!stats.nans.empty()) {
    // NaN spreads, so only its first occurrence matters.
    const NanOccurrence& nan = stats.nans.front();
    const auto source =
        isCostly ? std::nullopt : tester.traceNan(nan.step.target, std::span(longRun).first(nan.frame + 1));
    const bool isAlreadyReported =
        source && nan.step.target == kImageTarget && !stats.isBlack() && isReported(findings, *source);
    if (!isAlreadyReported) append(findings, explainNan(*compiled, nan, source));
  }
  if (stats.isBlackWithoutMouse && stats.nans.empty() && size.area() < kLargerSize.area()) {
    const PixelStats larger = measurePixels(
        compiled, kLargerSize, testFrames(*compiled, kLargerSize, needsWarmUp ? kShortWarmUp : 1));
    stats.isBlackWithoutMouse = larger.isBlackWithoutMouse;
  }
  append(findings, explainBlackImage(*compiled, stats, findings));
  return findings;
}

}  // namespace mainimage
