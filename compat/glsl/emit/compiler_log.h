#pragma once

#include <string>
#include <vector>

#include "compat/glsl/emit/translate.h"

namespace mainimage {

struct CompilerMessage {
  int bodyLine = 0;  // From 1; 0 where the compiler named none.
  std::string text;
};

/// The errors in a log of Mesa, NVIDIA, AMD, Apple or glslang. If none can be made out, the whole log.
[[nodiscard]] std::vector<CompilerMessage> readCompilerLog(std::string_view log, int linesBeforeBody);

/// One error for each of the first few lines that have any, in the author's terms.
[[nodiscard]] Diagnostics toSourceErrors(const std::vector<CompilerMessage>& messages, const Shader& shader,
                                         const Pass& pass, const TranslatedPass& translated);

}  // namespace mainimage
