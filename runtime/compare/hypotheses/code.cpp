#include <algorithm>

#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxSitesPerPass = 48;

Cause causeOf(Construct construct) {
  switch (construct) {
    case Construct::Mod:
      return {"fmod", "mod() rounds towards zero, as fmod() and % do, so negative numbers come out wrong.",
              "Where the original has mod(x, y), write mod(x, y) or x - y * floor(x / y)."};
    case Construct::Atan:
      return {
          "atan-swapped", "The arguments of atan() are swapped.",
          "GLSL's atan(y, x) is atan2(y, x) in HLSL, Metal, WGSL and C. Keep the order of the arguments."};
    default:
      return {"matrix-order", "A matrix is transposed, or multiplied from the wrong side.",
              "GLSL's constructors fill columns and HLSL's fill rows. With the same numbers, m * v becomes "
              "mul(v, m), "
              "and a * b becomes mul(b, a)."};
  }
}

Hypothesis atSite(Construct construct, int site) {
  return {causeOf(construct),
          [=](Mistakes& mistakes) { mistakes.sites[static_cast<std::size_t>(construct)] = site; }};
}

}  // namespace

Hypotheses codeHypotheses(const Experiment& original) {
  Hypotheses list;
  const CompiledShader& shader = original.shader();
  for (const Construct construct : {Construct::Mod, Construct::Atan, Construct::Product}) {
    if (!original.has(construct)) continue;
    Hypotheses singles;
    for (const Step& step : shader.plan.steps) {
      const std::vector<Location>& sites = original.sitesOf(step.target, construct);
      for (std::size_t site = 0; site < std::min(sites.size(), kMaxSitesPerPass); ++site) {
        Hypothesis& single = singles.emplace_back(atSite(construct, static_cast<int>(site) + 1));
        single.cause.pass = nameOf(shader.shader.passes[step.pass]);
        single.cause.originalLocation = sites[site];
        single.passes = TargetSet().set(step.target);
      }
    }
    if (singles.size() > 1) {
      for (Hypothesis& single : singles) single.isSlow = true;
      list.push_back(atSite(construct, kEverySite));
      if (construct == Construct::Product) list.push_back(atSite(construct, kEveryProductWithVector));
    }
    list.insert(list.end(), singles.begin(), singles.end());
  }
  return list;
}

}  // namespace mainimage::compare
