#include "player/knobs.h"

#include <algorithm>
#include <array>
#include <optional>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr int kLongestAdjustableArray = 16;

struct TypeFamily {
  Knob::Kind kind;
  std::array<GLenum, 4> types;
};

constexpr auto kFamilies = std::to_array<TypeFamily>({
    {Knob::Kind::Float, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
    {Knob::Kind::Integer, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
    {Knob::Kind::Integer,
     {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
    {Knob::Kind::Boolean, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
});

bool isNamedLikeColor(const std::string& name) {
  const std::string lowered = lowercase(name);
  return std::ranges::any_of(std::array{"col", "tint", "rgb"},
                             [&](const char* word) { return lowered.find(word) != std::string::npos; });
}

std::optional<Knob> knobOf(const BoundUniform& uniform) {
  if (uniform.binding.meaning != Meaning::Constant || uniform.active.count > kLongestAdjustableArray)
    return std::nullopt;
  for (const TypeFamily& family : kFamilies) {
    const auto type = std::ranges::find(family.types, uniform.active.type);
    if (type == family.types.end()) continue;
    const int components = static_cast<int>(type - family.types.begin()) + 1;
    Knob knob{uniform.name, family.kind, components, uniform.binding.constant, uniform.binding.hint};
    knob.initial.resize(components * uniform.active.count);
    knob.hint.isColor = knob.kind == Knob::Kind::Float && components >= 3 &&
                        (knob.hint.isColor || isNamedLikeColor(knob.name));
    return knob;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Knob> knobsOf(const CompiledShader& shader) {
  const UniformTable sites = siteUniforms();
  std::vector<Knob> knobs;
  for (const CompiledPass& pass : shader.passes) {
    std::vector<BoundUniform> uniforms = pass.uniforms;
    std::ranges::stable_sort(uniforms, {}, [&](const BoundUniform& uniform) {
      const std::string whole = uniform.name.substr(0, uniform.name.find_first_of(".["));
      return std::ranges::find(pass.translated.uniforms, whole, &DeclaredUniform::name);
    });
    for (const BoundUniform& uniform : uniforms) {
      if (sites.contains(uniform.name) || std::ranges::count(knobs, uniform.name, &Knob::name) > 0) continue;
      if (std::optional<Knob> knob = knobOf(uniform)) knobs.push_back(std::move(*knob));
    }
  }
  return knobs;
}

UniformValues valuesThatSurvive(UniformValues values, const std::vector<Knob>& before,
                                const std::vector<Knob>& after) {
  for (const Knob& old : before) {
    const auto now = std::ranges::find(after, old.name, &Knob::name);
    if (now != after.end() && (now->kind != old.kind || now->initial != old.initial)) values.erase(old.name);
  }
  return values;
}

}  // namespace mainimage
