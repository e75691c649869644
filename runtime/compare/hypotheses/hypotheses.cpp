#include "runtime/compare/hypotheses/hypotheses.h"

#include <algorithm>

namespace mainimage::compare {

Hypotheses allHypotheses(const Experiment& original, const CompiledShader* port, int firstTarget) {
  Hypotheses all;
  for (const Hypotheses& family :
       {coordinateHypotheses(original), colorHypotheses(), inputHypotheses(original, port),
        codeHypotheses(original), textureHypotheses(original, port)})
    all.insert(all.end(), family.begin(), family.end());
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
  all.insert(all.end(), narrowed.begin(), narrowed.end());
  return all;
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

}  // namespace mainimage::compare
