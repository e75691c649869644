#include "compat/formats/common/well_known_uniforms.h"

#include <algorithm>
#include <array>
#include <optional>

#include "compat/base/code_text.h"
#include "compat/base/text.h"
#include "compat/formats/common/hosted_shader.h"

namespace mainimage {
namespace {

struct WellKnownName {
  std::string_view names;  // They are in lower case, without underscores and without a prefix such as u.
  std::string_view types;
  UniformSemantic semantic;
};

constexpr auto kWellKnownNames = std::to_array<WellKnownName>({
    {"time globaltime elapsedtime seconds", "float", UniformSemantic::Seconds},
    {"delta deltatime timedelta", "float", UniformSemantic::SecondsSinceLastFrame},
    {"frame framecount frameindex framenumber", "float int uint", UniformSemantic::Frame},
    {"resolution screenresolution screensize canvassize windowsize viewportsize rendersize",
     "vec2 vec3 ivec2 uvec2", UniformSemantic::Resolution},
    {"mouse touch", "vec2", UniformSemantic::Pointer},
    {"date", "vec4", UniformSemantic::Date},
});

std::optional<UniformBinding> wellKnownBindingOf(const std::string& name, std::string_view type) {
  // The websites that call it plain `mouse` give it from 0 to 1.
  if (name == "mouse" && type == "vec2") return bindingOf(normalizedPointer(0.5));
  if (name == "qt_Opacity") return UniformBinding{.constant = {1}};
  std::string word = lowercase(name);
  std::erase(word, '_');
  const std::string unprefixed = word.starts_with('u') || word.starts_with('i') ? word.substr(1) : word;
  if (word.empty() || unprefixed.empty()) return std::nullopt;
  const auto* found = std::ranges::find_if(kWellKnownNames, [&](const WellKnownName& known) {
    return countWord(known.names, unprefixed) > 0 && countWord(known.types, type) > 0;
  });
  return found == kWellKnownNames.end() ? std::nullopt : std::optional(UniformBinding{found->semantic});
}

}  // namespace

void bindWellKnownUniforms(Shader& shader, std::span<const DeclaredUniform> declared) {
  for (const DeclaredUniform& uniform : declared) {
    if (!uniform.isUsed || shader.uniforms.contains(uniform.name)) continue;
    const std::string ownName = uniform.name.substr(uniform.name.find('.') + 1);
    if (const auto known = shader.uniforms.find(ownName); known != shader.uniforms.end()) {
      shader.uniforms.emplace(uniform.name, known->second);
    } else if (std::optional<UniformBinding> binding = wellKnownBindingOf(ownName, uniform.type)) {
      shader.uniforms.emplace(uniform.name, std::move(*binding));
    }
  }
}

}  // namespace mainimage
