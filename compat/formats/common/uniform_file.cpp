#include "compat/formats/common/uniform_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "compat/base/json.h"

namespace mainimage {
namespace {

constexpr int kUniformFileVersion = 1;

[[noreturn]] void refuseUniforms(const std::string& message) {
  throw InputError("bad-uniform", message);
}

void appendNumbers(UniformValue& numbers, const Json& value, const std::string& name) {
  if (value.is_array()) {
    for (const Json& element : value) appendNumbers(numbers, element, name);
  } else if (value.is_number() || value.is_boolean()) {
    numbers.push_back(value.is_number() ? value.get<double>() : value.get<bool>() ? 1 : 0);
  } else {
    refuseUniforms(fmt::format("The value of uniform {} must be a number or a list of numbers.", name));
  }
}

/// Returns nothing if the code has an error, which compiling will report.
std::optional<std::vector<DeclaredUniform>> declaredUniformsOf(const Shader& shader) {
  std::vector<DeclaredUniform> declared;
  try {
    for (const Pass& pass : shader.passes) {
      const TranslatedPass translated = translate(shader, pass);
      declared.insert(declared.end(), translated.uniforms.begin(), translated.uniforms.end());
    }
  } catch (const ShaderError&) {
    return std::nullopt;
  }
  return declared;
}

/// Expands the short forms of the file: an object of values, or a list of frames.
Json inFullForm(Json json) {
  if (json.is_array()) return {{"frames", std::move(json)}};
  if (!json.is_object())
    refuseUniforms("A uniform file must hold an object, or a list with one object for each frame.");
  const auto isObject = [](const Json& value) { return value.is_object(); };
  const bool hasFrames =
      json.contains("frames") && json["frames"].is_array() && std::ranges::all_of(json["frames"], isObject);
  if (!hasFrames && !isObject(json.value("uniforms", Json()))) return {{"uniforms", std::move(json)}};
  for (const auto& [key, value] : json.items()) {
    const bool fits = (key == "frames" && hasFrames) || (key == "uniforms" && value.is_object()) ||
                      (key == "loop" && value.is_boolean()) || key == "version";
    if (!fits) refuseUniforms(fmt::format("\"{}\" does not belong at the top level of a uniform file.", key));
  }
  if (json.value("version", Json(kUniformFileVersion)) != kUniformFileVersion)
    refuseUniforms(
        fmt::format("This release reads only version {} of the uniform file.", kUniformFileVersion));
  return json;
}

}  // namespace

void checkSettable(const UniformTable& table, std::span<const DeclaredUniform> declared,
                   const std::string& name, const UniformValue& value) {
  // A struct's members are set one by one, as "light.color".
  const std::string whole = name.substr(0, name.find_first_of(".["));
  const auto uniform = std::ranges::find(declared, whole, &DeclaredUniform::name);
  if (uniform == declared.end()) {
    if (!table.contains(name)) refuseUniforms(fmt::format("The shader has no uniform \"{}\" to set.", name));
    return;
  }
  const bool isPartOfArray = uniform->type.ends_with(']') && std::ssize(value) < uniform->components;
  if (whole != name || isPartOfArray || std::ssize(value) == uniform->components) return;
  refuseUniforms(fmt::format("Uniform {} {} takes {} numbers, not {}.", uniform->type, name,
                             uniform->components, value.size()));
}

void applyUniformFile(Shader& shader, std::string_view json) {
  Json file = inFullForm(parseJson(json));
  const auto declared = declaredUniformsOf(shader);
  std::map<std::string, UniformTrack> tracks;
  const auto read = [&](const Json& values, std::size_t frame) {
    if (!values.is_object()) refuseUniforms(fmt::format("Frame {} must be an object of uniforms.", frame));
    for (const auto& [name, value] : values.items()) {
      UniformValue numbers;
      appendNumbers(numbers, value, name);
      if (declared) checkSettable(shader.uniforms, *declared, name, numbers);
      tracks[name].changes[frame] = std::move(numbers);
    }
  };
  if (file.contains("uniforms")) read(file["uniforms"], 0);
  const Json& frames = file["frames"];
  for (std::size_t frame = 0; frame < frames.size(); ++frame) read(frames[frame], frame);

  for (auto& [name, track] : tracks) {
    UniformBinding& binding = shader.uniforms[name];
    if (binding.semantic == UniformSemantic::ChannelSampler)
      refuseUniforms(fmt::format("{} is a sampler, so it takes no numbers.", name));
    binding = {.hint = binding.hint};
    if (track.changes.rbegin()->first == 0) {
      binding.constant = track.changes[0];
      continue;
    }
    track.period = file.value("loop", false) ? frames.size() : 0;
    binding.semantic = UniformSemantic::PerFrame;
    binding.track = std::make_shared<const UniformTrack>(std::move(track));
  }
}

bool isUnset(const Shader& shader, const DeclaredUniform& uniform, const UniformValues& chosen) {
  const auto feeds = [](const auto& values, const std::string& name) {
    const auto hasPart = [&](char separator) {
      const auto part = values.lower_bound(name + separator);
      return part != values.end() && part->first.starts_with(name + separator);
    };
    return values.contains(name) || hasPart('.') || hasPart('[');
  };
  return uniform.isUsed && uniform.components > 0 && !feeds(shader.uniforms, uniform.name) &&
         !feeds(chosen, uniform.name);
}

}  // namespace mainimage
