// Converts between Unity's HLSL and GLSL, through glslang and SPIRV-Cross.
#pragma once

#define ENABLE_HLSL  // glslang's header hides its HLSL options unless this comes first.

#include <filesystem>
#include <vector>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include "compat/base/json.h"
#include "compat/formats/common/collection.h"
#include "compat/formats/port/plain_pass.h"
#include "compat/glsl/emit/parse_pass.h"

namespace mainimage::unity {

/// Makes one translation unit of `program`. Unity's own includes are replaced by ours, and others are read
/// from the files that the shader may read, and added to `files`. Each is included once. Throws ShaderError.
[[nodiscard]] Code resolveIncludes(const Code& program, const Origin& origin,
                                   std::vector<std::filesystem::path>& files);

/// The HLSL that Unity gives every program: Cg's types and functions, the time, the screen and matrices.
[[nodiscard]] std::string_view implicitHlsl();

/// Returns our replacement for one of Unity's include files. It assumes a unit quad that fills the view of an
/// orthographic camera, OpenGL's conventions, gamma space and no fog.
[[nodiscard]] std::optional<std::string_view> builtinInclude(std::string_view path);

/// Converts one entry point of an HLSL program to GLSL ES 3.00. Uniforms and textures keep their names.
/// Attributes and varyings are named by their semantics, as in attribute_POSITION0 and varying_TEXCOORD1.
/// `program` has no comments and no includes. Throws ShaderError.
[[nodiscard]] std::string glslOfHlsl(const Code& program, const std::string& function, StageKind stage);

/// This is the part of glslOfHlsl() that runs in a worker process.
[[nodiscard]] Json hlslToGlslTask(const Json& input);

/// A fragment shader as functions and globals that can be placed in a CGPROGRAM. `void frag_main()` reads the
/// global `fragPosition`, and leaves its colour in `output`.
struct HlslCode {
  std::string text;
  std::string output;
  std::map<std::string, std::string>
      renamed;  // The names that had to change, because HLSL or Unity uses them.
  std::vector<porting::PlainUniform> uniforms;
};

/// Converts a pass of Shadertoy code. Throws Error.
[[nodiscard]] HlslCode hlslOfPass(const Shader& shader, const Pass& pass);

/// This is the part of hlslOfPass() that runs in a worker process.
[[nodiscard]] Json glslToHlslTask(const Json& glsl);

}  // namespace mainimage::unity
