// What three.js adds to the two shaders of a material: declarations, macros and chunks.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compat/formats/common/hosted_shader.h"

namespace mainimage::three {

struct MaterialSettings {
  bool isRaw = false;
  bool isGlsl3 = false;
  std::vector<std::string> defines;           // Each is a name and a value.
  std::string declarations;                   // These go before the fragment shader.
  std::map<std::string, std::string> chunks;  // The script's own additions to ShaderChunk.
  std::string toneMapping;                    // "ACESFilmic" and so on, or empty.
  bool encodesSrgb = true;                    // This decides what linearToOutputTexel() does.
};

/// Reads ScriptProgram::settings, which renderer.js writes. Throws ShaderError.
[[nodiscard]] MaterialSettings readMaterialSettings(const std::string& json);

/// Throws ShaderError for a chunk that we lack.
[[nodiscard]] ProgramSource completeMaterial(const ProgramSource& source, const MaterialSettings& settings);

/// The uniforms and functions that every material can use. Its matrices are the identity.
[[nodiscard]] HostConventions materialConventions();

/// Whether the code, without its comments, uses a chunk or a name that only three.js would provide.
[[nodiscard]] bool reliesOnThree(std::string_view fragment, std::string_view vertex);

}  // namespace mainimage::three
