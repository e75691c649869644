// A whole fragment or vertex shader, in any version of GLSL, read as the GLSL ES 3.00 that we parse.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compat/glsl/parse/preprocessor.h"
#include "compat/glsl/parse/program.h"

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

}  // namespace mainimage
