#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compat/formats/common/uniform_file.h"
#include "compat/glsl/emit/parse_pass.h"
#include "runtime/compare/hypotheses/hypotheses.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxConstants = 200;
constexpr std::size_t kMaxUniforms = 6;

/// Returns the shader's constants that have this many components. A port often turns a constant into a
/// uniform.
std::vector<UniformValue> constantsOf(const Shader& shader, std::size_t components) {
  std::vector<UniformValue> constants = {UniformValue(components, 1)};
  for (const Pass& pass : shader.passes) {
    const glsl::Program program = parseStages(shader, pass).front().program;
    for (const glsl::Expression& expression : program.expressions) {
      if (constants.size() < kMaxConstants && expression.value && expression.value->size() == components &&
          program.tokens[expression.tokens.first].place.piece > 0 &&
          std::ranges::find(constants, *expression.value) == constants.end())
        constants.push_back(*expression.value);
    }
  }
  return constants;
}

}  // namespace

UnsetUniforms unsetUniformsOf(const CompiledShader& port, const UniformValues& given) {
  UnsetUniforms unset;
  std::set<std::string> names;
  for (const Step& step : port.plan.steps) {
    for (const DeclaredUniform& uniform : port.passes[step.pass].translated.uniforms) {
      if (isUnset(port.shader, uniform, given) && names.insert(uniform.name).second)
        unset.emplace_back(uniform, locate(port.shader, port.shader.passes[step.pass], uniform.place));
    }
  }
  return unset;
}

Hypotheses missingValueHypotheses(const CompiledShader& port, const Shader& original,
                                  const UniformValues& given) {
  Hypotheses list;
  auto unset = unsetUniformsOf(port, given);
  unset.resize(std::min(unset.size(), kMaxUniforms));
  const UniformTable builtIns = shadertoyUniforms();
  for (const auto& each : unset) {
    const std::string& name = each.first.name;
    const auto add = [&](const UniformBinding& binding, const std::string& fix) {
      list.push_back(
          {.cause = {"uniform-unset", fmt::format("Nothing sets the port's uniform {}, so it is 0.", name),
                     fix, "", each.second},
           .apply = [=](Mistakes& mistakes) { mistakes.bindings[name] = binding; },
           .hasEvidence = true,
           .isSlow = binding.semantic == UniformSemantic::Constant});
    };
    for (const char* builtIn :
         {"iResolution", "iTime", "iMouse", "iFrame", "iTimeDelta", "iFrameRate", "iDate"})
      add(builtIns.at(builtIn), fmt::format("Give it the value of {} in every frame.", builtIn));
    for (const UniformValue& value : constantsOf(original, each.first.components)) {
      add({.constant = value},
          fmt::format("Set it in the host. The port matches the original with --set {}={:.7g}.", name,
                      fmt::join(value, ",")));
    }
  }
  return list;
}

}  // namespace mainimage::compare
