#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compat/glsl/parse/preprocessor.h"

namespace mainimage::compare::align {

/// Finds where tokens are written. For a token from a macro, Token::place gives the macro's use instead.
class SourceLines {
 public:
  /// `trace` must outlive this.
  explicit SourceLines(const glsl::PreprocessorTrace& trace);

  [[nodiscard]] glsl::SourceLine lineOf(const glsl::Token& token) const;
  [[nodiscard]] int columnOf(const glsl::Token& token) const;
  [[nodiscard]] bool isFromMacro(const glsl::Token& token) const { return lineOf(token) != token.place; }
  /// Returns the blanks that the token's line starts with.
  [[nodiscard]] std::string indentOf(const glsl::Token& token) const;

 private:
  struct Line {
    int offset = 0;
    glsl::SourceLine place;
    std::string_view text;
  };

  [[nodiscard]] const Line& find(const glsl::Token& token) const;

  std::vector<Line> lines_;
};

}  // namespace mainimage::compare::align
