#include "runtime/compare/hypotheses/hypotheses.h"

#include <algorithm>

namespace mainimage::compare {

Hypotheses allHypotheses(const Experiment& original, const CompiledShader* port, int firstTarget) {
  Hypotheses all = coordinateHypotheses(original) + colorHypotheses() + inputHypotheses(original, port) +
                   codeHypotheses(original) + textureHypotheses(original, port);
  const CompiledShader& shader = original.shader();
  if (shader.plan.steps.size() == 1) return all;

  Hypotheses narrowed;
  for (const int target : std::set<int>{firstTarget, kImageTarget}) {
    for (Hypothesis hypothesis : all) {
      if (!hypothesis.passes.all()) continue;
      hypothesis.passes = TargetSet().set(target);
      hypothesis.cause.pass = nameOf(*findPass(shader.shader, target));
      narrowed.push_back(std::move(hypothesis));
    }
  }
  return all + narrowed;
}

std::function<void(Mistakes&)> rebinding(const Shader& shader, UniformSemantic semantic,
                                         const UniformValue& value) {
  UniformTable changed;
  for (const auto& [name, binding] : shader.uniforms) {
    if (binding.semantic == semantic) changed[name] = {.constant = value};
  }
  return [changed](Mistakes& mistakes) {
    for (const auto& [name, binding] : changed) mistakes.bindings[name] = binding;
  };
}

const Pass* findPass(const Shader& shader, int target) {
  const auto pass =
      std::ranges::find_if(shader.passes, [&](const Pass& each) { return targetOf(each) == target; });
  return pass == shader.passes.end() ? nullptr : &*pass;
}

Hypotheses colorHypotheses() {
  const Cause brighter = {
      "gamma", "The colours are gamma-encoded once more than the original's, so they are too bright.",
      "Shadertoy writes its colours to the screen as they are. Remove the extra pow(), or the sRGB "
      "framebuffer; in a linear pipeline, convert the result from sRGB."};
  const Cause darker = {
      "gamma", "The colours lack a gamma encoding that the original applies, so they are too dark.",
      "Shadertoy writes its colours to the screen as they are. Keep the original's own pow() or "
      "sqrt(), and do not convert the result to linear."};
  const Cause blended = {
      "alpha", "The colours are blended with a background by the shader's alpha.",
      "Shadertoy ignores the Image pass's alpha. Write an alpha of 1, or turn blending off."};
  Hypotheses list;
  for (const double exponent : {1 / 2.2, 2.2, 0.5, 2.0})
    list.push_back(
        {exponent < 1 ? brighter : darker, [=](Mistakes& mistakes) { mistakes.exponent *= exponent; }});
  for (const Curve curve : {Curve::ToSrgb, Curve::FromSrgb})
    list.push_back(
        {curve == Curve::ToSrgb ? brighter : darker, [=](Mistakes& mistakes) { mistakes.curve = curve; }});
  for (const Blend blend : {Blend::OverBlack, Blend::OverWhite, Blend::AddedToWhite})
    list.push_back({blended, [=](Mistakes& mistakes) { mistakes.blend = blend; }});
  list.push_back(
      {{"channel-order", "Red and blue are swapped.", "Write and read the pixels as RGBA, not BGRA."},
       [](Mistakes& mistakes) { mistakes.swapsRedAndBlue = true; }});
  return list;
}

}  // namespace mainimage::compare
