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
  int entry = glsl::kNone;                // main().
  std::map<std::string, int> locations;   // Of the variables that state one.
  std::vector<std::string> initializers;  // Once it is rewritten: the functions to call before main().
  glsl::PreprocessorTrace trace;          // Empty unless it was asked for.
};

/// The first of `pieces` is the prelude. Throws glsl::CodeError.
[[nodiscard]] ParsedStage parseHostedStage(std::span<const std::string_view> pieces, StageKind kind,
                                           bool isTraced = false);

/// A pass's code before any rewrite: its fragment shader, then its vertex shader if it has one. For one of
/// the site's passes, `entry` is mainImage or its kin. Throws ShaderError.
[[nodiscard]] std::vector<ParsedStage> parseStages(const Shader& shader, const Pass& pass,
                                                   bool isTraced = false);

[[nodiscard]] ShaderError toSourceErrors(const glsl::CodeError& error, const Shader& shader,
                                         const Pass& pass);

/// What a pass may use without declaring it, as GLSL that goes through the translator like the rest.
[[nodiscard]] std::string preludeOf(const Pass& pass);

/// The macros and the line numbering that the pass would meet on the site.
[[nodiscard]] glsl::PreprocessorOptions shadertoyPreprocessorOptions(PassKind kind);

}  // namespace mainimage
