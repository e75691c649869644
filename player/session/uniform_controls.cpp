#include "player/session/uniform_controls.h"

#include <algorithm>
#include <array>
#include <optional>

#include "compat/base/text.h"

namespace mainimage {
namespace {

constexpr int kMaxAdjustableArrayLength = 16;

struct TypeFamily {
  UniformControl::Kind kind;
  std::array<GLenum, 4> types;
};

constexpr auto kFamilies = std::to_array<TypeFamily>({
    {UniformControl::Kind::Float, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
    {UniformControl::Kind::Integer, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
    {UniformControl::Kind::Integer,
     {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
    {UniformControl::Kind::Boolean, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
});

bool isNamedLikeColor(const std::string& name) {
  const std::string lowered = lowercase(name);
  return std::ranges::any_of(std::array{"col", "tint", "rgb"},
                             [&](const char* word) { return lowered.find(word) != std::string::npos; });
}

std::optional<UniformControl> knobOf(const BoundUniform& uniform) {
  if (uniform.binding.semantic != UniformSemantic::Constant ||
      uniform.active.count > kMaxAdjustableArrayLength)
    return std::nullopt;
  for (const TypeFamily& family : kFamilies) {
    const auto type = std::ranges::find(family.types, uniform.active.type);
    if (type == family.types.end()) continue;
    const int components = static_cast<int>(type - family.types.begin()) + 1;
    UniformControl control{uniform.name, family.kind, components, uniform.binding.constant,
                           uniform.binding.hint};
    control.initial.resize(components * uniform.active.count);
    control.hint.isColor = control.kind == UniformControl::Kind::Float && components >= 3 &&
                           (control.hint.isColor || isNamedLikeColor(control.name));
    return control;
  }
  return std::nullopt;
}

}  // namespace

std::vector<UniformControl> uniformControlsOf(const CompiledShader& shader) {
  const UniformTable sites = shadertoyUniforms();
  std::vector<UniformControl> controls;
  for (const CompiledPass& pass : shader.passes) {
    std::vector<BoundUniform> uniforms = pass.uniforms;
    std::ranges::stable_sort(uniforms, {}, [&](const BoundUniform& uniform) {
      const std::string whole = uniform.name.substr(0, uniform.name.find_first_of(".["));
      return std::ranges::find(pass.translated.uniforms, whole, &DeclaredUniform::name);
    });
    for (const BoundUniform& uniform : uniforms) {
      if (sites.contains(uniform.name) ||
          std::ranges::count(controls, uniform.name, &UniformControl::name) > 0)
        continue;
      if (std::optional<UniformControl> control = knobOf(uniform)) controls.push_back(std::move(*control));
    }
  }
  return controls;
}

UniformValues valuesKeptAfterEdit(UniformValues values, const std::vector<UniformControl>& before,
                                  const std::vector<UniformControl>& after) {
  for (const UniformControl& old : before) {
    const auto now = std::ranges::find(after, old.name, &UniformControl::name);
    if (now != after.end() && (now->kind != old.kind || now->initial != old.initial)) values.erase(old.name);
  }
  return values;
}

}  // namespace mainimage
