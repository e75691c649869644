#include "runtime/compare/webgl_reliance.h"

#include <algorithm>

#include "compat/glsl/find_hazards.h"

namespace mainimage::compare {
namespace {

struct Reliance {
  glsl::Guarantees without;
  Cause cause;
};

std::vector<Reliance> reliances() {
  return {{{.unset = glsl::InitialValue::Garbage},
           {"uninitialised-variable",
            "The port reads a variable before writing it, or a function ends without a return. WebGL gives 0 "
            "there, and "
            "other hosts whatever was in the register.",
            "Give it a value where it is declared; for an out parameter, in the function's first line."}},
          {{.clampsIndices = false},
           {"index-range",
            "The port uses an index that is out of range. WebGL clamps it, and other hosts do not.",
            "Clamp the index."}},
          {{.foldsUndefinedConstants = false},
           {"undefined-constant",
            "The port has a constant expression that GLSL leaves undefined, such as smoothstep() with "
            "reversed edges. "
            "WebGL gives 0 there.",
            "Write the value that is meant."}}};
}

void pointAtUnwritten(Cause& cause, const Shader& port) {
  const auto pass =
      std::ranges::find_if(port.passes, [&](const Pass& each) { return nameOf(each) == cause.pass; });
  const Diagnostics suspects = findRelianceOnZeros(port, *pass);
  if (suspects.empty()) return;
  const Diagnostic& surest = *std::ranges::max_element(suspects, {}, &Diagnostic::severity);
  cause.location = surest.location;
  cause.message += (suspects.size() == 1 ? " Here " : " Perhaps here: ") + surest.message + ".";
}

bool couldRely(const Shader& port, const glsl::Guarantees& without) {
  return std::ranges::any_of(port.passes, [&](const Pass& pass) {
    return translate(port, pass, {without}).body != translate(port, pass).body;
  });
}

}  // namespace

std::vector<Cause> findReliance(const Scenario& scenario, const Side& inHost, const Side& guarded) {
  const CompiledShader& port = *guarded.compiled;
  std::vector<Reliance> possible = reliances();
  std::erase_if(possible,
                [&](const Reliance& reliance) { return !couldRely(port.shader, reliance.without); });
  if (possible.empty() || !runSideBySide(scenario, guarded.compiled, inHost.compiled).first) return {};
  std::vector<Cause> causes;
  for (const Reliance& reliance : possible) {
    const Side bare = compileSide(port.device, port.shader, guarded.options, reliance.without);
    const Observation seen = runSideBySide(scenario, guarded.compiled, bare.compiled);
    if (!seen.first) continue;
    causes.push_back(reliance.cause);
    causes.back().pass = seen.first->pass;
    if (reliance.without.unset == glsl::InitialValue::Garbage) pointAtUnwritten(causes.back(), port.shader);
  }
  return causes;
}

}  // namespace mainimage::compare
