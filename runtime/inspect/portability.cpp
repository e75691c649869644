#include "runtime/inspect/portability.h"

#include <algorithm>

#include "compat/glsl/reference_compiler.h"
#include "runtime/inspect/black_image.h"
#include "runtime/inspect/hazard_tester.h"
#include "runtime/inspect/loop_limit.h"
#include "runtime/inspect/test_frames.h"

namespace mainimage {
namespace {

// Frames for feedback to settle in. The short one is played many times over.
constexpr int kLongLeadIn = 60;
constexpr int kShortLeadIn = 4;

// Stars and thin lines can slip between the pixels of a small picture.
constexpr Size kSecondLook = {640, 360};

Diagnostics findHostRefusals(const Shader& shader) {
  Diagnostics refusals;
  for (const Pass& pass : shader.passes) appendUnreported(refusals, compileAsWritten(shader, pass));
  for (Diagnostic& refusal : refusals) refusal.severity = Severity::Warning;
  return refusals;
}

}  // namespace

Diagnostics inspectPortability(const gl::Device& device, const Shader& shader, CompileOptions options,
                               Size size) {
  options.stage = Stage::Fragment;
  CompileOptions asFloats = options;
  asFloats.keepAlpha = asFloats.keepFloatImage = true;
  const auto compiled = compileShader(device, shader, asFloats);
  // Cube A has six million pixels, whatever the size.
  const bool isCostly = std::ranges::count(compiled->plan.steps, kCubeTarget, &Step::target) > 0;
  const bool settles = compiled->plan.hasFeedback() && !isCostly;
  const std::vector<FrameInput> shortTour = testFrames(*compiled, size, settles ? kShortLeadIn : 1);
  const std::vector<FrameInput> longTour = testFrames(*compiled, size, settles ? kLongLeadIn : 1);

  HazardTester trials(*compiled, options, size);
  Diagnostics findings = trials.judge(isCostly ? std::span<const FrameInput>() : shortTour);
  append(findings, findHostRefusals(shader));
  if (const auto cut = findLoopCut(device, shader, options, size, shortTour))
    findings.push_back(cut->diagnostic);
  append(findings, findEmptyChannels(*compiled, longTour.front()));

  PixelStats survey = measurePixels(compiled, size, longTour);
  if (!survey.nans.empty()) {
    // NaN spreads, so the first tells all.
    const NanOccurrence& nan = survey.nans.front();
    const auto source =
        isCostly ? std::nullopt : trials.traceNan(nan.step.target, std::span(longTour).first(nan.frame + 1));
    const bool isToldAlready =
        source && nan.step.target == kImageTarget && !survey.isBlack() && isReported(findings, *source);
    if (!isToldAlready) append(findings, explainNan(*compiled, nan, source));
  }
  if (survey.isBlackUntouched && survey.nans.empty() && size.area() < kSecondLook.area()) {
    const PixelStats larger =
        measurePixels(compiled, kSecondLook, testFrames(*compiled, kSecondLook, settles ? kShortLeadIn : 1));
    survey.isBlackUntouched = larger.isBlackUntouched;
  }
  append(findings, explainBlackImage(*compiled, survey, findings));
  return findings;
}

}  // namespace mainimage
