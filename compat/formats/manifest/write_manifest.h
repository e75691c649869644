// What the GLSL targets share: a whole fragment shader for each pass, the media, and a manifest of the
// wiring.
#pragma once

#include <map>
#include <string>

#include "compat/base/json.h"
#include "compat/formats/port/credit.h"
#include "compat/formats/port/plain_pass.h"

namespace mainimage::porting {

struct PortedPass {
  std::string name;
  PassKind kind = PassKind::Image;
  std::string file;
  std::string text;
};

struct ManifestPort {
  Credit credit;
  std::vector<PortedPass> passes;  // In the order in which they run.
  std::map<std::string, PlainUniform> uniforms;
  PortFiles media;
  nlohmann::ordered_json manifest;
  bool hasChannels = false;
};

/// A file that `media` cannot find is named, and left out. Throws Error.
[[nodiscard]] ManifestPort makeManifestPort(const Shader& shader, const MediaLibrary& media,
                                            std::optional<GlslVersion> version);

/// Indented, with a line for each channel and each uniform.
[[nodiscard]] std::string textOfManifest(const nlohmann::ordered_json& manifest);

/// The name of the uniform of ShaderToy, or kPointerUniform, that this one is fed as; empty for a constant.
[[nodiscard]] std::string sourceOf(const PlainUniform& uniform);

/// The shader with each channel's path as media/NAME. The files that can be found are added to `files`.
[[nodiscard]] Shader withMediaBeside(const Shader& shader, const MediaLibrary& media, PortFiles& files);

}  // namespace mainimage::porting
