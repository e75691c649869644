// Shared by the ports to GLSL hosts: a fragment shader for each pass, the media, and a manifest.
#pragma once

#include <map>
#include <string>

#include "compat/base/json.h"
#include "compat/formats/port/plain_pass.h"
#include "compat/formats/port/port_helpers.h"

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

/// A file that `media` cannot find is named in the manifest, but not copied. Throws Error.
[[nodiscard]] ManifestPort makeManifestPort(const Shader& shader, const MediaLibrary& media,
                                            std::optional<GlslVersion> version);

/// Prints the manifest with one line for each channel and each uniform.
[[nodiscard]] std::string textOfManifest(const nlohmann::ordered_json& manifest);

/// Returns the Shadertoy uniform, or kPointerUniform, that feeds this one. It is empty for a constant.
[[nodiscard]] std::string shadertoySourceOf(const PlainUniform& uniform);

/// Changes each channel's path to media/NAME, and adds the files that can be found to `files`.
[[nodiscard]] Shader withMediaBeside(const Shader& shader, const MediaLibrary& media, PortFiles& files);

}  // namespace mainimage::porting
