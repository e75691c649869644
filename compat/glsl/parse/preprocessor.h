// Our own preprocessor rather than glslang's, which builds its tables of built-ins first (tens of
// milliseconds a process), bounds no expansion, and cannot number __LINE__ as the site does.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "compat/glsl/parse/token.h"

namespace mainimage::glsl {

struct PreprocessorOptions {
  /// Names and bodies. The code may define these again.
  std::map<std::string, std::string> predefined;
  /// What __LINE__ gives on the first line of `firstCountedPiece`. The count runs on through later pieces.
  int firstLineNumber = 1;
  int firstCountedPiece = 0;
  bool allowsRedefinition = false;  // Of any macro, as in HLSL.
};

/// How the text led to the tokens, for whoever edits the text.
struct PreprocessorTrace {
  /// One token that was passed on, or one outermost use of a macro.
  struct Step {
    std::vector<int> read;  // The offsets of the tokens as written.
    Tokens made;
  };

  std::vector<std::string> pieces;
  std::vector<Step> steps;  // They leave out directives, and what those switch off.
};

/// The pieces as one program with directives carried out and macros expanded, ending in an End token.
/// #version, #extension and #pragma are dropped. Throws CodeError.
[[nodiscard]] Tokens preprocess(std::span<const std::string_view> pieces,
                                const PreprocessorOptions& options = {}, PreprocessorTrace* trace = nullptr);

}  // namespace mainimage::glsl
