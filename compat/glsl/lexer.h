#pragma once

#include <string_view>

#include "compat/glsl/token.h"

namespace mainimage::glsl {

/// Cuts text into tokens, dropping comments and joining continued lines. A character that GLSL lacks
/// becomes a Stray token, since it is harmless under #if 0. The text must outlive the lexer.
class Lexer {
 public:
  Lexer(std::string_view text, int piece) : text_(text), place_{piece, 1} {}

  /// End tokens follow the last one for ever. Throws CodeError for a comment that never ends.
  Token next();

 private:
  [[nodiscard]] std::size_t newlineLength(std::size_t at) const;
  [[nodiscard]] std::size_t pastContinuations(std::size_t at) const;
  [[nodiscard]] char peek(int ahead = 0) const;
  [[nodiscard]] bool atEnd() const { return pastContinuations(at_) >= text_.size(); }
  void skipContinuations();
  char take();
  void skipSpace(Token& token);
  void skipBlockComment();
  void readNumber(Token& token);
  void readSymbol(Token& token);

  std::string_view text_;
  std::size_t at_ = 0;
  Place place_;
};

/// All tokens of `text`, without an End.
[[nodiscard]] Tokens lex(std::string_view text, int piece = 0);

}  // namespace mainimage::glsl
