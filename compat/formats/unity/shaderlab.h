#pragma once

#include <string>
#include <vector>

#include "compat/formats/common/format.h"

namespace mainimage::unity {

struct Property {
  std::string name;
  UniformBinding binding;  // The default value and the range of a number, vector or colour.
  bool isTexture = false;
  std::string texture;  // The default texture: "white", "bump" and so on.
};

/// The part of a ShaderLab file that is played: the first unlit pass of its first SubShader.
struct ShaderLab {
  std::string name;
  std::vector<Property> properties;
  Code program;  // The include blocks, then the pass's own code.
  std::string vertexFunction;
  std::string fragmentFunction;
  bool blendsByAlpha = false;
  int otherPasses = 0;
};

/// Throws ShaderError, for example for a surface shader.
[[nodiscard]] ShaderLab readShaderLab(const Code& code);

/// Whether the code, which has no comments, contains a CGPROGRAM or an HLSLPROGRAM.
[[nodiscard]] bool holdsUnityProgram(std::string_view code);

/// Writes an unlit ShaderLab file, and a C# script for the inputs that Unity does not provide by itself.
[[nodiscard]] Port writeShaderLab(const Shader& shader, const MediaLibrary& media,
                                  const PortSettings& settings);

}  // namespace mainimage::unity
