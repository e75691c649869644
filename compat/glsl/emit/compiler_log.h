#pragma once

#include <string>
#include <vector>

#include "compat/glsl/emit/translate.h"

namespace mainimage {

struct CompilerMessage {
  int bodyLine = 0;  // Counts from 1, and is 0 if the compiler named no line.
  std::string text;
};

/// Extracts the errors from a log of Mesa, NVIDIA, AMD, Apple or glslang, or else returns the whole log.
[[nodiscard]] std::vector<CompilerMessage> readCompilerLog(std::string_view log, int linesBeforeBody);

/// Maps messages back to source lines and names. It keeps one error for each of the first few lines.
[[nodiscard]] Diagnostics toSourceErrors(const std::vector<CompilerMessage>& messages, const Shader& shader,
                                         const Pass& pass, const TranslatedPass& translated);

}  // namespace mainimage
