#pragma once

#include <string_view>

#include "compat/glsl/parse/token.h"

namespace mainimage::glsl {

/// Turns the lexemes of GLSL text into tokens, dropping spaces and comments. An Invalid token is not an error
/// yet, since it is harmless under #if 0. The text must outlive the lexer.
class Lexer {
 public:
  /// Tokens get offsets only if `offset`, that of the text's first character, is given.
  Lexer(std::string_view text, int piece, int offset = kNoOffset)
      : text_(text), lexer_(text, Language::Glsl), place_{piece, 1}, offset_(offset) {}

  /// Keeps returning End once the text is used up. Throws CodeError for a comment that never ends.
  Token next();

  /// The offset just past the last token.
  [[nodiscard]] std::size_t position() const { return lexer_.position(); }

 private:
  SourceLine lineAt(std::size_t offset);

  std::string_view text_;
  CodeLexer lexer_;
  std::size_t counted_ = 0;  // `place_` is the line at this offset.
  SourceLine place_;
  int offset_;
};

/// Returns all tokens of `text`, without the End token.
[[nodiscard]] Tokens lex(std::string_view text);

}  // namespace mainimage::glsl
