#include "player/session/uniform_controls.h"

#include <algorithm>
#include <array>
#include <optional>

#include "compat/base/pattern.h"
#include "compat/model/size_formula.h"

namespace mainimage {
namespace {

constexpr int kMaxAdjustableArrayLength = 16;

// Each row lists one base type with 1, 2, 3 and 4 components.
constexpr auto kAdjustableTypes = std::to_array<GLenum>({
    GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4,                              //
    GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4,                                  //
    GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4,                                      //
    GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4,  //
});

std::optional<UniformControl> controlFor(const BoundUniform& uniform) {
  using enum UniformControl::Kind;
  static const Pattern colorName("(?i)col|tint|rgb");
  const auto type = std::ranges::find(kAdjustableTypes, uniform.active.type);
  if (type == kAdjustableTypes.end() || uniform.binding.semantic != UniformSemantic::Constant ||
      uniform.active.count > kMaxAdjustableArrayLength)
    return std::nullopt;
  const auto index = static_cast<int>(type - kAdjustableTypes.begin());
  UniformControl control{uniform.name, std::array{Float, Boolean, Integer, Integer}.at(index / 4),
                         index % 4 + 1, uniform.binding.constant, uniform.binding.hint};
  control.initial.resize(control.components * uniform.active.count);
  control.hint.isColor = control.kind == Float && control.components >= 3 &&
                         (control.hint.isColor || colorName.isIn(control.name));
  return control;
}

}  // namespace

std::vector<UniformControl> uniformControlsOf(const CompiledShader& shader) {
  std::vector<UniformControl> controls;
  const auto add = [&](const BoundUniform& uniform) {
    if (uniform.name == "iSampleRate" ||
        std::ranges::count(controls, uniform.name, &UniformControl::name) > 0)
      return;
    if (std::optional<UniformControl> control = controlFor(uniform)) controls.push_back(std::move(*control));
  };
  for (const CompiledPass& pass : shader.passes) {
    std::vector<BoundUniform> uniforms = pass.uniforms;
    std::ranges::stable_sort(uniforms, {}, [&](const BoundUniform& uniform) {
      const std::string declaredName = uniform.name.substr(0, uniform.name.find_first_of(".["));
      return std::ranges::find(pass.translated.uniforms, declaredName, &DeclaredUniform::name);
    });
    std::ranges::for_each(uniforms, add);
  }
  // A buffer's size may depend on a uniform that no code uses.
  for (const Pass& pass : shader.shader.passes) {
    if (!pass.target.isSized()) continue;
    (void)replaceSizeUniforms(pass.target.width + ' ' + pass.target.height, [&](std::string_view name) {
      const auto found = shader.shader.uniforms.find(name);
      if (found != shader.shader.uniforms.end())
        add({{.type = GL_FLOAT, .count = 1}, found->first, found->second});
      return "";
    });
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
