#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compat/glsl/parse/preprocessor.h"
#include "compat/glsl/parse/program.h"
#include "compat/model/shader.h"

namespace mainimage {

enum class StageKind { Vertex, Fragment };

struct ParsedStage {
  glsl::Program program;
  int entry = glsl::kNone;                // The index of the entry point.
  std::map<std::string, int> locations;   // These come from layout(location = N).
  std::vector<std::string> initializers;  // The rewrites add the functions to call before the entry point.
  glsl::PreprocessorTrace trace;          // It is empty unless the parse was traced.
  bool isDesktop = false;                 // The code may rely on the implicit conversions of desktop GLSL.
};

/// Parses a complete fragment or vertex shader in any version of GLSL, as if it were GLSL ES 3.00. The first
/// of `pieces` is the prelude. Throws glsl::CodeError.
[[nodiscard]] ParsedStage parseHostedStage(std::span<const std::string_view> pieces, StageKind kind,
                                           HostTraits::Glsl host, bool isTraced = false,
                                           std::vector<glsl::CodeError>* errors = nullptr);

/// Parses the fragment shader of a pass, followed by its vertex shader if it has one. Throws ShaderError.
/// For `errors`, see glsl::parse().
[[nodiscard]] std::vector<ParsedStage> parseStages(const Shader& shader, const Pass& pass,
                                                   bool isTraced = false,
                                                   std::vector<glsl::CodeError>* errors = nullptr);

[[nodiscard]] ShaderError toSourceErrors(const glsl::CodeError& error, const Shader& shader,
                                         const Pass& pass);

/// The prelude declares this vec4 uniform if the code of the pass mentions it.
constexpr const char* kLiveUniform = "mi_live";

/// Returns the GLSL that declares what a pass may use without declaring it. It is translated with the pass.
[[nodiscard]] std::string preludeOf(const Pass& pass);

/// The predefined macros and the line numbering that the pass has on Shadertoy.
[[nodiscard]] glsl::PreprocessorOptions shadertoyPreprocessorOptions(PassKind kind);

}  // namespace mainimage
