#include "runtime/compare/explore/custom_uniforms.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compat/base/pattern.h"
#include "compat/base/text.h"
#include "compat/model/script.h"

namespace mainimage::compare {
namespace {

constexpr std::size_t kMaxUniformValues = 32;
constexpr double kMaxEnumeratedRange = 16;

struct CustomUniform {
  UniformValue value;  // It has every component.
  UniformHint hint;
  bool isWhole = false;
  bool isBool = false;
};

using CustomUniforms = std::map<std::string, CustomUniform>;

/// Matrices are left out, since they come from the host's camera and not from the user.
CustomUniforms customUniformsOf(const CompiledShader& shader, const UniformValues& fixed) {
  constexpr auto kTypes = std::to_array<GLenum>(
      {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4, GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3,
       GL_BOOL_VEC4, GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4, GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2,
       GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4});
  CustomUniforms uniforms;
  for (const CompiledPass& pass : shader.passes) {
    for (const auto& [active, name, binding, inPrecomputePass] : pass.uniforms) {
      const std::size_t type = std::ranges::find(kTypes, active.type) - kTypes.begin();
      const bool isBuiltIn = name == "iSampleRate" || name == "iSampleOffset" || name == "iTimeOffset";
      // A script sets the uniforms of its passes, and only its controls are the user's.
      const std::shared_ptr<const Script>& script = shader.shader.script;
      if (script && std::ranges::count(script->controls, name) == 0) continue;
      if (binding.semantic != UniformSemantic::Constant || type == kTypes.size() || isBuiltIn ||
          fixed.contains(name))
        continue;
      CustomUniform& uniform = uniforms[name] = {binding.constant, binding.hint, type >= 4, type / 4 == 1};
      uniform.value.resize((type % 4 + 1) * active.count);
    }
  }
  return uniforms;
}

/// u_speed, uSpeed, iSpeed and _Speed all give "speed".
std::string stemOfUniform(const std::string& name) {
  static const Pattern decoration(R"(\A[ui]_|\A[ui]([A-Z])|_)");
  return lowercase(decoration.replace(name, [](const Match& match) { return std::string(match[1]); }));
}

/// Returns the port's uniform that has the same name apart from a prefix, or else the only one with the same
/// value. Returns "" if there is none.
std::string counterpartOf(const std::string& name, const CustomUniforms& ofOriginal,
                          const CustomUniforms& ofPort) {
  if (ofPort.contains(name)) return name;
  const UniformValue& value = ofOriginal.at(name).value;
  std::vector<std::string> withValue;
  for (const auto& [other, uniform] : ofPort) {
    if (ofOriginal.contains(other)) continue;
    if (stemOfUniform(other) == stemOfUniform(name)) return other;
    if (uniform.value == value) withValue.push_back(other);
  }
  const auto isRival = [&](const auto& entry) {
    return entry.second.value == value && !ofPort.contains(entry.first);
  };
  return withValue.size() == 1 && std::ranges::count_if(ofOriginal, isRival) == 1 ? withValue.front() : "";
}

std::vector<UniformValue> valuesToTry(CustomUniform uniform, const std::vector<Threshold>& thresholds) {
  UniformHint& hint = uniform.hint;
  if (hint.lowest == hint.highest && (hint.isColor || uniform.isBool)) hint = {0, 1};
  const bool hasRange = hint.lowest != hint.highest;
  const double span = hint.highest - hint.lowest;
  std::vector<UniformValue> values;
  const auto add = [&](const auto& componentAt) {
    UniformValue value = uniform.value;
    for (std::size_t i = 0; i < value.size(); ++i) {
      value[i] = componentAt(static_cast<double>(i), value[i]);
      if (hasRange) value[i] = std::max(hint.lowest, std::min(value[i], hint.highest));
      value[i] = uniform.isWhole ? std::round(value[i]) : std::round(value[i] * 1e6) / 1e6;
    }
    if (value != uniform.value && values.size() < kMaxUniformValues && std::ranges::count(values, value) == 0)
      values.push_back(value);
  };
  for (const UniformChoice& choice : hint.choices) add([&](double, double) { return choice.value; });
  if (!hint.choices.empty()) return values;

  // The components get different values, so that a mistake in their order shows.
  for (const double share : {.73, 1., 0., .21, .47, .88, .06}) {
    add([&](double component, double usual) {
      const double fraction = share == 0 || share == 1 ? share : std::fmod(share + .37 * component, 1);
      if (hasRange) return hint.lowest + span * fraction;
      // Without a range, a value stays within a factor of 3. A step of 0 could make a loop endless.
      return usual != 0 ? usual * std::pow(3, 2 * fraction - 1) : fraction * (uniform.isWhole ? 4 : 2);
    });
  }
  for (const Threshold& threshold : thresholds) {
    const double step = uniform.isWhole ? 1 : .01 * (hasRange ? span : std::abs(threshold.value));
    for (const double value : {threshold.value + step, threshold.value, threshold.value - step}) {
      add([&](double component, double usual) {
        const bool isSafe = hasRange || (std::abs(value) <= 1000 && (usual == 0 || value / usual > 1e-2));
        return component == threshold.component && isSafe ? value : usual;
      });
    }
  }
  for (int step = 1; uniform.isWhole && span <= kMaxEnumeratedRange && step < span; ++step)
    add([&](double, double) { return hint.lowest + step; });
  return values;
}

bool isJsonFile(const Shader& shader) {
  return shader.files.size() == 1 && shader.files.front().extension() == ".json";
}

}  // namespace

void addCustomUniforms(InputSpace& space, const CompiledShader& original, const CompiledShader& port,
                       const std::vector<Threshold>& thresholds) {
  const CustomUniforms ofOriginal = customUniformsOf(original, space.job.input.uniforms);
  const CustomUniforms ofPort = customUniformsOf(port, space.job.input.uniforms);
  // Shadertoy has no custom uniforms, so a port to it must use constants. Only our own folders add them.
  const bool isForShadertoy = !imagePassOf(port.shader).host && ofPort.empty() &&
                              (imagePassOf(original.shader).host || isJsonFile(port.shader));
  const bool hasSpareUniform = std::ranges::any_of(
      ofPort, [&](const auto& entry) { return counterpartOf(entry.first, ofPort, ofOriginal).empty(); });
  for (auto [name, uniform] : ofOriginal) {
    const std::string other = counterpartOf(name, ofOriginal, ofPort);
    const UniformHint& hint = uniform.hint;
    // Any other uniform may be a constant that the host supplies.
    const bool isControl = hint.lowest != hint.highest || hint.isColor || !hint.choices.empty() ||
                           !imagePassOf(original.shader).host;
    if (other.empty() && (!isControl || isForShadertoy || hasSpareUniform)) {
      if (isControl) (isForShadertoy ? space.constantUniforms : space.unpairedUniforms).push_back(name);
      continue;
    }
    if (!other.empty() && !isControl) uniform.hint = ofPort.at(other).hint;
    std::vector<Threshold> own = thresholds;
    std::erase_if(own, [&, &ownName = name](const Threshold& each) {
      return each.input != ownName && each.input != other;
    });
    VariedUniform varied{{name}, valuesToTry(uniform, own)};
    if (!other.empty() && other != name) varied.names.push_back(other);
    if (!varied.values.empty()) space.uniforms.push_back(std::move(varied));
  }
}

}  // namespace mainimage::compare
